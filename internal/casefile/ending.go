package casefile

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/sh"
)

// Ending says why a request stopped without being carried out.
type Ending string

// The endings of a request.
const (
	Declined   Ending = "declined"
	Withdrawn  Ending = "withdrawn"
	Replaced   Ending = "replaced"
	Retracted  Ending = "retracted" // by whoever asked
	Answered   Ending = "answered"  // information, once the answer itself has been erased
	Refused    Ending = "refused"
	CaseClosed Ending = "case_closed"
)

var endingCodes = map[Ending]string{
	Declined: reason.PersonDeclined, Withdrawn: reason.PersonWithdrew, Refused: reason.ReviewRefused, CaseClosed: reason.CaseClosed,
	Replaced: reason.RequestReplaced, Retracted: reason.RequestWithdrawn,
}

// Reason is what is given in place of the request's last decision.
func (e Ending) Reason() sh.Reason { return reason.Of(endingCodes[e]).Reason() }

// KeepsDenial reports whether a request that has ended is still explained by the company's denial, since nobody chose to end that one.
func (r *Request) KeepsDenial() bool {
	return r.Verdict.Denied() && (r.Ended == CaseClosed || r.Disowned)
}

// Finished refuses a step on a request that is no longer live, and says why it is not.
func (r *Request) Finished() error {
	switch {
	case r.Execution != nil:
		return refuse.Conflict.Tell("Nothing was changed. This request has already been sent to be carried out.")
	case r.Ended == "" || r.Ended == Answered:
		return refuse.Conflict.Tell("Nothing was changed. This request has already been answered.")
	}
	return refuse.Conflict.Tell("Nothing was changed. {why}", "why", reason.Of(endingCodes[r.Ended]).Explanation)
}

// end stops a request that has not been sent. The caller logs why.
func (s *Step) end(r *Request, how Ending) {
	if how == CaseClosed && r.Waiting() && r.Verdict.Has(reason.AuthorityRequired) {
		s.tally(event.TallyUnresolvedAuthority, 1)
	}
	r.EndedInDoubt = s.InDoubt(r)
	r.Ended, r.RetryAt = how, time.Time{}
	r.dropAgreement()
	s.markNo(r)
	if (how == Refused || how == Declined || how == Withdrawn) && !r.Verdict.Denied() {
		s.NotifyDenial(r)
	}
}

// Decline ends a request that has not been sent, withdrawing any approval.
func (s *Step) Decline(r *Request) error {
	switch {
	case s.ReadingCanEnd(r):
		s.Case.Reading = nil
		s.log(event.Declined, entry{request: r.ID, text: "Withdrew the approval of reading, so each read needs a new one."})
	case r.Execution != nil:
		return errSent
	case r.Live():
		how := Declined
		if r.Acceptance != nil {
			how = Withdrawn
		}
		s.end(r, how)
		if s.isRead(r) {
			s.endApprovedReading()
		}
		s.log(event.Declined, entry{request: r.ID, text: how.Reason().Explanation})
	}
	return nil
}

var errSent = refuse.Conflict.Tell("This has already been sent to be carried out, so it cannot be withdrawn. Ask for help.")

// Retract ends a request for whoever asked, unless it has been sent.
func (s *Step) Retract(r *Request) error {
	if r.Execution != nil {
		return errSent
	}
	s.endForRequester(r, Retracted)
	return nil
}

func (s *Step) endForRequester(r *Request, how Ending) {
	if r.Live() {
		s.end(r, how)
		s.log(event.Retracted, entry{request: r.ID, text: how.Reason().Explanation})
	}
}

// outlastGrants is a time by which the account's present standing authority will all have ended.
func (s *Reader) outlastGrants(a *Account) time.Time {
	ends := []time.Time{s.Now.Add(longestMandate)}
	for _, g := range a.Grants {
		ends = append(ends, g.Until)
	}
	if presented := s.Case.Authority; presented != nil && presented.Issued != nil {
		ends = append(ends, presented.Issued.ValidTo)
	}
	return slices.MaxFunc(ends, time.Time.Compare)
}
