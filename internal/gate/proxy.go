package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"go.opentelemetry.io/otel/trace"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolfacts"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Proxy is the company's own MCP server, and how long its callers may be kept waiting.
type Proxy struct {
	Server connect.ToolServer
	// Wait is how long a write waits for the customer. The default, 45 seconds, is within most clients' own limit.
	Wait time.Duration
	// ObserveWithin is the most by which observing delays a call. The default is half a second.
	ObserveWithin time.Duration
}

func (p *Proxy) wait() time.Duration          { return cmp.Or(p.Wait, 45*time.Second) }
func (p *Proxy) observeWithin() time.Duration { return cmp.Or(p.ObserveWithin, 500*time.Millisecond) }

// ToolAnswer has either the reply of the company's server or the gate's own error.
type ToolAnswer struct {
	Reply *casefile.ToolReply
	Error *view.ToolError
}

// The refusals that the proxy's door has its own way of giving.
var (
	// ErrNoTool is the one answer for a tool that the server lacks and for one that the policy does not list.
	ErrNoTool = errors.New("no such tool")
	// errNoConversation is for any token but that of a conversation which is still open.
	errNoConversation = refuse.Unauthorised.Because("The proxy needs the token of a conversation that has not ended. " +
		"The company's server gets one from POST /v1/conversations.")
)

var companyAgentOnly = access{parties: []event.Party{event.CompanyAgent}}

// inConversation reads the caller's conversation as it stands. The step is only for looking at.
func (g *Gate) inConversation(ctx context.Context, caller Caller) (s *step, err error) {
	switch {
	case g.cfg.Proxy == nil:
		return nil, refuse.NotFound.Because("This server has no proxy. Add proxy: {url: ...} to its configuration.")
	case !g.IsConversation(caller.token):
		return nil, errNoConversation
	}
	err = g.read(ctx, caller, companyAgentOnly, func(looking *step) error {
		s = looking
		return s.loadToRead(ident.OwnerOf(caller.token))
	})
	if errors.Is(err, casefile.ErrNoCase) || err == nil && s.Case.Closure != nil {
		return nil, errNoConversation
	}
	return s, err
}

// CheckConversation refuses a caller whom the proxy would not serve.
func (g *Gate) CheckConversation(ctx context.Context, caller Caller) error {
	_, err := g.inConversation(ctx, caller)
	return err
}

// AboutTools returns how the company's server introduces itself.
func (g *Gate) AboutTools(ctx context.Context) (connect.About, error) {
	about, err := g.cfg.Proxy.Server.About(ctx)
	return about, g.unreachable(ctx, err)
}

func (g *Gate) unreachable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	g.cfg.Log.Warn("no usable answer", "call", "proxy", "error", err)
	return refuse.Unavailable.Because("The company's MCP server gave no answer. Try again shortly.")
}

// toolCall is one call through the proxy.
type toolCall struct {
	*toolfacts.Call
	ctx    context.Context
	gate   *Gate
	caller Caller
	step   *step // the conversation, as it was last read

	sent    bool
	reply   *connect.ToolReply
	silence error // why there is no reply
}

// CallTool takes a call of one of the company's own tools. Whatever stops the call itself is in the answer.
func (g *Gate) CallTool(ctx context.Context, caller Caller, name string, arguments jsontext.Value) (ToolAnswer, error) {
	s, err := g.inConversation(ctx, caller)
	if err != nil {
		return ToolAnswer{}, err
	}
	s.about(nil).describe(trace.SpanFromContext(ctx))
	action := s.Policy.ProxiedTool(name)
	if action == nil {
		return ToolAnswer{}, cmp.Or(g.logCall(s, loggedCall{Tool: fmt.Sprintf("%.64s", name), Decision: sh.Deny, Reasons: []string{reason.ActionUnknown}}), ErrNoTool)
	}
	c := &toolCall{ctx: ctx, gate: g, caller: caller, step: s}
	c.Call, err = g.newCall(ctx, s.Policy, action, s.identified(), arguments)
	c.Result = c.result
	switch unlisted := c.Unlisted(); {
	case action.Proxy.Observed:
		return c.observe(err == nil)
	case err != nil:
		c.Arguments = nil
		return c.stop(view.Held(reason.TermInvalid, err.Error()))
	case unlisted != "":
		return c.stop(view.Held(reason.TermInvalid, fmt.Sprintf("The company's policy does not allow the argument %.60q. "+
			"Call again with only these: %s.", unlisted, cmp.Or(strings.Join(action.Proxy.Arguments, ", "), "none"))))
	case action.Proxy.Transfers:
		return c.transfer()
	case c.Public():
		return c.release()
	case c.Account == "":
		return c.stop(view.Held(reason.AccessRequired, "The customer has not been identified yet, and this needs their account."))
	case action.Category == sh.ServiceAction:
		return c.write()
	}
	return c.read()
}

