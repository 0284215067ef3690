package casefile

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Status is what has become of a request. Sending, Pending, Reversed and Unanswered are ours; the rest are the standard's.
type Status string

// The statuses of an execution.
const (
	NotStarted Status = "not_started"
	Sending    Status = "sending"
	Pending    Status = "pending"
	Completed  Status = "completed"
	Failed     Status = "failed"
	Unknown    Status = "unknown"
	Reversed   Status = "reversed"
	// Unanswered is final, for an action that is safe to send again: it may have happened, and nobody will find out.
	Unanswered Status = "unanswered"
)

// Unsettled reports whether the outcome is still to come.
func (s Status) Unsettled() bool { return s == Sending || s == Pending || s == Unknown }

// Standard gives the status in the words of §12.
func (s Status) Standard() sh.ExecutionStatus {
	switch s {
	case NotStarted, Completed, Failed:
		return sh.ExecutionStatus(s)
	case Reversed:
		return sh.Failed
	}
	return sh.UnknownOutcome
}

// Execution is the intent to carry a proposal out, and its outcome. It is recorded already leased, in the same commit
// as the allow, so no stale decision ever waits in a queue.
type Execution struct {
	Status     Status         `json:"status"`
	Executor   string         `json:"executor"`
	Assessment string         `json:"assessment"`
	Consumer   string         `json:"consumer"` // the ref of the declaration that it was allowed under
	Account    string         `json:"account"`
	Read       bool           `json:"read,omitzero"` // it changes nothing, so it has no ledger entry
	Facts      jsontext.Value `json:"facts,omitzero"`
	FirstSent  time.Time      `json:"first_sent"`
	Sends      int            `json:"sends"`
	Disowned   bool           `json:"disowned,omitzero"`    // since it was sent, so it is never sent again
	Told       bool           `json:"told,omitzero"`        // its agent has been given the outcome: see Untold
	Doubted    bool           `json:"doubted,omitzero"`     // written off, though the back office still has it in hand
	TurnedAway bool           `json:"turned_away,omitzero"` // the back office answered that it was too busy
	Kept       jsontext.Value `json:"kept,omitzero"`        // what look-ups need of the answer to the call
	CheckAt    time.Time      `json:"check_at,omitzero"`    // when the lease lapses, or the back office is asked again
	Checks     int            `json:"checks,omitzero"`
	SettledAt  time.Time      `json:"settled_at,omitzero"`
	SettledBy  string         `json:"settled_by,omitzero"` // the member of staff on whose word the outcome rests, if any
	Receipt    string         `json:"receipt,omitzero"`
	Paid       *sh.Financial  `json:"paid,omitzero"` // what staff found was really paid, if they have corrected the amount
	Detail     string         `json:"detail,omitzero"`
	Data       jsontext.Value `json:"data,omitzero"`
}

// Status is what has become of the request.
func (r *Request) Status() Status {
	if r.Execution == nil {
		return cmp.Or(values.OrZero(r.Published).Status, NotStarted)
	}
	return r.Execution.Status
}

func (r *Request) forgetExecution() { r.Execution = nil }

func (r *Request) neverResend() {
	if r.Execution != nil {
		r.Execution.Disowned = true
	}
}

// AskAboutSoon has the back office asked about a request that was sent. It takes nobody's word for the outcome.
func (s *Step) AskAboutSoon(r *Request) {
	if x := r.Execution; x.Status != Sending && x.Status != Reversed && x.Status != Unanswered {
		x.CheckAt = s.Now
	}
}

// scheduleCheck sets when the back office is next asked, if there is anything left to learn from it.
func (s *Step) scheduleCheck(x *Execution) {
	promises, connected := s.Setup.Executor(x.Executor)
	x.CheckAt = time.Time{}
	switch {
	case !connected || x.Read && x.Status != Pending:
	case x.Status.Unsettled() || x.Doubted:
		x.CheckAt = s.Now.Add(due.Backoff(x.Checks, time.Hour))
		x.Checks++
	case x.Status == Completed:
		if end := x.SettledAt.Add(promises.Reversible); end.After(s.Now) {
			x.CheckAt = due.Earliest(s.Now.Add(24*time.Hour), end)
		}
	}
}

// LoggedOutcome is the data of an execution's event.
type LoggedOutcome struct {
	Assessment string        `json:"assessment_id"`
	Status     Status        `json:"status"`
	Receipt    string        `json:"receipt_ref,omitzero"`
	Paid       *sh.Financial `json:"paid,omitzero"` // in place of the proposal's amount
}

func (x *Execution) logged() LoggedOutcome {
	return LoggedOutcome{x.Assessment, x.Status, x.Receipt, x.Paid}
}

func (s *Step) logOutcome(r *Request, text string) {
	x := r.Execution
	s.log(event.Execution, entry{ref: r.ID, request: r.ID, text: text, quote: x.Detail, data: x.logged()})
	s.tally(event.TallyExecutions+string(x.Status), 1)
	if x.Status != NotStarted && x.Status != Sending && x.Status != Pending {
		s.notify(s.noticeOf("execution."+string(x.Status), r))
	}
}
