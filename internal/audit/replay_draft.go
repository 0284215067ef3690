package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// TermChange is a term that the draft would offer otherwise. A null value means that there is no such term.
type TermChange struct {
	Term string   `json:"term"`
	Was  sh.Value `json:"was"`
	Now  sh.Value `json:"now"`
}

// underDraft decides the draft's own offer, supposing that whoever approved or reviewed the old one did so again.
func (r *Replayed) underDraft(ctx context.Context, s *store.Store, d StoredDecision, draft *policy.Policy, c *Change) error {
	r.CapsDiffer = r.CapsDiffer || !sameSet(d.Input.Policy.Caps, draft.Caps)
	if c.Lacks = factsLacking(d.Input, draft); len(c.Lacks) > 0 {
		return nil
	}
	c.Lacks = spendingLacking(d.Input, draft)
	in := rebound(d.Input, draft)
	if draft.Actions[in.Proposal.ActionType] != nil {
		source, err := offerSource(ctx, s, d)
		if err != nil {
			return err
		}
		if source == nil {
			r.TermsUnknown++
		} else {
			source.Policy = draft
			offered, err := assess.Offer(*source)
			if err != nil {
				c.Lacks = append(c.Lacks, "what it takes to make an offer: "+err.Error())
				return nil //nolint:nilerr // it is a finding about the draft
			}
			c.Terms = termChanges(in.Proposal, offered)
			in.Proposal.Terms, in.Proposal.Financial, in.Record = offered.Terms, offered.Financial, offered.Record
		}
	}
	c.Now = decide(in)
	return nil
}

// rebound returns the inputs as they would have been had the draft been in force all along. Evidence names the
// company's declaration and lasts as long as its proposal, so without this it would all look stale.
func rebound(in assess.Input, draft *policy.Policy) assess.Input {
	old, expiry := in.Policy.Company, in.Proposal.ExpiresAt
	in.Proposal.ExpiresAt = expiry.Add(draft.ApprovalPeriod - in.Policy.ApprovalPeriod)
	in.Policy, in.Context.Evidence = draft, slices.Clone(in.Context.Evidence)
	for i := range in.Context.Evidence {
		e := &in.Context.Evidence[i]
		if e.CompanySHA256 == old.SHA256() && e.Audience == old.PrincipalID {
			e.CompanySHA256, e.Audience = draft.Company.SHA256(), draft.Company.PrincipalID
		}
		if !e.Standing && e.ValidTo.Equal(expiry) {
			e.ValidTo = in.Proposal.ExpiresAt
		}
	}
	return in
}

// offerSource returns what a decision's proposal was made from, or nil unless that gives the same proposal again.
func offerSource(ctx context.Context, s *store.Store, d StoredDecision) (*assess.OfferInput, error) {
	in := d.Input
	if !hadAccess(in) {
		return nil, nil
	}
	asked, supplied, err := storedRequest(ctx, s, d)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	source := assess.OfferInput{Policy: in.Policy, Request: asked, Supplied: supplied, Facts: in.Context.Facts,
		History: in.Context.History, Now: in.Proposal.ExpiresAt.Add(-in.Policy.ApprovalPeriod)}
	if offered, err := assess.Offer(source); err == nil && len(termChanges(in.Proposal, offered)) == 0 {
		return &source, nil
	}
	return nil, nil
}

// hadAccess reports whether the account was one that may act on the resource.
func hadAccess(in assess.Input) bool {
	action := in.Policy.Actions[in.Proposal.ActionType]
	return action != nil && action.Admits(in.Context.Account, in.Context.Facts)
}

func termChanges(p sh.Proposal, offered assess.Offered) (changes []TermChange) {
	was, now := assess.TermsAndAmount(p.Terms, p.Financial), assess.TermsAndAmount(offered.Terms, offered.Financial)
	either := maps.Clone(was)
	maps.Copy(either, now)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if was[name] != now[name] {
			changes = append(changes, TermChange{name, was[name], now[name]})
		}
	}
	return changes
}

// factsLacking names the facts that the draft newly needs and that the back office did not give at the time.
func factsLacking(in assess.Input, draft *policy.Policy) (lacks []string) {
	actionType := in.Proposal.ActionType
	own, action := in.Policy.Actions[actionType], draft.Actions[actionType]
	if action == nil {
		return nil
	}
	if own == nil || !assess.MayUseData(in.Policy, in.Consumer, actionType) && assess.MayUseData(draft, in.Consumer, actionType) {
		return []string{"the facts, which were not fetched"}
	}
	var stored map[string]jsontext.Value
	if !hadAccess(in) || json.Unmarshal(in.Context.Facts.JSON(), &stored) != nil {
		return nil
	}
	for _, fact := range action.Facts {
		neededBefore := slices.ContainsFunc(own.Facts, func(f policy.Fact) bool { return f.Name == fact.Name && !f.Optional })
		if stored[fact.Name] == nil && !fact.Optional && !neededBefore {
			lacks = append(lacks, "the fact "+fact.Name)
		}
	}
	if err := action.CheckFacts(in.Context.Facts); err != nil && lacks == nil && own.CheckFacts(in.Context.Facts) == nil {
		lacks = append(lacks, "facts as it declares them: "+err.Error())
	}
	return lacks
}

// spendingLacking says so if the draft counts spending further back than was stored.
func spendingLacking(in assess.Input, draft *policy.Policy) []string {
	declarations := []*sh.Declaration{&in.Consumer.Declaration}
	for i := range in.Context.Carried {
		declarations = append(declarations, &in.Context.Carried[i])
	}
	stored := assess.Window(in.Policy, in.Proposal.ActionType, declarations...)
	needed := assess.Window(draft, in.Proposal.ActionType, declarations...)
	if needed <= stored || in.Proposal.Financial == nil || !hadAccess(in) {
		return nil
	}
	return []string{fmt.Sprintf("the account's spending over %d seconds, of which %d were stored",
		int64(needed.Seconds()), int64(stored.Seconds()))}
}
