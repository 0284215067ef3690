package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/sh"
)

// Booked is a line of the ledger as it stands now. It is for staff alone, since it can be another account's.
type Booked struct {
	ledger.Entry
	Line         RequestSummary // its title, its reference as that was spelt, and who paid whom
	OtherAccount bool
}

// How far back an account's payments count as recent, and how many of them are shown.
const (
	recentPeriod = 90 * 24 * time.Hour
	recentShown  = 10
)

// bookedAround returns what else the ledger has on a request's resource and, apart from that, on its account, newest first.
func (s Reader) bookedAround(r *casefile.Request, ofAccount []ledger.Entry) (onResource, onAccount []Booked) {
	if s.Case.Link == nil || !r.Live() && r.Execution == nil && r.Attention == "" {
		return nil, nil
	}
	named, byHand := s.NamesResource(r), !s.Setup.HasFacts(r.Asked.ActionType)
	var entries []ledger.Entry
	if named {
		entries = slices.Concat(s.Records.Ledger(string(r.Resource())), s.RespeltElsewhere(r))
	}
	for _, e := range ofAccount {
		if byHand && (!named || e.Resource != string(r.Resource())) {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b ledger.Entry) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(b.ID, a.ID)) })
	for _, e := range entries {
		created := e.Resource == ledger.CreatedBy(e.Account)
		switch paid := cmp.Or(e.AmountMinor, e.RefundMinor); {
		case r.Offer != nil && e.ID == r.Offer.Proposal.ID:
		case named && !created && s.Names(r, ident.Ref(e.Resource)):
			onResource = append(onResource, s.booked(e))
		case r.Live() && paid > 0 && e.State != ledger.Released && s.Now.Sub(e.At) < recentPeriod && len(onAccount) < recentShown:
			onAccount = append(onAccount, s.booked(e))
		}
	}
	return onResource, onAccount
}

// booked reads an entry's request, if that is still kept. The ledger alone has an amount, and not which way it went.
func (s Reader) booked(e ledger.Entry) Booked {
	line := RequestSummary{Title: s.Policy.Title(e.ActionType), ResourceRef: e.Resource, Financial: e.Financial()}
	terms := sh.Terms{"refund_minor": sh.Int(e.RefundMinor)}
	if r := s.SentAs(e); r != nil {
		line.ResourceRef, terms = r.Asked.ResourceRef, r.Offer.Proposal.Terms
	}
	if action := s.Policy.Actions[e.ActionType]; action != nil {
		line.Payment = action.Payment(terms, line.Financial)
	}
	if e.Resource == ledger.CreatedBy(e.Account) {
		line.ResourceRef = ""
	}
	return Booked{e, line, s.Case.Link != nil && e.Account != s.Case.Account()}
}
