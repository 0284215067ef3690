package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/evidence/proof"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

var errNoSuchStep = errors.New("that party has no such step")

func errorOf[T any](_ T, err error) error { return err }

// allAnswers answers every question, and keeps what has been refused already.
func allAnswers(known intake.Answers) intake.Answers {
	if known.AIStatus == sh.UnknownStatus {
		known.AIStatus = ""
	}
	return intake.Answers{Goal: cmp.Or(known.Goal, "Sort out an order"), Represents: cmp.Or(known.Represents, "the account holder"),
		AIStatus: cmp.Or(known.AIStatus, sh.AI), Role: cmp.Or(known.Role, "customer_representative"), Refusals: append([]string{}, known.Refusals...),
		MayAccept: actions, DataSources: []string{"order_reference"}, DataUses: []string{"problem_resolution"}, Fallback: "request_human_review"}
}

// sameAsk is the request as it was made.
func sameAsk(p position) gate.Ask {
	asked := p.toStaff.Asked
	a := gate.Ask{ActionType: asked.ActionType, ResourceRef: asked.ResourceRef, Terms: gate.Terms{Material: asked.Terms}}
	if f := asked.Financial; f != nil {
		a.Financial = &gate.Amount{AmountMinor: &f.AmountMinor, Currency: f.Currency}
	} else if bare := asked.Bare; bare != nil && bare.Typed == "" {
		a.Financial = &gate.Amount{AmountMinor: &bare.Minor}
	} else if bare != nil {
		a.Typed = bare.Typed
	}
	return a
}

// mendedAsk leaves every term to the company, and names the resource as the company does.
func mendedAsk(p position) gate.Ask {
	return gate.Ask{ActionType: p.toStaff.ActionType, ResourceRef: cmp.Or(p.toAgent.CompanyRef, p.toStaff.ResourceRef)}
}

// companyTerms are those that the test policies leave open.
func (k *walker) companyTerms(p position) (t gate.Terms) {
	if p.toStaff.ActionType == "replacement" {
		t.Material = sh.Terms{"delivery_by": sh.Text(k.Gate.Now().Add(5 * day).Format(time.RFC3339))}
	}
	if p.toStaff.Progress.State == next.FeeToGive {
		values.Set((*map[string]sh.Value)(&t.Material), "charges_minor", sh.Int(0))
	}
	return t
}

func (k *walker) asAgent(p position, step next.Step) error {
	g, ctx := k.Gate, k.T.Context()
	switch step {
	case next.GiveURL:
		k.given[p.at.RequestID] = true
		return nil
	case next.Answer:
		return errorOf(g.Answer(ctx, p.agent, p.id, allAnswers(p.ofStaff.Known)))
	case next.Identify:
		return errorOf(g.Identify(ctx, gate.Bearer(gatetest.AppToken), p.id, gate.Identity{Account: p.customer, Method: "login", DataPermission: true}))
	case next.Withdraw:
		return errorOf(g.Withdraw(ctx, p.agent, p.at))
	case next.Correct:
		if p.toAgent.CompanyRef != "" && k.taken[p.at.RequestID+"agentcorrect"] > 1 {
			return k.asAgent(p, next.Withdraw)
		}
		return errorOf(g.Request(ctx, p.agent, p.id, mendedAsk(p)))
	case next.Renew:
		return errorOf(g.Request(ctx, p.agent, p.id, sameAsk(p)))
	case next.Offer:
		return errorOf(g.Offer(ctx, p.agent, p.at, k.companyTerms(p)))
	case next.Accept:
		id := values.OrZero(p.toAgent.Proposal).ID
		signed, err := proof.Sign(keyOf(p.customer), proof.Claim{Audience: baseURL, CaseID: p.id, ProposalID: id}, g.Now())
		return cmp.Or(err, errorOf(g.Accept(ctx, p.agent, p.at, gate.Acceptance{ProposalID: id, Proof: signed})))
	}
	return errNoSuchStep
}

func (k *walker) person(p position) gate.Caller {
	return gate.AsPerson(evidence.Person{Subject: p.customer, Issuer: signInIssuer, AuthTime: k.Gate.Now(), Strong: true})
}

