package view

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// caseArgs are what any message about the case can name. The time to answer is the usual one, whatever the case needs:
// a sooner date would give an urgent concern away.
func (s Reader) caseArgs() []any {
	return []any{"reference", ident.Reference(s.Case.ID), "route", say.Own(s.Policy.HumanRoute), "hours", int(casefile.UsualReview.Hours())}
}

// args are what a message about the request can name. withResource must be false unless the back office knows the reference.
func (k situation) args(withResource bool) []any {
	r := k.r
	what := k.what(r.Asked.ActionType, r.StatedAmount())
	if withResource {
		what = say.Message("{what} for {resource}").With("what", what, "resource", r.Asked.ResourceRef)
	}
	args := append(k.caseArgs(), "what", what, "url", k.personURL()+"/"+r.ID,
		"receipt", values.OrZero(r.Execution).Receipt, "second", say.Own(k.Policy.Title(r.OrElse)))
	if why, ok := k.cause(); ok {
		args = append(args, "why", forHolder(why, &r.Verdict), "advice", why.NextStep)
	}
	return args
}

// forHolder words one of a verdict's reasons for the customer, from its code.
func forHolder(why sh.Reason, v *casefile.Verdict) say.Phrase {
	row := reason.Of(why.Code)
	switch {
	case why.Code == reason.BoundaryConflict && (len(v.Crossed) > 0 || v.CrossedErased):
		return next.AgainstYourLimit.With()
	case why.Code == reason.LimitUnclear && companyMustMend(v, why.Code):
		return next.StaffMustLook.With()
	case why.Code == reason.CurrencyMismatch:
		i := slices.IndexFunc(v.Reasons, func(own assess.Reason) bool { return own.Currency != "" })
		if i < 0 {
			return reason.Of(reason.TermInvalid).ForHolder.With()
		}
		return row.ForHolder.With("currency", v.Reasons[i].Currency)
	case row.ForHolder != "" || row.Explanation != "":
		return cmp.Or(row.ForHolder, row.Explanation).With()
	}
	return say.Own(why.Explanation).Phrase() // a rule of the policy's
}

// cause is the reason that accounts for the state: the first denial, or else the first that is not the person's to clear.
func (k situation) cause() (sh.Reason, bool) {
	for _, why := range k.r.Verdict.Reasons {
		if why.Effect == sh.Deny && (isRule(why.Reason) || !nothingLeft(k.r)) {
			return why.Reason, true
		}
	}
	if i := slices.IndexFunc(k.reasons, func(why sh.Reason) bool { return reason.Of(why.Code).ClearedBy != reason.Holder }); i >= 0 {
		return k.reasons[i], true
	}
	return sh.Reason{}, false
}

// isRule reports whether a reason comes from one of the policy's own rules.
func isRule(why sh.Reason) bool { return reason.Of(why.Code).Code == "" }

// nothingLeft reports whether a rule has denied an offer of no money at all. That breaks any minimum that the customer
// has set as well, but changing their limits would not help.
func nothingLeft(r *casefile.Request) bool {
	amount := r.Amount()
	return amount != nil && amount.AmountMinor == 0 &&
		slices.ContainsFunc(r.Verdict.Reasons, func(why assess.Reason) bool { return why.Effect == sh.Deny && isRule(why.Reason) })
}

// approvalLost tells somebody who has said yes once why they are asked again.
func (s Reader) approvalLost(r *casefile.Request) string {
	if !r.Promised {
		return ""
	}
	return s.Language.Say(next.ApproveAfresh)
}

// what names an action, with its amount if it has one.
func (s Reader) what(actionType string, amount *sh.Financial) say.Phrase {
	action := s.Policy.Actions[actionType]
	switch {
	case action == nil:
		return next.Unnamed.With()
	case amount == nil || amount.AmountMinor <= 0:
		return say.Own(action.Title).Phrase()
	}
	return next.WithAmount.With("what", say.Own(action.Title), "amount", *amount)
}

// counterOffer says where a proposal that can still be agreed to is not what was asked for.
func (s Reader) counterOffer(r *casefile.Request) string {
	if !r.Waiting() || r.Offer == nil || len(r.Offer.Differences) == 0 {
		return ""
	}
	asked, offered, amount, terms := r.Asked.Financial, r.Offer.Proposal.Financial, "", ""
	for _, d := range r.Offer.Differences {
		if d.Term == policy.Amount && asked != nil && offered != nil {
			amount = s.Language.Say(next.OtherAmount, "asked", *asked, "amount", *offered)
		} else {
			terms = s.Language.Say(next.OtherTerms)
		}
	}
	return say.Paragraph(amount, terms)
}

// earlierInWords names the latest few earlier actions, which is what an agent that has lost track is asking after.
func (s Reader) earlierInWords(earlier []Earlier) (all string) {
	for _, e := range earlier[max(len(earlier)-3, 0):] {
		message := next.EarlierDone
		if e.ReceiptRef == "" {
			message = next.EarlierUnknown
		}
		all = say.Paragraph(all, s.Language.Say(message, "what", s.what(e.ActionType, e.Financial), "receipt", e.ReceiptRef,
			"date", s.Language.Day(e.At.In(s.Policy.TimeZone))))
	}
	return all
}
