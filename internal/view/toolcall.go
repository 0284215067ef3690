package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// ToolError is what the proxy answers in place of the company's own server. Its words name none of Handfast's tools,
// which the agent does not have.
type ToolError struct {
	Text      string          `json:"-"`
	Decision  sh.Decision     `json:"decision"`
	Reasons   []string        `json:"reasons,omitzero"`
	RequestID string          `json:"request_id,omitzero"`
	Status    casefile.Status `json:"status,omitzero"`
}

const (
	nothingDone = "Nothing was done. "
	collect     = " Make the same call again to get the outcome; that will not do it twice."
	newChat     = "This conversation was opened without permission for that tool, perhaps before the policy listed it. A new conversation is needed."
)

// toolWords replace the wording that is meant for a customer's own agent.
var toolWords = map[string]string{
	reason.AccessRequired:        "This customer's account has no such record. Check the details with them.",
	reason.FactsUnavailable:      "The company's records could not be checked just now. Try again shortly.",
	reason.RuleError:             "The company's rules could not be checked for these arguments.",
	reason.ScopeMissing:          newChat,
	reason.DataPermissionMissing: newChat,
	reason.AuthorityRequired:     "The customer's permission for this has ended.",
	reason.ExecutorUnavailable:   "The company's system cannot be reached just now.",
	reason.ExecutionPaused:       "The company has paused all actions for now.",
	reason.ReviewRequired:        "The company's staff must look at this first.",
}

// Held returns the error for a call that was stopped for one of the gate's own reasons. text may be empty.
func Held(code, text string) *ToolError {
	return &ToolError{Text: nothingDone + cmp.Or(text, toolWords[code]), Decision: sh.Hold, Reasons: []string{code}}
}

// RefusedRead returns the error for a read that the engine did not allow.
func RefusedRead(result assess.Result) *ToolError {
	e := &ToolError{Decision: result.Decision}
	e.explain(result.Public(), result.Reasons)
	return e
}

// forCustomer reports whether a reason is cleared by confirming, and so is no news to the agent.
func forCustomer(why sh.Reason) bool {
	return why.Code == reason.AuthorityRequired || why.Code == reason.RepeatAction
}

// explain gives the reasons that decide the matter. A rule speaks in its own words.
func (e *ToolError) explain(shown []sh.Reason, all []assess.Reason) {
	if denials := values.Filter(shown, func(why sh.Reason) bool { return denies(why, all) }); len(denials) > 0 {
		shown = denials
	} else if others := values.Filter(shown, func(why sh.Reason) bool { return !forCustomer(why) }); len(others) > 0 {
		shown = others
	}
	var sentences []string
	for _, why := range shown {
		words := toolWords[why.Code]
		switch {
		case isRule(why):
			words = why.Explanation + " " + why.NextStep
		case words == "":
			words = why.Explanation
		}
		e.Reasons, sentences = values.AddOnce(e.Reasons, why.Code), values.AddOnce(sentences, words)
	}
	e.Text = nothingDone + strings.Join(sentences, " ")
}

// CallState is where a write through the proxy stands.
type CallState struct {
	Error  ToolError // for the agent, unless the company's server has answered
	Waits  bool      // an outcome may come while the call is open
	Stands bool      // it may still be carried out once the agent has had this answer
}

var afterCalling = map[casefile.Status]string{
	casefile.Sending:    "This is being carried out." + collect,
	casefile.Unknown:    "No clear answer came, so this may or may not have been done. The company's staff are finding out. Do not do it another way.",
	casefile.Unanswered: "No answer came, so this may or may not have been done. It is safe to make the same call again.",
	casefile.Completed:  "This has been done, but the tool's own result is not available. Do not do it again.",
	casefile.Failed:     "This was not done.",
	casefile.Reversed:   "This was reported as done, and then failed. The company's staff have been told.",
}

// CallStateOf reads only what the agent may know of a request.
func (s Reader) CallStateOf(r *casefile.Request) (c CallState) {
	decision, reasons := r.ForAgents()
	e := &c.Error
	e.Decision, e.RequestID, e.Status = decision, r.ID, r.Status()
	if later := s.Case.Successor(r); later != nil && later.Call == nil {
		e.Text = "The company's staff have taken this over, and made the request again themselves. Do not do it another way."
		return c
	}
	if r.Execution != nil {
		e.Text, c.Waits = afterCalling[e.Status], e.Status == casefile.Sending
		return c
	}
	e.explain(reasons, r.Verdict.Reasons)
	because, withStaff := strings.TrimPrefix(e.Text, nothingDone), s.NeedOf(r) != ""
	staff := " The company's staff have it, under the reference " + ident.Reference(s.Case.ID) + "."
	switch {
	case r.Ended == casefile.Declined || r.Ended == casefile.Withdrawn:
		e.Text = nothingDone + "The customer declined. Do not ask again unless they now want it."
	case !r.Waiting():
		if withStaff {
			e.Text += staff
		}
	case !withStaff && s.situationOf(r, event.CompanyAgent).mendable():
	case !r.Verdict.Approved && slices.Contains(e.Reasons, reason.RuleError): // confirming could not make it go ahead
	case s.cardRequest(r).State == CardWaiting:
		e.Text, e.Reasons = "Nothing has been done yet. The customer has been asked to confirm this, and has not answered."+collect, []string{reason.AuthorityRequired}
		c.Waits, c.Stands = true, true
	case withStaff:
		if !slices.ContainsFunc(reasons, func(why sh.Reason) bool { return !forCustomer(why) }) {
			because = "This is more than the customer can confirm in this conversation."
		}
		e.Text, c.Stands = "Nothing has been done yet. "+because+staff+" Tell the customer so."+collect, true
	case r.Verdict.Approved && !r.Waived():
		e.Text = "Nothing has been done yet, though the customer has confirmed. " + because + collect
		c.Waits, c.Stands = !r.Verdict.Has(reason.ExecutionPaused), true
	default:
		c.Waits = r.Verdict.Approved && r.Verdict.Has(reason.ResourceBusy, reason.AccountBusy)
	}
	return c
}
