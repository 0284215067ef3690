package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/observed"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolfacts"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// judgement is what the policy would have made of an observed call.
type judgement struct {
	observed.Verdict
	inputs   observed.Inputs
	proposal sh.Proposal // as far as it could be worked out
}

// observe lets a call through whatever the policy says. A hold or the pause switch is not the policy, and still stops it.
//
// A write is judged first, since it changes the facts, and a read afterwards, since its result may say whose it is.
// Judging and recording share one allowance of time, after which the agent has its answer regardless.
func (c *toolCall) observe(readable bool) (ToolAnswer, error) {
	changes, allowance := c.Action.Category == sh.ServiceAction, c.gate.cfg.Proxy.observeWithin()
	c.Use = func(_, _ string, _ jsontext.Value) (jsontext.Value, error) { return nil, toolfacts.ErrRefused }
	asked, _ := c.Request() // with no lookups there is no error
	var j judgement
	judge := func() {
		began := time.Now()
		j = c.judgeWithin(allowance, readable)
		allowance -= time.Since(began)
	}
	if changes {
		if judge(); j.proposal.ResourceRef != "" {
			asked.ResourceRef = j.proposal.ResourceRef
		}
	}
	stopped, err := c.stoppedSince(asked)
	switch {
	case err != nil:
		return ToolAnswer{}, err
	case !c.Action.Proxy.Transfers && !c.Public() && (stopped || c.step.Stopped(asked)):
		return c.stop(c.paused())
	}
	if changes {
		c.ctx = context.WithoutCancel(c.ctx) // so that what it did is known, even if the agent goes away
	}
	if c.send(); !changes {
		judge()
	}
	j.proposal.ActionType, j.proposal.ResourceRef = asked.ActionType, asked.ResourceRef
	within(c.gate, allowance, func() bool { c.record(j); return true })
	return c.answer(), nil
}

// within waits so long for some work, which carries on in the background if it takes longer. The result is then zero.
func within[T any](g *Gate, limit time.Duration, work func() T) (result T) {
	done := make(chan T, 1)
	g.sending.Go(func() {
		var result T
		g.logFailure(context.Background(), txn.Contain(func() error { result = work(); return nil }))
		done <- result
	})
	select {
	case result = <-done:
	case <-time.After(limit):
	}
	return result
}

// judgeWithin works on a call and a step of its own, since it may outlast its caller's patience.
func (c *toolCall) judgeWithin(limit time.Duration, readable bool) judgement {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), limit)
	defer cancel()
	g, caller, caseID, reply, silence := c.gate, c.caller, c.step.Case.ID, c.reply, c.silence
	call, _ := g.newCall(ctx, c.Policy, c.Action, c.Account, c.Arguments) // readable says whether that fails
	call.Result = func() (jsontext.Value, error) { return dataOf(reply, silence) }
	j := within(g, limit, func() (j judgement) {
		if j.Verdict = withoutDeciding(call, readable); j.Would != "" {
			return j
		}
		err := g.read(context.WithValue(ctx, trialKey{}, call), caller, companyAgentOnly, func(s *step) (err error) {
			load := s.loadToRead
			if call.Action.Category == sh.ServiceAction {
				load = s.load // the request is made in a copy of the case
			}
			if err = load(caseID); err == nil {
				j, err = s.judge(call)
			}
			return err
		})
		if err != nil {
			j = judgement{}
		}
		if err != nil && ctx.Err() == nil {
			g.cfg.Log.Warn("an observed call could not be checked", "tool", call.Action.Tool, "case", caseID, "error", err)
		}
		return j
	})
	deadline, _ := ctx.Deadline() // the context's own timer may not have fired yet
	switch late := !time.Now().Before(deadline); {
	case j.Would != "" && (j.Would != observed.Unchecked || !late):
	case late:
		j.Verdict = observed.TooSlow
	default:
		j.Verdict = observed.Faulted
	}
	return j
}

// withoutDeciding gives the verdict that comes before the engine's, or else the zero Verdict.
func withoutDeciding(c *toolfacts.Call, readable bool) observed.Verdict {
	switch unlisted := c.Unlisted(); {
	case !readable:
		return observed.Invalid("The arguments are not one JSON object in UTF-8.")
	case unlisted != "":
		return observed.Invalid(fmt.Sprintf("The policy does not list the argument %.60q.", unlisted))
	case c.Public():
		return observed.Verdict{Would: observed.Allowed, Decision: sh.Allow}
	case c.Account == "":
		return observed.Unidentified
	case !c.SaysWhose():
		return observed.NoOwner
	}
	return observed.Verdict{}
}

