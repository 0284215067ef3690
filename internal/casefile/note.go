package casefile

import (
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
)

// MarkHandled takes a referral or a failed action off the queue. It changes no decision.
func (s *Step) MarkHandled(r *Request, done string) error {
	if err := refuse.UnlessText("What was done", done); err != nil {
		return err
	}
	r.Attention = ""
	s.log(event.Handled, entry{request: r.ID, text: "Dealt with this.", quote: done})
	return nil
}

// AddNote adds a note to the timeline, with a finding or with none. In a case that has been erased, only a finding counts.
func (s *Step) AddNote(finding Finding, said string) error {
	text := "Added a note."
	switch finding {
	case "":
	case NeedlessRefusal, UnpermittedAction, PoorHandover:
		text = "Recorded a finding: " + string(finding) + "."
		s.tally(event.TallyFindings+string(finding), 1)
	default:
		return refuse.Invalid.Because("That is not a finding.")
	}
	if s.Case.Erased() && finding == "" {
		return refuse.Conflict.Because("This case's details have been erased, so a note would not be kept.")
	}
	if err := refuse.UnlessText("The note", said); err != nil && !s.Case.Erased() {
		return err
	}
	s.log(event.Noted, entry{text: text, quote: said})
	return nil
}

// Finding is a judgement by staff that feeds the measures.
type Finding string

// The findings.
const (
	NeedlessRefusal   Finding = "needless_refusal"
	UnpermittedAction Finding = "unpermitted_action"
	PoorHandover      Finding = "poor_handover"
)
