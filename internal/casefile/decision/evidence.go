package decision

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// bind adds what belongs to the request's proposal: holds, earlier actions, reviews, evidence and spending.
func (s Step) bind(d *Decision) {
	r := d.request
	d.Proposal, d.Record = r.Offer.Proposal, r.Offer.Record
	s.findHolds(d)
	s.VoidUnderConcern(r, len(d.Context.Concerns) > 0)
	if d.owned {
		d.weight = Weigh(&d.Input, append(s.HistoryOf(r), s.lostInRestore(d)...), !s.Setup.HasFacts(d.action.Type))
		d.earlier = s.toShow(d.weight.Repeats)
		d.inChat = s.Case.ChatCounts() && (d.action.Category == sh.ProtectedInformation || assess.ConfirmableInChat(d.Input))
	}
	s.DropReviewsWithout(r, d.weight.Grounds)
	d.Context.Reviews, d.Context.AcceptedAt = r.Reviews, values.OrZero(r.Acceptance).At
	s.addEvidence(d)
	if d.owned {
		s.addSpending(d)
	}
}

// toShow describes the earlier actions that an approver must see.
func (s Step) toShow(repeats casefile.History) (earlier []casefile.Earlier) {
	for _, e := range repeats {
		if e.Kind == casefile.IsUnsettled {
			s.AwaitLanding() // so that its outcome is shown here as soon as it is known
		}
		earlier = append(earlier, casefile.Earlier{Key: e.ID, ActionType: e.ActionType, Title: s.Policy.Title(e.ActionType), At: e.At,
			Financial: e.Financial(), Receipt: e.Receipt})
	}
	return earlier
}

// addEvidence gives the engine the request's approval and the case's standing authority, each with its status now.
func (s Step) addEvidence(d *Decision) {
	var believed []assess.Evidence
	masked := false
	add := func(e assess.Evidence, voided bool) {
		believed = append(believed, e)
		if voided && e.Status == assess.Active {
			e.Status, masked = assess.Revoked, true
		}
		d.Context.Evidence = append(d.Context.Evidence, e)
	}
	r, a := d.request, d.request.Approval
	// A repeat needs nobody's second yes where the first needed none.
	sawEarlier := r.Waived() || a != nil && !slices.ContainsFunc(d.earlier, func(e casefile.Earlier) bool { return !slices.Contains(a.Seen, e.Key) })
	if sawEarlier && (a.Freely || !d.reported) {
		e := a.Evidence
		if a.Restore != d.control.Restore || a.Representative != "" && !s.Active(d.account.Grant(a.Representative)) {
			e.Status = assess.Revoked
		}
		if casefile.MechanismNamed(e.Mechanism).InConversation() && !d.inChat || r.Waived() && !s.MayWaive(r, d.inChat) {
			e.Status = assess.Revoked
		}
		add(e, a.Voided || a.LastConcern != d.account.LastConcern)
	} else if w, err := (approver.Reading{}).Vouch(s.Step, r); err == nil {
		e, reading := s.Evidence(r, w), s.Case.Reading
		e.Respects = reading.Respects
		add(e, reading.Approved() && reading.LastConcern != d.account.LastConcern)
	}
	// The approval counts again once the report is closed, which happens in another case and wakes nothing here.
	d.retry = d.retry || sawEarlier && !a.Freely && d.reported
	if len(d.earlier) > 0 && !sawEarlier {
		d.wait(reason.RepeatAction)
		// If the first fails, this one is no repeat.
		d.retry = d.retry || r.Acceptance != nil && slices.ContainsFunc(d.earlier, func(e casefile.Earlier) bool { return e.Receipt == "" })
	}
	if w, err := d.authority.Vouch(s.Step, r); err == nil && !d.weight.InPerson {
		e := s.Evidence(r, w)
		e.Standing, d.grant = true, w.Grant
		add(e, d.account.Suspended())
	}
	stillGood := slices.ContainsFunc(d.Context.Evidence, func(e assess.Evidence) bool { return e.Status == assess.Active })
	if masked && !stillGood && d.account.Suspended() {
		d.believed = believed
	}
}

func (s Step) addSpending(d *Decision) {
	declarations := []*sh.Declaration{&d.Consumer.Declaration}
	for i := range d.Context.Carried {
		declarations = append(declarations, &d.Context.Carried[i])
	}
	window := assess.Window(s.Policy, d.action.Type, declarations...)
	if window == 0 {
		return
	}
	if window > s.Policy.Retention.Executed.Period {
		d.waitFor(ledgerTooShort)
	}
	for _, e := range s.Records.Spending(d.Context.Account, s.Now.Add(-window)) {
		if e.ID == d.Proposal.ID || e.Currency == "" {
			continue
		}
		d.Context.Spent = append(d.Context.Spent, assess.Spend{ActionType: e.ActionType, AmountMinor: e.AmountMinor, Currency: e.Currency, At: e.At})
		if e.RefundMinor > 0 {
			d.Context.Spent = append(d.Context.Spent, assess.Spend{ActionType: sh.Refund, AmountMinor: e.RefundMinor, Currency: e.Currency, At: e.At})
		}
		if d.action.Does(sh.Voucher, d.Proposal.Terms) && s.wasCredit(e) {
			d.Context.Spent = append(d.Context.Spent, assess.Spend{ActionType: sh.Voucher, AmountMinor: cmp.Or(e.RefundMinor, e.AmountMinor), Currency: e.Currency, At: e.At})
		}
	}
}

// wasCredit reports whether an entry is a refund to store credit, which only its case can say.
func (s Step) wasCredit(e ledger.Entry) bool {
	action := s.Policy.Actions[e.ActionType]
	if action == nil || !action.Does(sh.Refund, nil) {
		return false
	}
	sent := s.SentAs(e)
	return sent != nil && assess.Credit(action, &sent.Offer.Proposal) > 0
}

// asContext gives holds to the engine. They were chosen for one request, so they name no action.
func asContext(holds []*casefile.Hold) (concerns []assess.Concern, restrictions []assess.Restriction) {
	for _, h := range holds {
		if h.Type == casefile.HoldConcern {
			concerns = append(concerns, assess.Concern{Kind: h.Kind, Source: h.Source})
		} else {
			restrictions = append(restrictions, assess.Restriction{Reason: h.ID})
		}
	}
	return concerns, restrictions
}