// identified returns the account of a conversation's customer, once the company has said who they are.
func (s *step) identified() string {
	if s.Case.Unidentified() {
		return ""
	}
	return s.Case.Account()
}

// newCall readies a call whose lookups go to the company's server. Its result is never nil.
func (g *Gate) newCall(ctx context.Context, p *policy.Policy, a *policy.Action, account string, arguments jsontext.Value) (*toolfacts.Call, error) {
	c, err := toolfacts.New(p, a, arguments)
	c.Account, c.Now = account, g.Now()
	c.Use = func(_, tool string, arguments jsontext.Value) (jsontext.Value, error) {
		data, err := dataOf(g.useTool(ctx, About{Action: a.Type}, connect.ToolCall{Tool: tool, Arguments: arguments, For: account, Reads: true}))
		if errors.Is(err, toolfacts.ErrRefused) && g.serverLacks(ctx, tool) { // which says nothing of the record
			return nil, fmt.Errorf("the server has no tool called %s", tool)
		}
		return data, err
	}
	return c, err
}

func (g *Gate) useTool(ctx context.Context, about About, call connect.ToolCall) (reply *connect.ToolReply, err error) {
	const internalError = -32603
	_ = g.measure(ctx, about, "tool", func(ctx context.Context) error {
		// Some servers also give this error for a record that does not exist, so only the operator may tell it from a refusal.
		if reply, err = g.cfg.Proxy.Server.Call(ctx, call); err == nil && reply.Code == internalError {
			g.cfg.Log.Warn("the MCP server gave an internal error", "tool", call.Tool, "action", about.Action)
			return errors.New("internal error")
		}
		return err
	})
	return reply, err
}

func dataOf(reply *connect.ToolReply, err error) (jsontext.Value, error) {
	switch {
	case err != nil:
		return nil, err
	case reply.IsError:
		return nil, toolfacts.ErrRefused
	}
	return reply.Data().Value(), nil
}

// send passes the call itself on, once.
func (c *toolCall) send() {
	if c.sent {
		return
	}
	call := connect.ToolCall{Tool: c.Action.Tool, Arguments: c.Arguments, For: cmp.Or(c.Account, c.step.Case.ID), Reads: c.reads()}
	c.sent = true
	if c.reply, c.silence = c.gate.useTool(c.ctx, c.step.aboutTool(call.Tool), call); c.silence != nil && c.ctx.Err() == nil {
		c.gate.cfg.Log.Warn("no usable answer", "call", "proxy", "tool", call.Tool, "case", c.step.Case.ID, "error", c.silence)
	}
}

func (c *toolCall) reads() bool {
	return c.Action.Category != sh.ServiceAction && !c.Action.Proxy.Transfers
}

func (c *toolCall) result() (jsontext.Value, error) {
	c.send()
	return dataOf(c.reply, c.silence)
}

// answer is what became of a call that has been sent.
func (c *toolCall) answer() ToolAnswer {
	switch {
	case c.reply != nil:
		return ToolAnswer{Reply: keepable(c.reply)}
	case c.reads() || errors.Is(c.silence, connect.ErrNotSent):
		return ToolAnswer{Error: view.Held(reason.ExecutorUnavailable, "The company's system gave no usable answer. Try again shortly.")}
	}
	return ToolAnswer{Error: &view.ToolError{Text: "No answer came, so this may or may not have been done.", Decision: sh.Allow, Status: casefile.Unknown}}
}

func keepable(reply *connect.ToolReply) *casefile.ToolReply {
	if reply == nil {
		return nil
	}
	return &casefile.ToolReply{JSON: reply.JSON, RPCError: reply.Code != 0}
}

// missing returns an argument that the tool's own schema requires and the call lacks, or "".
func (c *toolCall) missing() string {
	required := c.gate.listedTool(c.ctx, c.Action.Tool).required
	if i := slices.IndexFunc(required, func(name string) bool { return !c.Has(name) }); i >= 0 {
		return required[i]
	}
	return ""
}

// transfer is always allowed, whatever else is stopped.
func (c *toolCall) transfer() (ToolAnswer, error) {
	if c.send(); c.reply != nil && !c.reply.IsError {
		err := c.gate.do(context.WithoutCancel(c.ctx), c.caller, inCase(c.step.Case.ID), companyAgentOnly.toStop(), func(s *step) error {
			s.Transfer(c.Action.Tool)
			return nil
		})
		if err != nil { // the customer has been transferred all the same, and the agent must hear so
			c.gate.cfg.Log.Error("a transfer was not recorded", "case", c.step.Case.ID, "error", err)
		}
		return c.answer(), nil
	}
	return c.release()
}