// tellTheAgent is the step on a stranger's page, which has no row because it shows no request.
const tellTheAgent next.Step = "tell the agent that the link is not for this account"

// readPage opens the person's page, and returns the step that it gives.
func (k *walker) readPage(p *position) (next.Step, error) {
	page, err := k.Gate.PersonPage(k.T.Context(), k.person(*p), p.at)
	if refuse.KindOf(err) != refuse.NotFound && err != nil {
		return "", err
	}
	p.toPerson = page
	progress := personsProgress(page)
	switch {
	case progress.State != "":
	case page.Continue != nil:
		return next.Permit, nil
	case page.Relation == casefile.Unproven:
		return next.Pick, nil
	case page.Relation == casefile.Stranger && p.hasAgent && p.toStaff.Live:
		return tellTheAgent, nil
	default:
		return next.Wait, nil
	}
	k.seen[progress.State] = true
	step := k.bend.of(progress)
	if step == next.Wait && !unfinished(p.toStaff) && !page.WithStaff && !p.toStaff.Live {
		return "", fmt.Errorf("offer: the person is told to wait for %s, which is over", p.at.RequestID)
	}
	// The page looks at fresh facts, so it can show a denial that the stored request has yet to meet.
	if step == next.Nothing && unfinished(p.toStaff) && !page.Request.Stopped {
		return "", fmt.Errorf("offer: the person is told that %s is over (%s), and staff that it is %s", p.at.RequestID, progress.State, p.toStaff.Progress.State)
	}
	return step, nil
}

// outOfPatience reports whether a request keeps running out before it can be sent, as one over the company's cap does.
func (k *walker) outOfPatience(p position) bool {
	id := p.at.RequestID
	return k.taken[id+"personapprove"]+k.taken[id+"staffapprove"] > 3 && k.taken[id+"agentrenew"]+k.taken[id+"staffrenew"] > 0
}

func (k *walker) asPerson(p position, step next.Step) error {
	g, ctx, person, page := k.Gate, k.T.Context(), k.person(p), p.toPerson
	r := values.OrZero(page.Request)
	switch step {
	case tellTheAgent:
		return k.asAgent(p, next.Withdraw)
	case next.Permit:
		if err := g.CheckOwner(ctx, person, p.at); page.Relation.Established() || !errors.Is(err, casefile.ErrNoCase) {
			return err
		}
		return k.asAgent(p, next.Withdraw) // it has turned out not to be theirs
	case next.Pick:
		if listed := values.OrZero(r.Listing).Resources; len(listed) > 0 {
			return g.Pick(ctx, person, p.at, listed[0].Ref)
		}
		return errors.New("the page has nothing to pick")
	case next.Link:
		return g.Link(ctx, person, p.at, r.Shown)
	case next.Answer:
		answers := allAnswers(page.Known)
		for name := range page.Known.Limits {
			answers.Remove = append(answers.Remove, name)
		}
		return errorOf(g.Answer(ctx, person, p.id, answers))
	case next.Decide:
		return g.AnswerRevision(ctx, person, p.at, gate.RevisionAnswer{SHA256: values.OrZero(page.Declaration.Pending).SHA256, Accept: true})
	case next.Approve:
		if !r.CanApprove {
			return errors.New("the page has no button to approve with")
		} else if !k.outOfPatience(p) {
			return g.Approve(ctx, person, p.at, gate.Consent{Shown: r.Shown, Respects: r.Terms.Unclear})
		}
		fallthrough
	case next.Withdraw:
		return g.Decline(ctx, person, p.at)
	}
	return errNoSuchStep
}

var byTelephone = approver.Procedure{Authority: privateWords, Reference: privateWords, TermsPresented: true, Explicit: true, Independent: true, Freely: true}

