package casefile

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Kind says what happened to a resource.
type Kind string

// The kinds of thing in a history. The first four come from the ledger, and the next five from marks.
const (
	WasDone      Kind = "done"
	IsUnsettled  Kind = "unsettled"
	WasTried     Kind = "tried"      // it failed, or was reversed
	WasStruckOut Kind = "struck_out" // it was recorded after a restore, then reversed, and has not been recorded again
	WasConfirmed Kind = "confirmed"  // boundaries
	WasDeclined  Kind = "declined"
	WasRefused   Kind = "refused"
	WasReported  Kind = "reported"
	WasOwned     Kind = "owned" // staff took it to be an account's, when they recorded a refusal or boundaries
	MayBeLost    Kind = "lost"  // a restore may have lost the record of an action
)

// Past is one thing in a resource's history. If it was never sent, its Entry has only an ID and an action type.
type Past struct {
	Kind Kind
	ledger.Entry
	Respelt bool   // it was sent under a reference that is only like this one
	Role    string // that refused it
	Cause   string // why it may be lost
	// Refundable gives what was left to refund just before it was sent, if that is known.
	Refundable func() (minor int64, known bool)
}

// History is what has happened to one resource in all cases: first the actions that were sent, oldest first, and then the rest.
type History []Past

// Of returns the things of some kinds.
func (h History) Of(kinds ...Kind) History {
	return values.Filter(h, func(p Past) bool { return slices.Contains(kinds, p.Kind) })
}

// Related returns what bears on a proposal: the same action, whatever its amount, since a retry seldom repeats itself
// exactly; and for a remedy, every other remedy and every refusal. Where each action creates its own resource, one that
// was sent is related only if it had the same terms.
func (h History) Related(p *policy.Policy, action *policy.Action, proposal sh.Proposal) History {
	remedy := assess.IsRemedy(action, proposal.Terms)
	return values.Filter(h, func(past Past) bool {
		switch other := p.Actions[past.ActionType]; {
		case past.ID == proposal.ID:
			return false
		case past.ActionType == "":
			return true
		case action.Creates && past.State != "":
			return past.ActionType == action.Type && past.TermsDigest == termsDigest(proposal)
		default: // an action that the policy has since dropped could have been anything
			return past.ActionType == action.Type ||
				remedy && (past.Kind == WasRefused || past.RefundMinor > 0 || other == nil || assess.IsRemedy(other, nil))
		}
	})
}

// HistoryOf returns the history of a request's resource, in a linked case.
func (s *Reader) HistoryOf(r *Request) (h History) {
	account := s.Case.Account()
	key := s.LedgerKey(r, account)
	entries := s.Records.Ledger(key)
	// Only a back office gives a resource one spelling. Without that, it may be in the ledger under several.
	if s.NamesResource(r) && !s.isRead(r) && (!s.Setup.HasFacts(r.Asked.ActionType) || r.CompanyRef != "") {
		entries = slices.Concat(entries, values.Filter(s.Records.EntriesOf(account), func(e ledger.Entry) bool {
			return e.Resource != key && e.Resource != ledger.CreatedBy(account) && s.Names(r, ident.Ref(e.Resource))
		}), s.RespeltElsewhere(r))
		entries.Sort()
	}
	for _, e := range entries {
		h = append(h, Past{Kind: s.kindOf(e, entries), Entry: e, Respelt: e.Resource != key, Refundable: func() (int64, bool) { return s.refundableBefore(e) }})
	}
	for _, m := range s.marksOn(account, r, WasDeclined, WasRefused) {
		refusal := values.OrZero(m.Refusal)
		h = append(h, Past{Kind: m.Kind, Entry: ledger.Entry{ID: refusal.RequestID, ActionType: m.ActionType}, Role: s.roleNow(refusal.Role)})
	}
	for _, m := range s.otherOwners(r) {
		h = append(h, Past{Kind: WasOwned, Entry: ledger.Entry{ID: m.CaseID}})
	}
	if s.Reported(r) {
		h = append(h, Past{Kind: WasReported})
	}
	return h
}

// RespeltElsewhere returns what other accounts have had under references that are like a request's. With no back office, staff
// type both the reference and the account, and a slip in each would otherwise hide a payment.
func (s *Reader) RespeltElsewhere(r *Request) (entries []ledger.Entry) {
	if !s.ownerIsTyped(r) {
		return nil
	}
	var spellings []ident.Ref
	for _, c := range s.Records.CasesNaming(r.Resource().Stem()) {
		for _, other := range c.Requests {
			if ref := other.Resource(); other.Execution != nil && ref != r.Resource() && ref.Like(r.Resource(), true) {
				spellings = values.AddOnce(spellings, ref)
			}
		}
	}
	for _, ref := range spellings {
		entries = append(entries, values.Filter(s.Records.Ledger(string(ref)), func(e ledger.Entry) bool { return e.Account != s.Case.Account() })...)
	}
	return entries
}

func (s *Reader) kindOf(e ledger.Entry, all []ledger.Entry) Kind {
	replaces := func(later ledger.Entry) bool {
		return later.State == ledger.Spent && later.ActionType == e.ActionType && later.At.After(e.At)
	}
	switch {
	case e.State == ledger.Spent:
		return WasDone
	case e.State == ledger.Reserved:
		return IsUnsettled
	case e.Receipt != "" && s.Records.Control().SoonAfterRestore(e.At) && !slices.ContainsFunc(all, replaces):
		return WasStruckOut
	}
	return WasTried
}

func (s *Reader) refundableBefore(e ledger.Entry) (minor int64, known bool) {
	action, sent := s.Policy.Actions[e.ActionType], s.SentAs(e)
	if action == nil || sent == nil {
		return 0, false
	}
	facts, _ := policy.ParseFacts(sent.Execution.Facts) // they were parsed before they were stored
	return s.Policy.Refundable(action, facts)
}

// SentAs returns the request behind a ledger entry, or nil if it is no longer kept.
func (s *Reader) SentAs(e ledger.Entry) *Request {
	c := s.Case
	if e.CaseID != c.ID {
		c = s.Records.Case(e.CaseID)
	}
	if c == nil {
		return nil
	}
	return c.RequestSentAs(e.ID)
}

// doneTwice reports whether something related to a request that was sent stands in the ledger too, and its approver was
// not told of it. That happens when an action is written off, done again, and then found to have been carried out.
func (s *Reader) doneTwice(r *Request) bool {
	action := cmp.Or(s.Action(r), &policy.Action{Type: r.Asked.ActionType})
	return slices.ContainsFunc(s.HistoryOf(r).Of(WasDone, IsUnsettled).Related(s.Policy, action, r.Offer.Proposal), func(p Past) bool {
		return !slices.Contains(values.OrZero(r.Approval).Seen, p.ID)
	})
}
