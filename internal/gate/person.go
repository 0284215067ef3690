package gate

import (
	"cmp"
	"context"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/view"
)

// PersonPage shows a signed-in person a case, and the named request or else the latest that waits. It changes nothing.
func (g *Gate) PersonPage(ctx context.Context, caller Caller, at RequestRef) (view.Person, error) {
	v, err := readCase(ctx, g, caller, at.CaseID, personOnly, func(s *step) (v view.Person, err error) {
		r := s.Case.Subject(at.RequestID)
		tie := s.tieTo(r)
		v = s.reader().ForPerson(tie, r)
		if !tie.Relation.Established() && tie.Relation != casefile.Unproven {
			return v, nil
		}
		v.Ownership = s.sealOwnership(tie)
		s.sayMeans(&v)
		if tie.Relation == casefile.Unproven {
			err = s.showVisit(&v, r)
		} else if r != nil {
			v.Request, err = s.preview(tie, r)
		}
		return v, err
	})
	if err != nil {
		v = view.Person{CaseID: at.CaseID, Relation: casefile.Stranger}
	}
	if v.Relation == casefile.Stranger && caller.person != nil {
		v.Askable = g.Policy().Actions[g.askable(ctx, at)]
	}
	return v, err
}

// sayMeans tells a page what its reader can commit with.
func (s *step) sayMeans(v *view.Person) {
	cfg := &s.gate.cfg
	v.Means, v.CanStepUp, v.CanEnrol = s.means(), cfg.SignIn != nil && !cfg.SignIn.OnlyIdentifies, cfg.hasPasskeys()
	if IsFromAgent(s.tx.Ctx) {
		v.ByAgent, v.Means = true, view.NoMeans
	}
}

// preview shows a request as it would stand if the person took it up now. It takes the same transitions as approving
// does, on a copy of the case that is never committed.
func (s *step) preview(tie casefile.Tie, r *casefile.Request) (*view.PersonRequest, error) {
	page, p := shownPage{Declaration: s.Case.DeclarationDigest()}, s.reader().StartPreview(r)
	if tie.Relation == casefile.Unproven {
		if err := s.TakeUp(r); err != nil {
			return nil, err
		}
		tie = s.tieTo(r)
	}
	s.OfferTime = s.OfferedAt()
	if r.Live() {
		if r.Verdict.Disguise != nil {
			s.calls.hurry() // they may just have asked for help, and must not wait on a slow back office to see that it was heard
		}
		if err := cmp.Or(s.LinkPerson(tie), s.ConfirmAsHolder(r)); err != nil {
			return nil, err
		}
		s.Renew(r)
		d := s.assess(r)
		if p.Instead = s.decider().Instead(d); r.Verdict.CurrencyFault != nil {
			p.Instead = s.decider().InsteadOfCurrency(r, s.find(r))
		}
		if tie.Grant == nil && len(d.Unchecked()) > 0 && r.Approvable() {
			p.Reworded = d.Unchecked()
			if err := s.Reword(p.Reworded, r); err != nil {
				return nil, err
			}
			s.assess(r)
		}
	}
	v := s.reader().RequestOnPage(tie, r, p)
	v.Shown = s.shownToken(r, page)
	if s.MayList(r) {
		v.Listing = s.listing(tie.Account, r.Asked.ActionType)
	}
	return v, nil
}

// CheckOwner is the Continue button: a signed-in person's permission to use the data that the case's requests need.
// It counts only if the case turns out to be theirs, and their page then opens. It approves nothing.
// Where nothing can show whose the case is, it starts their casefile.Visit.
func (g *Gate) CheckOwner(ctx context.Context, caller Caller, at RequestRef) error {
	return g.do(ctx, caller, at, personOnly.orClosed().orVisitor().permittingLookUp(), func(s *step) error {
		r := s.Case.Subject(at.RequestID)
		tie := s.tieTo(r)
		if tie.Relation == casefile.Unproven {
			s.Visit(r)
			return nil
		}
		if !tie.Relation.Established() {
			return casefile.ErrNoCase
		}
		// Once the case is linked, this permission shows the agent more of the account, so an agent's browser may not give it.
		s.access.permitsLookUp = s.Case.Link == nil
		if err := s.barAgentBrowser(); err != nil {
			return err
		}
		return s.Permit(s.way(approver.Procedure{}, "continue", s.Case.State("")), tie, r)
	})
}

func (s *step) tieTo(r *casefile.Request) casefile.Tie { return approver.TieTo(s.Step, r, s.owners()) }

func (s *step) owners() approver.Owners {
	return approver.Owners{Known: s.openOwnership(s.caller.ownership), Permitted: s.access.permitsLookUp, LookUp: s.ownerFacts}
}