func (k *walker) asStaff(p position, step next.Step) error {
	g, ctx, r := k.Gate, k.T.Context(), p.toStaff
	switch step {
	case next.Identify:
		return g.LinkAccount(ctx, k.carer, p.id, cmp.Or(p.ofStaff.Account, p.customer), privateWords)
	case next.Answer:
		return errorOf(g.Answer(ctx, k.carer, p.id, allAnswers(p.ofStaff.Known)))
	case next.Decide:
		if p.ofStaff.Account == "" {
			return k.asStaff(p, next.Identify)
		}
		return g.AnswerRevision(ctx, k.carer, p.at, gate.RevisionAnswer{SHA256: p.ofStaff.Declaration.Pending.SHA256, Accept: true, Procedure: byTelephone})
	case next.Attest:
		return g.Attest(ctx, k.carer, p.at, k.facts(r.ResourceRef), privateWords)
	case next.Reassess:
		return g.Reassess(ctx, k.carer, p.id)
	case next.Offer, next.Renew:
		if r.Progress.State == next.NeedsTerms {
			return g.CorrectRequest(ctx, k.carer, p.at, mendedAsk(p))
		}
		return errorOf(g.Offer(ctx, k.carer, p.at, k.companyTerms(p)))
	case next.Correct:
		if p.toAgent.CompanyRef == "" { // the caller has no other reference to give
			return g.Decline(ctx, k.carer, p.at)
		}
		return g.CorrectRequest(ctx, k.carer, p.at, mendedAsk(p))
	case next.Approve:
		if !k.outOfPatience(p) {
			return g.Approve(ctx, k.carer, p.at, gate.Consent{Shown: r.Shown, Respects: r.Terms.Unclear, Procedure: byTelephone})
		}
		fallthrough
	case next.Withdraw:
		return g.Decline(ctx, k.carer, p.at)
	}
	return k.decideAsStaff(p, step)
}

func (k *walker) decideAsStaff(p position, step next.Step) error {
	g, ctx, r := k.Gate, k.T.Context(), p.toStaff
	switch step {
	case next.Review:
		return g.Review(ctx, k.leads[0], p.at,
			casefile.Review{ProposalID: r.Terms.ProposalID, Grounds: r.Grounds, Role: r.ReviewRoles[0], Pass: k.rand.IntN(5) > 0, Note: privateWords})
	case next.Lift:
		return g.LiftBoundaries(ctx, k.carer, p.at, gate.RevisionAnswer{SHA256: r.CarriedRef, Accept: true, Procedure: byTelephone})
	case next.Refuse:
		return g.Review(ctx, k.carer, p.at, casefile.Review{Role: "care", Note: privateWords})
	case next.ResolveHold:
		if i := slices.IndexFunc(p.ofStaff.Holds, func(h *casefile.Hold) bool { return slices.Contains(r.HeldBy, h.ID) }); i >= 0 {
			return k.closeHold(p.ofStaff.Holds[i])
		}
		return g.Reassess(ctx, k.carer, p.id)
	case next.Start:
		return k.start(p)
	case next.Settle:
		key := r.Terms.ProposalID
		return g.Settle(ctx, k.carer, p.at, casefile.Settlement{Done: r.ByHand || k.done(key), Receipt: "receipt-" + key, Evidence: privateWords})
	case next.TryAgain:
		return g.CorrectRequest(ctx, k.carer, p.at, sameAsk(p))
	case next.MendPolicy:
		return g.SetPolicy(ctx, k.wholePolicy, "an administrator")
	case next.FollowUp:
		return g.MarkHandled(ctx, k.carer, p.at, privateWords)
	}
	return errNoSuchStep
}

// start is a last check, so it may say no. It must then have changed what comes next.
func (k *walker) start(p position) error {
	err := k.Gate.StartByHand(k.T.Context(), k.carer, p.at)
	if refuse.KindOf(err) != refuse.Conflict {
		return err
	}
	now, readErr := k.Gate.StaffCase(k.T.Context(), k.carer, p.id)
	if readErr == nil && slices.ContainsFunc(now.Details, func(r view.StaffRequest) bool { return r.ID == p.at.RequestID && r.CanStart }) {
		return err
	}
	return readErr
}

func (k *walker) closeHold(h *casefile.Hold) error {
	return k.Gate.CloseHold(k.T.Context(), k.leads[0], h.CaseID, h.ID, privateWords)
}
