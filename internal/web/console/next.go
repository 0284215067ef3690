package console

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/view"
)

// nextFor gives the form for the step that the request's state calls for. The gate decides what each form may do.
func (c *caseBuilder) nextFor(r *view.StaffRequest, f requestForms) *form {
	shared := c.forms // those of the case and its holds; nil where one does not apply
	step := r.Progress.Step
	switch step {
	case next.Wait:
		return &form{ID: "wait-" + r.ID, Title: "Wait", Blocked: r.Progress.Text}
	case next.MendPolicy:
		return &form{ID: "wait-" + r.ID, Title: "Ask an administrator", Blocked: r.Progress.Text}
	case next.ResolveHold:
		return c.towardsResolving(r)
	case next.Decide:
		return c.afterLinking(shared["revision"])
	case next.Answer:
		return shared["intake"]
	case next.Identify:
		return shared["link"]
	case next.Correct:
		// Staff identified the account, whereas an agent's reference is only what it heard.
		if c.mismatch(r) != "" && !c.view.HasAgent && !foundNothing(r) {
			return cmp.Or(shared["correct-account"], f.correct)
		}
		return f.correct
	case next.Offer, next.Attest:
		return c.towardsTerms(r, f)
	case next.Review:
		return towardsReview(f)
	}
	return map[next.Step]*form{
		next.Renew: f.offer, next.Reassess: shared["reassess"], next.Approve: f.approve, next.Refuse: f.refuse, next.Lift: f.lift, next.Withdraw: f.decline,
		next.Start: f.start, next.Settle: f.settle, next.TryAgain: f.correct, next.FollowUp: f.handled,
	}[step]
}

func (c *caseBuilder) towardsResolving(r *view.StaffRequest) *form {
	switch {
	case len(r.HeldBy) == 0: // it has just been closed in another case
		return c.forms["reassess"]
	case c.forms["link"] != nil && slices.ContainsFunc(c.view.Holds, needsAccount):
		return c.forms["link"]
	}
	return c.forms[c.mostSerious(r.HeldBy)]
}

// towardsTerms gives the form for the facts or the terms. A denied request has none once a later request has been made.
func (c *caseBuilder) towardsTerms(r *view.StaffRequest, f requestForms) *form {
	switch {
	case isDenied(r) && r.ID != c.view.Details[len(c.view.Details)-1].ID:
		return nil
	case r.Progress.Step == next.Attest:
		return f.attest
	}
	return cmp.Or(f.offer, f.correct)
}

// towardsReview prefers a review that the reader can do, then asking the customer, and last a review that needs a colleague.
func towardsReview(f requestForms) *form {
	var theirs, others *form
	for _, review := range f.reviews {
		if others = review; review.Blocked == "" {
			theirs = review
		}
	}
	return cmp.Or(theirs, f.approve, others)
}

func (c *caseBuilder) afterLinking(f *form) *form {
	if c.view.Account == "" {
		return c.forms["link"]
	}
	return f
}

// mostSerious picks a concern before a restriction, and either before a request for a person.
func (c *caseBuilder) mostSerious(holdIDs []string) string {
	for _, holdType := range []casefile.HoldType{casefile.HoldConcern, casefile.HoldRestriction} {
		for _, h := range c.view.Holds {
			if h.Type == holdType && slices.Contains(holdIDs, h.ID) {
				return h.ID
			}
		}
	}
	return holdIDs[0]
}

// nextForCase is the step when no request has one. If that is a hold's, it opens the hold's form and returns nil.
func (c *caseBuilder) nextForCase() (next *form) {
	v := &c.view
	open := slices.IndexFunc(v.Holds, func(h *casefile.Hold) bool { return h.Open() && h.CaseID == v.ID })
	switch {
	case slices.ContainsFunc(v.Holds, needsAccount) && c.forms["link"] != nil:
		next = c.forms["link"]
	case c.guided:
	case open >= 0:
		c.forms[v.Holds[open].ID].Open, c.guided = true, true
	case v.Closed:
	case v.Declaration.Pending != nil:
		next = c.afterLinking(c.forms["revision"])
	case len(v.Details) > 0:
		next = c.forms["close"]
	}
	if next == nil || c.placed[next] {
		return nil
	}
	c.placed[next], c.guided = true, true
	return next
}

// needsAccount reports whether a hold protects nobody outside its own case until the account is identified.
func needsAccount(h *casefile.Hold) bool {
	return h.Open() && h.Type != casefile.HoldHandover && len(h.Accounts) == 0
}
