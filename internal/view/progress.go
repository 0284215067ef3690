package view

import (
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/say"
)

// Progress is where a request stands, and its part of that state's row for the person or for staff.
type Progress struct {
	State next.State
	Step  next.Step
	Word  say.Message // for a list
	Tone  string
	Title say.Message // for the request's own page
	Text  string      // in the reader's language. Staff have one only if they must wait.
}

func (s Reader) progressOf(row next.ForPerson) Progress {
	return Progress{Step: row.Step, Word: row.Badge.Word, Tone: row.Badge.Tone, Title: row.Title, Text: s.Language.Say(row.Text, s.caseArgs()...)}
}

// progress is for the person.
func (s Reader) progress(r *casefile.Request) Progress {
	return s.progressIn(r, s.situationOf(r, event.Person).state())
}

func (s Reader) progressIn(r *casefile.Request, state next.State) Progress {
	p := s.progressOf(next.Of(state).Person)
	if p.State = state; p.Step == next.Approve {
		p.Text = say.Paragraph(s.approvalLost(r), p.Text)
	}
	return p
}

// awaitsStaff reports whether the person has an outcome to wait for from staff. They have none if all that is left is
// for staff to tell them of a refusal.
func (s Reader) awaitsStaff() bool {
	c := s.Case
	if c.QueuedAt.IsZero() {
		return false
	}
	needs, _ := s.Needs()
	return !slices.Equal(needs, []casefile.Need{casefile.NeedFollowUp}) ||
		slices.ContainsFunc(c.Requests, func(r *casefile.Request) bool { return s.NeedOf(r) != "" && r.Ended != casefile.Refused })
}

// caseProgress is for the person, in a case that has no request to show.
func (s Reader) caseProgress() Progress {
	row := next.CaseEmpty
	if s.awaitsStaff() {
		row = next.CaseWithStaff
	} else if s.Case.Closure != nil {
		row = next.CaseOver
	}
	return s.progressOf(row.Person)
}

// staffProgress is for staff. Whatever has become of a request, they follow it up while it calls for their attention.
func (s Reader) staffProgress(r *casefile.Request) Progress {
	state := s.situationOf(r, event.StaffMember).state()
	row := next.Of(state).Staff
	if r.Attention != "" && (!row.Step.Acts() || row.Step == next.Offer) {
		row.Step = next.FollowUp
	}
	return Progress{State: state, Step: row.Step, Text: string(row.Why)}
}
