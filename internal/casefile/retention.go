package casefile

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/sh"
)

// retentionAsked is how long both parties let a closed case be kept. Not having said allows nothing.
func (s *Reader) retentionAsked() time.Duration {
	consumer := s.Consumer()
	if consumer == nil {
		return 0
	}
	keep := s.Policy.Retention.Longest
	for _, data := range []*sh.DataPermissions{consumer.Data, s.Policy.Company.Data} {
		switch {
		case data == nil || data.Retention.Policy == sh.NoRetention || data.Retention.Policy == sh.NoRetentionBeyondCase:
			return 0
		case data.Retention.Days != nil:
			keep = min(keep, time.Duration(min(*data.Retention.Days, 36500))*24*time.Hour)
		}
	}
	return keep
}

// StubLifetime is how long a closed case, with nothing personal left in it, can still tell its agent so.
const StubLifetime = 30 * 24 * time.Hour

// keptUntil returns when each thing that outlasts the case must go, by its ref. An open hold has no date.
func (s *Reader) keptUntil() map[string]time.Time {
	c, terms := s.Case, s.Policy.Retention
	kept := map[string]time.Time{}
	keep := func(ref string, until time.Time) {
		if until.Before(c.Closure.EraseAt) {
			until = c.Closure.EraseAt
		}
		if until.After(kept[ref]) {
			kept[ref] = until
		}
	}
	if c.Conversation != nil {
		keep(callRef, c.Closure.EraseAt)
	}
	for _, r := range c.Requests {
		if x := r.Execution; x != nil && !x.Read {
			for _, ref := range []string{r.ID, x.Assessment, x.Consumer} {
				keep(ref, x.SettledAt.Add(terms.Executed.Period))
			}
		}
	}
	for _, h := range c.Holds {
		switch {
		case h.Open():
			kept[h.ID] = time.Time{}
		case h.Type == HoldHandover:
			keep(h.ID, h.ClosedAt)
		default:
			keep(h.ID, h.ClosedAt.Add(terms.Restrictions.Period))
		}
	}
	return kept
}

// erase removes what is due from a closed case, and reports whether nothing of it is left.
func (s *Step) erase(kept map[string]time.Time) (gone bool) {
	c := s.Case
	if !due.Reached(s.Now, c.Closure.EraseAt) {
		return false
	}
	for _, d := range []*Declared{c.Declaration, c.Baseline} {
		if d != nil {
			s.Effects.Erased = append(s.Effects.Erased, d.SHA256)
		}
	}
	left := Case{ID: c.ID, ForHold: c.ForHold, Restore: c.Restore, Language: c.Language, TokenDigest: c.TokenDigest, OpenedAt: c.OpenedAt, OpenedBy: event.Actor{Party: c.OpenedBy.Party},
		TouchedAt: c.TouchedAt, Events: c.Events, Bytes: c.Bytes, QueuedAt: c.QueuedAt, Assignee: c.Assignee, Desk: c.Desk, Ticket: c.Ticket, Closure: c.Closure,
		Conversation: c.Conversation.erased()}
	left.Closure.Erased = true
	executed := false
	for _, r := range c.Requests {
		if until, ok := kept[r.ID]; ok && !due.Reached(s.Now, until) {
			left.Requests, executed = append(left.Requests, r.executedPart()), true
		} else if !due.Reached(s.Now, c.Closure.EraseAt.Add(StubLifetime)) {
			left.Requests = append(left.Requests, s.howItEnded(r))
		}
	}
	left.Holds = slices.DeleteFunc(c.Holds, func(h *Hold) bool { return due.Reached(s.Now, kept[h.ID]) })
	empty := !executed && len(left.Holds) == 0
	if !empty && c.Link != nil {
		left.Link = &Link{Account: c.Link.Account}
	}
	*c = left
	return empty && due.Reached(s.Now, c.Closure.EraseAt.Add(StubLifetime))
}

// howItEnded is what stays, for its agent, of any other request. It holds none of the agent's words, and no fact but the amount.
func (s *Reader) howItEnded(r *Request) *Request {
	left := &Request{ID: r.ID, At: r.At, Ended: cmp.Or(r.Ended, Answered), FollowedBy: r.follower(), Asked: assess.Request{ResourceRef: sh.NoResource}}
	if action := s.Action(r); action != nil {
		left.Asked.ActionType, left.Asked.Financial = action.Type, r.StatedAmount()
	}
	if status := r.Status(); status != NotStarted {
		left.Published = &Published{Status: status}
	}
	if r.KeepsDenial() {
		left.Disowned = r.Disowned
		left.Verdict = Verdict{Decision: r.Verdict.Decision, Reasons: r.Verdict.Reasons, Disguise: r.Verdict.Disguise,
			CrossedErased: r.Verdict.CrossedErased || len(r.Verdict.Crossed) > 0}
	}
	return left
}

// executedPart is what stays of a request that was carried out.
func (r *Request) executedPart() *Request {
	r.Execution.Data, r.Offer.Differences = nil, nil
	return &Request{ID: r.ID, At: r.At, Offer: r.Offer, Acceptance: r.Acceptance, Execution: r.Execution, Attention: r.Attention, FollowedBy: r.FollowedBy,
		Asked:   assess.Request{ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef},
		Verdict: Verdict{Decision: r.Verdict.Decision, Assessment: r.Verdict.Assessment}}
}

// nextErasure is when a closed case next has something to erase.
func (s *Reader) nextErasure() (next time.Time) {
	c := s.Case.Closure
	for _, t := range append(slices.Collect(maps.Values(s.keptUntil())), c.EraseAt, c.EraseAt.Add(StubLifetime)) {
		if t.After(s.Now) {
			next = due.Earliest(next, t)
		}
	}
	return next
}
