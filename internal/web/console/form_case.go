package console

import (
	"net/url"
	"strings"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

func (c *caseBuilder) reassessForm() *form {
	return c.add(form{
		looksOnly: true, ID: "reassess", Title: "Assess again", Button: "Assess again", done: "Each open request has been assessed again.",
		Intro:  "Decides each open request afresh, on the latest facts and policy.",
		submit: func(url.Values) error { return c.gate.Reassess(c.ctx, c.caller, c.view.ID) },
	})
}

// fallback is what the customer asked for if things cannot be settled, in their order (§6.2).
func (c *caseBuilder) fallback() []string {
	if doc := c.view.Consumer; doc != nil && doc.Fallback != nil {
		return doc.Fallback.Actions
	}
	return nil
}

func (c *caseBuilder) noteForm() *form {
	finding := field{Kind: selectKind, Name: "finding", Label: "Finding", Hint: "Findings are counted in the measures.", Options: []option{
		{string(casefile.NeedlessRefusal), "A refusal was needless"},
		{string(casefile.UnpermittedAction), "An action was not permitted by the customer"},
		{string(casefile.PoorHandover), "The handover lacked what I needed"},
	}}
	f := form{
		ID: "note", Title: "Add a note or a finding", Button: "Add the note", done: "The note is on the timeline.",
		Fields: []field{note("Note", ""), finding.optional()},
		submit: func(in url.Values) error {
			return c.gate.AddNote(c.ctx, c.caller, c.view.ID, casefile.Finding(in.Get("finding")), in.Get("note"))
		},
	}
	if c.erased() {
		f.Title, f.Button, f.Fields = "Record a finding", "Count the finding", []field{finding}
		f.Intro, f.done = "This case’s details have been erased, so no note is kept.", "The finding is counted. No note is kept."
	}
	return c.add(f)
}

// closeForm names whatever has been agreed and not done, which closing would end.
func (c *caseBuilder) closeForm() *form {
	owed := sworn("Approved, and not carried out. Closing ends it: tick each one to go on")
	for _, r := range c.view.Details {
		if r.Live && (r.ApprovedBy != nil || r.Standing && r.Accepted) || r.Need == casefile.NeedFollowUp && r.Status == casefile.NotStarted {
			what := strings.TrimSuffix(r.Title+" for "+r.ResourceRef, " for "+sh.NoResource)
			owed.Options = append(owed.Options, option{r.ID, strings.TrimSuffix(what+": "+pays(r.RequestSummary), ": ") + ". It will not happen."})
		}
	}
	f := form{
		ID: "close", State: c.view.State, Title: "Close the case", Button: "Close this case", Danger: true, done: "The case is closed.",
		Intro: "Closing ends any open request and erases what the retention terms require. It closes no hold.",
		Kept:  view.RetentionTerms(c.policy, lang.English),
		submit: func(in url.Values) error {
			for _, o := range owed.Options {
				if !swore(in, o.Value) {
					return refuse.Invalid.Because("The case was not closed: something in it is approved, and has not been carried out.")
				}
			}
			return errorOf(c.gate.Close(c.ctx, c.caller, c.view.ID))
		},
	}
	if len(owed.Options) > 0 {
		f.Fields = []field{owed}
	}
	return c.add(f)
}
