package console

import (
	"net/url"

	"github.com/handfast/handfast/internal/board"
	"github.com/handfast/handfast/internal/outbox"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
)

type operationsPage struct {
	board.Operations
	Switches []*form
	Recovery *recoveryCard
	Failed   []failureRow
}

type failureRow struct {
	*outbox.Failure
	Retry *form
}

func (v *visit) operationsScreen() (screen, error) {
	ops, err := v.gate.Operations(v.ctx, v.caller)
	if err != nil {
		return screen{}, err
	}
	p := operationsPage{Operations: ops, Switches: v.switchForms(ops)}
	if ops.Recovering {
		if p.Recovery, err = v.recoveryCard(ops.State); err != nil {
			return screen{}, err
		}
	}
	for _, failure := range ops.Failures {
		p.Failed = append(p.Failed, failureRow{failure, v.add(form{
			ID: "retry-" + failure.ID, Button: "Try again", Blocked: v.without(staff.Admin), done: "It will be tried again.",
			submit: func(url.Values) error { return v.gate.RetryFailure(v.ctx, v.caller, failure.ID) },
		})})
	}
	return screen{"operations", "Operations", p}, nil
}

// switchForms has a form for each direction, so that a second press of Pause cannot resume. Pause is always there:
// a second reason must not be lost because a colleague had a first.
func (v *visit) switchForms(ops board.Operations) []*form {
	complete := func(f form, paused bool) *form {
		f.Fields = []field{note("The reason", "")}
		f.submit = func(in url.Values) error {
			// A form that is sent twice usually gets its first answer again. That would be wrong here if somebody has moved the
			// switch in between: a second Pause must pause again, and a second Resume must not claim to have worked.
			if paused || in.Get(page.StateField) != ops.State {
				page.Afresh(v.r)
			}
			return v.gate.SetPaused(v.ctx, v.caller, paused, in.Get("note"))
		}
		return v.add(f)
	}
	pause := form{ID: "pause", Title: "Pause all execution", Button: "Pause", Danger: true, done: "Execution is paused.", looksOnly: true,
		Intro: "Nothing more is sent or started, on any server. Cases and approvals carry on. Only an administrator can resume."}
	if !ops.Paused {
		return []*form{complete(pause, true)}
	}
	pause.Title, pause.Button, pause.Intro = "Add another reason to stay paused", "Add the reason", "Whoever resumes will have to see it first."
	resume := form{ID: "resume", State: ops.State, Title: "Resume execution", Button: "Resume", done: "Execution has resumed.", Open: true,
		Intro: "Whatever is still approved and allowed goes ahead.", Blocked: v.without(staff.Admin)}
	if ops.Recovering {
		resume.Intro += " First place again the holds that the restore lost, and disable again any staff who were removed: see below."
	}
	return []*form{complete(resume, false), complete(pause, true)}
}
