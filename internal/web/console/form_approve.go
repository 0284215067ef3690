package console

import (
	"net/url"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/sh"
)

// procedureFields are the record that §8.3 asks of staff who obtain the account holder's own word.
func (c *caseBuilder) procedureFields(what string, askIfFree bool) []field {
	authority := field{Kind: textKind, Name: "authority", Label: "How you know who they are", Hint: "Such as a call back to the number on the account."}
	checks := sworn("Tick each one only if it is true",
		option{"agreed", "I read out " + what + " in full, and they clearly said yes"},
		option{"independent", "I had it from the person themselves, and not from an agent or a code that one supplied"})
	if c.stillOnTheLine() {
		authority = authority.with(c.view.LinkBasis).tucked()
		checks.Options[1].Label = "I had it from the person whom I identified in this call, and not from an agent or a code that one supplied"
	}
	if askIfFree {
		checks.Options = append(checks.Options, option{"freely", "I asked whether they are acting freely, and they said that they are"})
	}
	fields := []field{authority, checks}
	if c.view.AskRecording {
		fields = append(fields, field{Kind: radioKind, Name: "recording", Label: "Recording needs their consent", Options: []option{
			{string(approver.Consented), "They consented to being recorded"}, {string(approver.NotRecorded), "Nothing is being recorded"}}})
	}
	return append(fields, field{Kind: textKind, Name: "reference", Label: "Where this can be checked", Hint: "Such as the reference of the call recording."})
}

// callLength is how long after identifying a caller the same member of staff need not say again how they did.
const callLength = 30 * time.Minute

// stillOnTheLine reports whether the reader has just identified a person who is speaking for themselves.
// It is false once the case has had a hold, since staff can open a case just to place one, with nobody on the line.
func (c *caseBuilder) stillOnTheLine() bool {
	v := &c.view
	return v.LinkedBy != nil && *v.LinkedBy == c.staff.Actor() && v.OpenedBy == *v.LinkedBy && v.Known.AIStatus == sh.Human &&
		c.gate.Now().Sub(v.OpenedAt) < callLength && c.speakerFields() == nil && len(v.Holds) == 0
}

func readProcedure(in url.Values) approver.Procedure {
	return approver.Procedure{Authority: in.Get("authority"), Representative: in.Get("representative"), Reference: in.Get("reference"),
		TermsPresented: swore(in, "agreed"), Explicit: swore(in, "agreed"), Independent: swore(in, "independent"),
		Freely: swore(in, "freely"), Recording: approver.Recording(in.Get("recording"))}
}

// speakerFields asks who is approving, if the account has a representative.
func (c *caseBuilder) speakerFields() []field {
	options := []option{{"", "The account holder"}}
	for _, g := range c.view.Grants {
		if g.Active && g.Kind == casefile.GrantRepresentative {
			options = append(options, option{g.ID, "Their registered representative, " + g.Holder})
		}
	}
	if len(options) == 1 {
		return nil
	}
	return []field{{Kind: radioKind, Name: "representative", Label: "Who is approving", Options: options}}
}

func (c *caseBuilder) approveForm(r *view.StaffRequest) *form {
	f, what := form{
		ID: "approve-" + r.ID, State: r.State, Title: "Ask for approval", Button: "Record the approval", done: "The approval is recorded.",
		Intro:    "Speak to the account holder themselves, and read out all of these terms. An agent cannot approve for them.",
		Proposal: r, Unclear: r.Terms,
	}, "these terms"
	if c.view.Declaration.Status == "draft" { // approving confirms it
		f.Summary, what = c.view.Aloud.Summary, "the summary and these terms"
	}
	starts := r.ByHand && len(r.ReviewRoles) == 0
	if starts {
		f.Button, f.Plainly = "Record the approval and start", "Record the approval only"
	}
	f.Fields = slices.Concat([]field{hidden("shown", r.Shown)}, c.speakerFields(), c.procedureFields(what, r.AskIfFree))
	f.submit = func(in url.Values) error {
		consent := gate.Consent{Shown: in.Get("shown"), Respects: page.Respects(in), Procedure: readProcedure(in)}
		if err := c.gate.Approve(c.ctx, c.caller, c.ref(r), consent); err != nil || !starts || plainly(in) {
			return err
		}
		// The approval stands in any case, and the page says what still blocks it.
		c.notice = "The approval is recorded, and the action is reserved for you. Carry it out now."
		if c.gate.StartByHand(c.ctx, c.caller, c.ref(r)) != nil {
			c.notice = "The approval is recorded, but the action could not be started. Do not carry it out yet."
		}
		return nil
	}
	return c.add(f)
}
