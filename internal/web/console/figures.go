package console

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// figureRow is one thing that a decision was made on.
type figureRow struct{ Label, Text string }

// figures sets what was asked and offered beside the facts, so that staff can see why and say what would do.
func (c *caseBuilder) figures(r *view.StaffRequest) (rows []figureRow) {
	if asked := r.Asked.Financial; asked != nil {
		rows = append(rows, figureRow{"Asked for", asked.String()})
	} else if bare := r.Asked.Bare; bare != nil {
		rows = append(rows, figureRow{"Asked for", bare.String() + ", in its own currency"})
	}
	if r.Terms != nil && r.Financial != nil {
		rows = append(rows, figureRow{"On these terms", pays(r.RequestSummary)})
	}
	if r.Action == nil {
		return rows
	}
	facts, currency := c.factsOf(r), usualCurrency(c.policy, r.Action)
	if r.Financial != nil {
		currency = r.Financial.Currency
	}
	currency = cmp.Or(r.Currency, currency)
	for _, fact := range r.Action.Facts {
		var value sh.Value
		if json.Unmarshal(facts[fact.Name], &value) != nil || value.IsNull() {
			continue // a list, or missing
		}
		text := lang.Words(value.String())
		if minor, ok := value.Int(); ok && policy.IsMoney(fact.Name) && currency != "" {
			text = page.Money(minor, currency)
		}
		rows = append(rows, figureRow{titled(fact.Name) + ", in our records", text})
	}
	return rows
}

// factsOf returns the facts that staff attested for a request, or else those of its latest assessment.
func (c *caseBuilder) factsOf(r *view.StaffRequest) (facts map[string]jsontext.Value) {
	data := r.Attested
	for _, e := range slices.Backward(c.view.Timeline) {
		if data == nil && e.Name == "assessed" && e.RequestID == r.ID {
			var b casefile.Bundle
			if json.Unmarshal(e.Data, &b) != nil {
				return nil
			}
			data = cmp.Or(b.Context.Facts, casefile.NoFacts).JSON()
		}
	}
	_ = json.Unmarshal(data, &facts) // with none, no figure is shown
	return facts
}

// mismatch says why a linked case has no access to a request's resource, or nothing if that is not what blocks it.
func (c *caseBuilder) mismatch(r *view.StaffRequest) string {
	if r.Action == nil || c.view.Account == "" || c.view.LinkGrant != "" || !has(r, assess.CodeAccessRequired) || has(r, assess.CodeDataPermissionMissing, assess.CodeDeclarationRequired) {
		return ""
	}
	if foundNothing(r) {
		return "Staff found nothing with this reference. Check it with the customer."
	}
	var owner string
	if r.Attested != nil && json.Unmarshal(c.factsOf(r)["owner"], &owner) == nil {
		return "The facts say that it belongs to “" + owner + "”, but this case is linked to “" + c.view.Account + "”. " +
			"The account, the reference or the facts are wrong, or it is not the caller’s."
	}
	return "Our records do not show it under the account “" + c.view.Account + "”, capitals included. " +
		"The account or the reference is wrong, or it is not the caller’s."
}
