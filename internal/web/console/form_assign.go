package console

import (
	"net/url"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
)

// assignForms say who has the case. Each sends who had it when the page was shown, so two people cannot both take it.
func (c *caseBuilder) assignForms() (button, pass *form, err error) {
	v := &c.view
	if v.QueuedAt.IsZero() {
		return nil, nil, nil
	}
	from := hidden("from", v.Assignee)
	assign := func(in url.Values, to string) error {
		return c.gate.Assign(c.ctx, c.caller, v.ID, in.Get("from"), to, in.Get("note"))
	}
	take := form{ID: "take", Button: "Take this case", done: "The case is with you.", Fields: []field{from},
		submit: func(in url.Values) error { return assign(in, c.staff.ID) }}
	if v.Assignee == c.staff.ID {
		take = form{ID: "release", Button: "Release this case", done: "The case is with nobody.", Fields: []field{from},
			submit: func(in url.Values) error { return assign(in, "") }}
	}
	members, err := c.gate.Staff().List(c.ctx, c.staff)
	to := field{Kind: selectKind, Name: "to", Label: "Colleague"}
	for _, m := range members {
		if m.Disabled || !m.Has(staff.Care) || m.ID == v.Assignee || m.ID == c.staff.ID {
			continue
		}
		if v.Role != staff.Care && m.Has(v.Role) {
			m.Name += " (" + v.Role + ")"
		}
		to.Options = append(to.Options, option{m.ID, m.Name})
	}
	if len(to.Options) > 0 {
		pass = c.add(form{ID: "pass", Title: "Pass it to a colleague", Button: "Pass it on", done: "The case is with them.",
			Fields: []field{from, to, note("What they need to know", "").optional()},
			submit: func(in url.Values) error {
				if in.Get("to") == "" {
					return refuse.Invalid.Because("Choose a colleague.")
				}
				return assign(in, in.Get("to"))
			}})
	}
	return c.add(take), pass, err
}
