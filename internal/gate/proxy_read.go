package gate

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"go.opentelemetry.io/otel/trace"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// read makes no request and leaves the case as it is. It costs one look at the case, one call and one entry in the log.
func (c *toolCall) read() (ToolAnswer, error) {
	asked, err := c.Request()
	if err == nil && c.step.Stopped(asked) {
		return c.stop(c.paused())
	}
	facts, err := c.gate.factsOf(c.ctx, c.Call)
	if err != nil {
		if c.silence == nil && c.ctx.Err() == nil {
			c.gate.cfg.Log.Warn("no usable answer", "call", "facts", "tool", c.Action.Tool, "case", c.step.Case.ID, "error", err)
		}
		return c.stop(view.Held(reason.FactsUnavailable, ""))
	}
	_, span := c.step.aboutTool(c.Action.Tool).begin(c.ctx, "decide", trace.SpanKindInternal)
	result := c.step.decider().DecideRead(asked, facts)
	endDecision(span, func() (sh.Decision, []string) { return result.Decision, casefile.Codes(result.Public()) })
	if result.Decision != sh.Allow {
		return c.refuseRead(result)
	}
	stopped, err := c.stoppedSince(asked)
	if err == nil && !stopped && !c.sent {
		c.send()
		stopped, err = c.stoppedSince(asked)
	}
	switch {
	case err != nil:
		return ToolAnswer{}, err
	case stopped:
		return c.stop(c.paused())
	}
	return c.release()
}

// staleAfter is how long one look at a conversation counts for. A read that has taken longer looks again.
const staleAfter = 50 * time.Millisecond

// stoppedSince reports whether something has stopped the read while the company's server was answering.
func (c *toolCall) stoppedSince(asked assess.Request) (bool, error) {
	if err := c.step.tx.Err(); err != nil || c.gate.Now().Sub(c.step.Now) < staleAfter {
		return false, err
	}
	s, err := c.gate.inConversation(c.ctx, c.caller)
	if err != nil {
		return false, err
	}
	c.step = s
	return s.Stopped(asked), nil
}

// paused has the same words for every hold, so that the agent cannot tell a private one from the rest.
func (c *toolCall) paused() *view.ToolError {
	if c.step.Records.Control().Paused {
		return view.Held(reason.ExecutionPaused, "")
	}
	return view.Held(reason.ReviewRequired, "The company's staff must look at this first. "+c.step.Policy.HumanRoute)
}

// refuseRead withholds the server's own error along with its results, since "not found" for an invented record would show
// which records are real. An error for a missing argument shows nothing of the kind.
func (c *toolCall) refuseRead(result assess.Result) (ToolAnswer, error) {
	c.warnOf(result.Notes)
	if !result.Has(reason.AccessRequired) && !result.Has(reason.RuleError) {
		return c.stop(view.RefusedRead(result))
	}
	switch missing := c.missing(); {
	case missing == "":
		return c.stop(view.RefusedRead(result))
	case c.reply != nil && c.reply.IsError:
		return c.release()
	default:
		return c.stop(view.Held(reason.TermMissing, "The call needs the argument "+missing+"."))
	}
}

// warnOf logs which parts of the policy could not be evaluated.
func (c *toolCall) warnOf(notes []string) {
	for _, note := range notes {
		what, cause, _ := strings.Cut(note, ": ") // the cause may quote a fact
		if strings.HasPrefix(cause, "no such overload") {
			what += ": it mixes types, such as a number and text"
		}
		c.gate.cfg.Log.Warn("a call could not be checked", "tool", c.Action.Tool, "case", c.step.Case.ID, "error", what)
	}
}

// release sends the call, unless that has been done, and gives its answer once the log has it.
func (c *toolCall) release() (ToolAnswer, error) {
	c.send()
	return c.answer(), c.gate.logCall(c.step, loggedCall{Tool: c.Action.Tool, Arguments: c.Arguments, Decision: sh.Allow, Unanswered: c.reply == nil})
}

func (c *toolCall) stop(why *view.ToolError) (ToolAnswer, error) {
	return ToolAnswer{Error: why}, c.gate.logCall(c.step, loggedCall{Tool: c.Action.Tool, Arguments: c.Arguments, Decision: why.Decision, Reasons: why.Reasons})
}

// loggedCall is the log's record of a call that made no request. Results are never logged.
type loggedCall struct {
	Tool       string         `json:"tool"`
	Arguments  jsontext.Value `json:"arguments,omitzero"`
	Digest     string         `json:"arguments_sha256,omitzero"` // in place of long arguments
	Decision   sh.Decision    `json:"decision"`
	Reasons    []string       `json:"reasons,omitzero"`
	Unanswered bool           `json:"unanswered,omitzero"`
	Policy     string         `json:"policy_sha256"`
}

const loggedArguments = 2 << 10

// logCall fails if anything that the decision read could not be read, so that nothing is released on half of its inputs.
func (g *Gate) logCall(s *step, call loggedCall) error {
	if call.Policy = s.Policy.SHA256; len(call.Arguments) > loggedArguments {
		call.Arguments, call.Digest = nil, ident.Digest(call.Arguments)
	}
	text := "Called a tool: " + string(call.Decision)
	if len(call.Reasons) > 0 {
		text += " (" + strings.Join(call.Reasons, ", ") + ")"
	}
	e := s.CallEvent(event.Note[any]{Text: text + ".", Quote: call.Tool, Data: &call})
	err := cmp.Or(s.tx.Err(), g.runner.Run(s.tx.Ctx, txn.Queue{}, func(tx *txn.Tx) error {
		tx.Log(e)
		return nil
	}))
	if err == nil {
		g.reportDecision(s.tx.Ctx, s.aboutTool(call.Tool), string(call.Decision), call.Reasons)
	}
	return err
}
