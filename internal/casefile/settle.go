package casefile

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Outcome is what became of an action. Its Status is Completed, Pending or Failed, or empty if no clear answer came.
type Outcome struct {
	Status  Status
	Receipt string
	Detail  string         // for staff only
	Data    jsontext.Value // the permitted fields of information
	Kept    jsontext.Value // for later look-ups
}

// Settle records an outcome.
func (s *Step) Settle(r *Request, o Outcome) {
	x := r.Execution
	was, now := x.Status, o.Status
	if now == "" {
		s.scheduleCheck(x)
		return
	}
	if o.Kept != nil {
		x.Kept = o.Kept
	}
	// Once written off, its reservation is gone and its case may be closed, so it cannot be unsettled again.
	x.Doubted = was == Failed && now == Pending
	if x.Doubted && x.Checks == 0 {
		r.Attention = NeedFollowUp
		s.logOutcome(r, "Written off, but the back office says that it is still pending.")
	}
	if x.Doubted || was == now || was == Reversed || was == Completed && now == Pending {
		s.scheduleCheck(x)
		return
	}
	if was == Completed {
		now = Reversed
		s.tally(event.TallyCarriedOut, -1)
	}
	x.Status, x.Checks, x.Detail = now, 0, shortened(o.Detail)
	if now != Pending {
		s.finish(r, o)
	}
	// An action that goes wrong, or turns out to have happened after it was written off, needs a person.
	if (now == Failed || now == Reversed || was == Failed) && !x.Read {
		r.Attention = NeedFollowUp
	}
	s.scheduleCheck(x)
	s.logOutcome(r, outcomeTexts[now])
	s.land(r)
}

// shortened cuts a back office's words to the length that a case keeps.
func shortened(detail string) string {
	return strings.ToValidUTF8(detail[:min(len(detail), refuse.MaxText)], "")
}

var outcomeTexts = map[Status]string{
	Pending:    "Taken by the back office, and not yet final.",
	Completed:  "Carried out.",
	Failed:     "Not carried out.",
	Unanswered: "Left unanswered, since the policy says that it is safe to send again.",
	Reversed:   "Failed after it had been reported as carried out.",
}

func (s *Step) finish(r *Request, o Outcome) {
	x := r.Execution
	x.SettledAt, x.SettledBy = s.Now, s.Actor.ID
	if s.Actor.Party != event.StaffMember {
		x.SettledBy = ""
	}
	if x.Status != Completed {
		s.book(r, ledger.Released)
		return
	}
	x.Receipt, x.Data = o.Receipt, o.Data
	s.tally(event.TallyResolutionSeconds, int64(s.Now.Sub(s.Case.OpenedAt).Seconds()))
	s.tally(event.TallyCarriedOut, 1)
	s.CountOutcome(r)
	s.wakeRivals(r)
	s.book(r, ledger.Spent)
}

// book brings the request's ledger entry up to date.
func (s *Step) book(r *Request, state ledger.State) {
	if x := r.Execution; !x.Read {
		e := s.takeEntry(r.Offer.Proposal.ID)
		e.State, e.Receipt, e.EraseAt = state, x.Receipt, s.Now.Add(s.Policy.Retention.Executed.Period)
		if x.Paid != nil {
			e.AmountMinor = x.Paid.AmountMinor
		}
		s.Effects.Entries = append(s.Effects.Entries, e)
	}
}

// takeEntry returns a ledger entry that is to be written again. This step may have only just made it.
func (s *Step) takeEntry(key string) ledger.Entry {
	if i := slices.IndexFunc(s.Effects.Entries, func(e ledger.Entry) bool { return e.ID == key }); i >= 0 {
		e := s.Effects.Entries[i]
		s.Effects.Entries = slices.Delete(s.Effects.Entries, i, i+1)
		return e
	}
	return s.Records.Entry(key)
}

// land lets the account's next action go. Saving the account makes a decision that was reached meanwhile
// start again, on facts that include this outcome.
func (s *Step) land(r *Request) {
	x := r.Execution
	if x.Read {
		return
	}
	a := s.Records.Account(x.Account)
	a.InFlight = values.Remove(a.InFlight, r.Offer.Proposal.ID)
	s.saveAccount(a)
	// An assistant lists the requests of all the account's cases, so none may go on asking for what has just been paid.
	if (a.Awaited || len(a.Assistants) > 0) && len(a.InFlight) == 0 {
		a.Awaited = false
		s.WakeAccount(x.Account)
	}
}

// Lose records that a call had no clear answer, so the action may or may not have happened. The reservation stays.
// It reports whether there is anything to find out, which for a read there is not.
func (s *Step) Lose(r *Request) bool {
	if r.Execution.Read {
		s.Settle(r, Outcome{Status: Failed, Detail: "No clear answer came."})
		return false
	}
	r.Execution.Status = Unknown
	s.logOutcome(r, "No clear answer came, so the outcome is unknown.")
	return true
}

// LetGo ends the wait for an unknown outcome, if its action is safe to send again. The account is then free.
func (s *Step) LetGo(r *Request) {
	if action := s.Action(r); r.Status() == Unknown && action != nil && action.SafeToResend && ledger.AmountOf(r.Offer.Proposal) == 0 {
		s.Settle(r, Outcome{Status: Unanswered})
	}
}

// Unsend turns an intent that certainly never left back into a hold, with its approval unspent.
func (s *Step) Unsend(r *Request) {
	disowned := r.Execution.Disowned
	r.Execution.Status = NotStarted
	s.logOutcome(r, "Could not be sent. Nothing happened.")
	s.book(r, ledger.Released)
	s.land(r)
	r.forgetExecution()
	r.NotBefore = s.Now.Add(due.Backoff(r.Sends, 10*time.Minute))
	r.RetryAt = r.NotBefore
	if disowned {
		s.end(r, Declined)
	}
	s.Recheck(r)
}

// Settleable reports whether staff can say what happened. They cannot while a connector's call is in flight.
func (s *Reader) Settleable(r *Request) bool {
	return r.Status().Unsettled() && (r.Status() != Sending || !s.Setup.Connected(r.Execution.Executor))
}

// wakeRivals has the requests that still offer something for a resource decided again, now that another has been
// carried out. Their cards, pages and reviewers would otherwise go on with terms that may have become impossible.
func (s *Step) wakeRivals(done *Request) {
	if done.Execution.Read || s.Creates(done) {
		return
	}
	offers := func(c *Case) bool {
		return slices.ContainsFunc(c.Requests, func(r *Request) bool { return r.Waiting() && r.Offer != nil && r.Resource() == done.Resource() })
	}
	if slices.ContainsFunc(s.Records.CasesNaming(done.Resource()), offers) {
		s.WakeAccount(done.Execution.Account)
	}
}
