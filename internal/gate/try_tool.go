package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolfacts"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// onlyReading is the company's MCP server for a gate that only tries. It reports each call, and makes none but a read.
type onlyReading struct{ connect.ToolServer }

func (r onlyReading) Call(ctx context.Context, call connect.ToolCall) (*connect.ToolReply, error) {
	if !call.Reads {
		return nil, connect.ErrNotSent
	}
	reply, err := r.ToolServer.Call(ctx, call)
	seen, fault := connect.Exchange{Call: connect.Call{Target: call.Tool, Body: call.Arguments}}, err
	if err == nil && reply.IsError {
		fault = errors.New(reply.ErrorText())
	} else if err == nil {
		seen.Answer = reply.Data().Value()
	}
	connect.Report(ctx, seen, fault)
	return reply, err
}

// Preview implements connect.Previewer.
func (x proxied) Preview(_ context.Context, o connect.Order) (connect.Preview, error) {
	return connect.Preview{Calls: []connect.Call{{Target: x.gate.Policy().Actions[o.Proposal.ActionType].Tool, Body: o.Arguments}}}, nil
}

// ToolToTry returns the server's own entry for a proxied tool. Unlike Tools, it records nothing.
func (g *Gate) ToolToTry(ctx context.Context, name string) (connect.Tool, error) {
	tools, err := g.cfg.Proxy.Server.Tools(ctx)
	if err != nil {
		return connect.Tool{}, err
	}
	i := slices.IndexFunc(tools, func(t connect.Tool) bool { return t.Name == name })
	if i < 0 {
		return connect.Tool{}, refuse.Invalid.Because("The policy lists %s, which the MCP server does not have.", name)
	}
	return tools[i], nil
}

// TryTool is Try for a call of one of the company's own tools, in a conversation with an account's holder.
// It decides as if the tool were enforced.
func (g *Gate) TryTool(ctx context.Context, account string, tool connect.Tool, arguments jsontext.Value) (tried Tried, err error) {
	ctx, action := tried.watch(ctx), g.Policy().ProxiedTool(tool.Name)
	c, err := g.newCall(ctx, g.Policy(), action, account, arguments)
	if err = cmp.Or(err, refuse.UnlessName("account", account)); err != nil {
		return tried, err
	}
	if err := checkArguments(action, c, newListedTool(tool)); err != nil {
		return tried, err
	}
	c.Result = func() (jsontext.Value, error) { return c.Use("", tool.Name, arguments) } // only a read's owner can depend on it
	defer func() { tried.Observed = action.Proxy.Observed }()
	itself := []connect.Call{{Target: tool.Name, Body: arguments}}
	if action.Proxy.Transfers || c.Public() {
		tried.TrialResult, tried.Preview.Calls = TrialResult{DryRun: true, WouldDecide: sh.Allow, PolicyRef: c.Policy.Ref}, itself
		return tried, nil
	}
	err = g.readToTry(context.WithValue(ctx, trialKey{}, c), func(s *step) (err error) {
		s.Open(dryRunID, "")
		s.Converse("")
		if err := cmp.Or(s.PermitConversation(), s.Identify(account, casefile.Login)); err != nil {
			return err
		}
		if action.Category == sh.ServiceAction {
			return s.tryWrite(c, &tried)
		}
		if s.tryRead(c, &tried); tried.WouldDecide == sh.Allow && !c.ReadResult() {
			tried.Preview.Calls = itself
		}
		return nil
	})
	return tried, err
}

func checkArguments(action *policy.Action, c *toolfacts.Call, listed *listedTool) error {
	if unlisted := c.Unlisted(); unlisted != "" {
		return refuse.Invalid.Because("The policy does not list the argument %.60q, only: %s.", unlisted, cmp.Or(strings.Join(action.Proxy.Arguments, ", "), "none"))
	}
	if misfit := listed.misfit(c.Record()); misfit != "" {
		return refuse.Invalid.Because("The arguments do not fit the tool's schema: %s.", misfit)
	}
	return nil
}

func (s *step) tryWrite(c *toolfacts.Call, tried *Tried) error {
	asked, err := requestOf(c)
	if _, refused := errors.AsType[*refuse.Error](err); refused {
		return err
	} else if err != nil {
		tried.Fault = faultOf(err)
		return nil //nolint:nilerr // a lookup that failed is shown with its calls
	}
	if err := s.call(asked, c.Arguments); err != nil {
		return err
	}
	if tried.TrialResult, err = s.decideApproved(); err == nil {
		s.inspect(tried)
	}
	return err
}

func (s *step) tryRead(c *toolfacts.Call, tried *Tried) {
	asked, _ := c.Request() // the facts fail in the same way
	facts, err := s.gate.factsOf(s.tx.Ctx, c)
	if tried.Fault = faultOf(err); err == nil {
		tried.Facts = facts.JSON()
	}
	result := s.decider().DecideRead(asked, facts)
	tried.TrialResult = TrialResult{DryRun: true, WouldDecide: result.Decision, Reasons: result.Public(), PolicyRef: s.Policy.Ref, Notes: result.Notes}
	if result.Decision == sh.Allow && s.Stopped(asked) {
		tried.WouldDecide, tried.Notes = sh.Hold, append(tried.Notes, "A hold, or the pause switch, stops this read.")
	}
}