// judge takes the steps of an enforced call on a copy of the case, and sends nothing. The step's context must hold the call.
func (s *step) judge(c *toolfacts.Call) (j judgement, err error) {
	var reasons []assess.Reason
	waived := false
	if c.Action.Category == sh.ServiceAction {
		if err := s.tryCall(c, &j); err != nil || j.Would != "" {
			return j, err
		}
		reasons, waived = s.request.Verdict.Reasons, s.request.Waived()
	} else {
		asked, _ := c.Request()                 // the facts fail in the same way
		facts, _ := s.gate.factsOf(s.tx.Ctx, c) // nil after an error, which the engine takes for no answer
		reasons = s.decider().DecideRead(asked, facts).Reasons
	}
	j.Verdict = observed.VerdictOf(c.Action, reasons, waived)
	j.inputs.Owner, j.inputs.ByResult = c.Action.Proxy.Owner, c.ReadResult()
	for name, fact := range c.Known {
		values.Set(&j.inputs.Facts, name, fact)
	}
	if owned, err := c.Owned(); err == nil {
		j.inputs.Owned = &owned
	}
	return j, nil
}

// tryCall makes a write's request and assesses it, unless it finds a verdict before that.
func (s *step) tryCall(c *toolfacts.Call, j *judgement) error {
	asked, err := requestOf(c)
	j.inputs.Misfit = s.gate.listedTool(s.tx.Ctx, c.Action.Tool).misfit(c.Record())
	if refusal, ok := errors.AsType[*refuse.Error](err); ok {
		j.inputs.Misfit = refusal.Message
	}
	if j.inputs.Misfit != "" {
		j.Verdict = observed.Invalid(j.inputs.Misfit)
		return nil
	}
	if err == nil {
		j.proposal.ResourceRef = asked.ResourceRef
		err = s.call(asked, c.Arguments)
	}
	if err != nil {
		return err
	}
	if d := s.assess(s.request); d != nil {
		j.proposal, j.inputs.Context = d.Proposal, d.Context
		if json.Unmarshal(d.Context.Facts.JSON(), &j.inputs.Facts) == nil {
			delete(j.inputs.Facts, "owner")
		}
	}
	return nil
}

// record logs the verdict, and enters a write in its resource's history unless it certainly did nothing.
func (c *toolCall) record(j judgement) {
	g, s := c.gate, c.step
	call := observed.Call{ID: g.runner.NewID("obs"), At: c.Now, CaseID: s.Case.ID, Tool: c.Action.Tool, Account: c.Account,
		Arguments: c.Arguments, Verdict: j.Verdict, Policy: c.Policy.SHA256, Inputs: j.inputs}
	if call.Inputs.Context.IdentifiedBy = s.Case.IdentifiedBy(); len(call.Arguments) == 0 {
		call.Arguments = c.Record()
	}
	j.proposal.ID = call.ID
	undone := errors.Is(c.silence, connect.ErrNotSent) ||
		c.reply != nil && c.reply.IsError && (c.reply.Rejected() || c.Failed(c.reply.ErrorText(), ledger.AmountOf(j.proposal) > 0))
	err := g.runner.Run(context.WithoutCancel(c.ctx), txn.Queue{}, func(tx *txn.Tx) error {
		call.Record(tx, s.Actor, c.Policy.Retention.Observed.Period)
		if c.Action.Category == sh.ServiceAction && c.Account != "" && !undone {
			entry, logged := s.Unguarded(j.proposal)
			tx.Change.Entries = append(tx.Change.Entries, entry)
			tx.Log(logged)
		}
		return nil
	})
	if err != nil {
		g.cfg.Log.Error("an observed call was not recorded", "tool", call.Tool, "case", call.CaseID, "error", err)
		return
	}
	g.reportDecision(c.ctx, s.aboutTool(call.Tool), "observed_"+string(j.Would), j.Reasons)
}

// Observing is what staff are shown of the proxy.
type Observing struct {
	Observed []string // the tools that are only observed now
	Tools    []*observed.Tool
	Gaps     []string             // where the server's tools and the policy differ
	Changed  map[string]time.Time // when a tool's schema last changed
}

// Observing reports on the calls that were observed from a day on.
func (g *Gate) Observing(ctx context.Context, caller Caller, since time.Time) (Observing, error) {
	return forStaff(ctx, g, caller, func(s *step) Observing {
		tools, err := observed.Report(ctx, g.store, since, 2)
		s.tx.Fail(err)
		o := Observing{Observed: s.Policy.ObservedTools(), Tools: tools, Gaps: values.OrZero(g.tools.Load()).gaps}
		for tool, at := range txn.Load[toolSchemas](s.tx, kindSchemas, kindSchemas).Changed {
			if at.After(since) {
				values.Set(&o.Changed, tool, at)
			}
		}
		return o
	})
}
