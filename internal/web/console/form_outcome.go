package console

import (
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

func (c *caseBuilder) startForm(r *view.StaffRequest) *form {
	return c.add(form{
		ID: "start-" + r.ID, State: r.State, Title: "Start carrying it out", Button: "Start",
		Intro:  "Do nothing in the company’s systems yet. Start checks everything once more and reserves the action for you.",
		done:   "It is still allowed, and is reserved for you. Carry it out now, then record the receipt.",
		submit: func(url.Values) error { return c.gate.StartByHand(c.ctx, c.caller, c.ref(r)) },
	})
}

// startedBy returns whoever took a request to carry out.
func (c *caseBuilder) startedBy(r *view.StaffRequest) (by event.Actor) {
	for _, e := range c.view.Timeline {
		if e.Class == event.Outcome && e.RequestID == r.ID {
			by = e.By
		}
	}
	return by
}

func outcomeChoice() field {
	return choice("Outcome", option{"done", "It was carried out"}, option{"not_done", "It was not carried out"})
}

func receiptField() field {
	return field{Kind: textKind, Name: "receipt", Label: "Receipt", Hint: "The system’s own reference. For a cancellation, the order’s reference will do."}
}

// receiptIfDone is for a form that can also say that nothing was done.
func receiptIfDone() field {
	f := receiptField()
	f.Later, f.Hint = true, "Needed if it was carried out. "+f.Hint
	return f
}

func sharedReceiptField() field {
	return field{Kind: boxesKind, Name: "shared", Label: "A shared receipt", Options: []option{{"yes", "This one receipt really covers another action too"}}}.tucked()
}

func readSettlement(in url.Values) (casefile.Settlement, error) {
	done, err := either(in, "done", "not_done")
	return casefile.Settlement{Done: done, Receipt: in.Get("receipt"), Evidence: in.Get("note"), Answer: in.Get("answer"), Amount: in.Get("amount"),
		Shared: in.Has("shared")}, err
}

// settleForms returns the step that records an outcome and, if that takes only a receipt, the one for when there is none.
func (c *caseBuilder) settleForms(r *view.StaffRequest) (settle, undone *form) {
	record := func(in url.Values) error {
		said, err := readSettlement(in)
		if err != nil {
			return err
		}
		if !said.Done {
			c.notice = "It is recorded as not carried out, and stays in the queue until somebody has followed it up."
		}
		return c.gate.Settle(c.ctx, c.caller, c.ref(r), said)
	}
	f := form{
		ID: "settle-" + r.ID, State: r.State, Title: "Find out what happened", Button: "Record the outcome", done: "The outcome is recorded.",
		Intro:  "It may or may not have happened. Do not carry it out again: look in the system that it was sent to.",
		Fields: []field{outcomeChoice(), receiptIfDone(), note("What you checked", "")}, submit: record,
	}
	if r.ByHand {
		f.Intro = "It may or may not have happened. Do not carry it out again: ask whoever started it, or look in the company’s own systems."
	}
	if r.Status == casefile.Unknown && r.Detail != "" {
		f.Intro = "It may be only partly done, so do not simply carry it out again. Read what is said of the outcome, " +
			"check that in the system that it was sent to, and finish only what is missing."
	}
	if by := c.startedBy(r); r.Status == casefile.Sending && by.ID != c.staff.ID {
		f.Title = "Find out whether it was carried out"
		f.Intro = who(by) + " started this, and may have done it already. Do not carry it out yourself: ask them, or check."
	} else if r.Status == casefile.Sending {
		f.Title, f.Intro = "Carry it out and record the receipt", "Do it once, in the company’s own system, on exactly these terms."
		f.Fields, f.Button = []field{hidden("choice", "done"), receiptField()}, "Record the receipt"
		c.offerToClose(&f)
		undone = c.add(form{ID: "undone-" + r.ID, State: r.State, Title: "It could not be carried out", Button: "Record that it was not",
			Fields: []field{hidden("choice", "not_done"), note("What went wrong", "")}, submit: record})
	}
	if r.Action != nil && r.Action.Category == sh.ProtectedInformation {
		f.Fields = append(f.Fields, field{Kind: linesKind, Name: "answer", Label: "What the agent may be told", Optional: true,
			Hint: "Only from the data that the customer permitted."})
	}
	f.Fields = append(f.Fields, sharedReceiptField())
	return c.add(f), undone
}

// offerToClose lets the last step of a telephone call close its case too, if nothing else in it is open.
func (c *caseBuilder) offerToClose(f *form) {
	v, record := &c.view, f.submit
	open := values.Filter(v.Details, func(r view.StaffRequest) bool { return !isFinished(&r) })
	if v.OpenedBy.Party != event.StaffMember || len(open) > 1 || slices.ContainsFunc(v.Holds, (*casefile.Hold).Open) {
		return
	}
	f.State, f.Kept, f.Button, f.Plainly = v.State, view.RetentionTerms(c.policy, lang.English), f.Button+" and close the case", f.Button+" only"
	f.submit = func(in url.Values) error {
		if err := record(in); err != nil || plainly(in) {
			return err
		}
		if errorOf(c.gate.Close(c.ctx, c.caller, v.ID)) != nil {
			c.notice = "The receipt is recorded, but the case could not be closed."
			return nil //nolint:nilerr // the notice says so, and closing is the page's next step
		}
		c.then, c.notice = homePath, "Case "+ident.Reference(v.ID)+" is carried out and closed, with the receipt "+strings.TrimSpace(in.Get("receipt"))+"."
		return nil
	}
}

func (c *caseBuilder) handledForm(r *view.StaffRequest) *form {
	intro := "This was not carried out as agreed. Tell the customer, and agree what happens next."
	if r.Status == casefile.NotStarted {
		intro = "The customer agreed to this, and it is not going ahead. Tell them so, and agree what happens next."
	}
	if r.Restored && r.Status == casefile.Reversed {
		intro = "If you reversed this only to correct its amount, record it again under “Try again” or in a new case. " +
			"Otherwise tell the customer that it was not carried out, and agree what happens next."
	}
	switch r.Need {
	case casefile.NeedReferral:
		intro = "This was referred to a person. Explain why it cannot go ahead, and follow the customer’s fallback."
	case casefile.NeedUndoing:
		intro = "This was done twice: it was done again while it stood as not carried out. Check both receipts, and put it right with the customer."
	}
	f := form{
		ID: "handled-" + r.ID, State: r.State, Fallback: c.fallback(), Title: "Follow up with the customer", Button: "Mark as dealt with",
		Intro:  intro + " Marking it takes it off the queue, and changes no decision.",
		Fields: []field{note("What you did", "")}, done: "It is marked as dealt with.",
	}
	owed := r.Need == casefile.NeedFollowUp && (r.Status == casefile.Failed || r.Status == casefile.Reversed) && r.FollowedBy == ""
	if owed {
		f.Intro, f.Button = intro+" It stays in the queue for as long as they are owed it.", "Record this"
		if c.view.Closed {
			f.Intro += " This case is closed, so to carry it out, take a new call for the same account."
		}
		f.Fields = append([]field{choice("Is the customer still owed this?",
			option{"owed", "Yes: keep it in the queue"}, option{"settled", "No: it was put right another way, or they no longer want it"})}, f.Fields...)
	}
	f.submit = func(in url.Values) error {
		if owed {
			if still, err := either(in, "owed", "settled"); err != nil {
				return err
			} else if still {
				c.notice = "It stays in the queue."
				return c.noteUnlessErased(in.Get("note"))
			}
		}
		return c.gate.MarkHandled(c.ctx, c.caller, c.ref(r), in.Get("note"))
	}
	return c.add(f)
}

func (c *caseBuilder) noteUnlessErased(note string) error {
	if c.erased() {
		c.notice += " No note is kept, since this case’s details have been erased."
		return nil
	}
	return c.gate.AddNote(c.ctx, c.caller, c.view.ID, "", note)
}
