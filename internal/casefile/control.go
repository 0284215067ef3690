package casefile

import (
	"fmt"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/policy"
)

// Control is the tenant's own state.
type Control struct {
	Paused     bool      `json:"paused,omitzero"`
	Why        string    `json:"why,omitzero"`
	Pauses     int       `json:"pauses,omitzero"`  // how many there have been
	Policy     string    `json:"policy,omitzero"`  // digest of the version in force
	Restore    string    `json:"restore,omitzero"` // changes with each restore, voiding what was given before it
	RestoredAt time.Time `json:"restored_at,omitzero"`
	// Recovering lasts from a restore until staff say that all which was done after the backup has been recorded.
	Recovering  bool      `json:"recovering,omitzero"`
	RecoveredAt time.Time `json:"recovered_at,omitzero"`
}

// Tidy implements Record.
func (*Control) Tidy(time.Time) (time.Time, bool) { return time.Time{}, true }

func (s *Step) changeControl(kind event.Kind, e entry) *Control {
	c := s.Records.Control()
	s.Save(c)
	s.logTo(event.TenantStream, time.Time{}, kind, e)
	return c
}

const earlierReasons = " Before that: "

func (c *Control) pausedFor(why string) bool {
	return c.Paused && (c.Why == why || strings.HasPrefix(c.Why, why+earlierReasons))
}

// SetPaused stops or resumes all execution. A pause touches no case, since every action reads it before it starts.
func (s *Step) SetPaused(paused bool, why string) {
	if !paused || !s.Records.Control().pausedFor(why) {
		s.setPaused(paused, why)
	}
}

func (s *Step) setPaused(paused bool, why string) {
	text := "Resumed execution."
	if paused {
		text = "Paused execution."
	}
	c := s.changeControl(event.Control, entry{text: text, quote: why})
	if paused {
		c.Pauses++
	}
	if paused && c.pausedFor(why) {
		why = c.Why
	} else if paused && c.Paused { // whoever resumes must see every reason
		why = fmt.Sprintf("%.4000s", why+earlierReasons+c.Why)
	}
	c.Paused, c.Why, s.Effects.WakeAgreed = paused, why, !paused
}

// PutInForce makes a policy the one that every replica must decide by.
func (s *Step) PutInForce(p *policy.Policy) {
	c := s.changeControl(event.Policy, entry{text: "Put policy " + p.Ref + " in force.", data: struct {
		SHA256   string `json:"sha256"`
		Previous string `json:"previous,omitzero"`
	}{p.SHA256, s.Records.Control().Policy}})
	c.Policy = p.SHA256
}

// SupposeInForce takes the step's own policy to be the one in force, for a trial that commits nothing.
func (s *Step) SupposeInForce() { s.Records.Control().Policy = s.Policy.SHA256 }

// Restored follows loading a backup. A backup knows nothing of what was approved, revoked or carried out after it,
// so this voids every approval and grant, and pauses execution until staff resume it.
func (s *Step) Restored() {
	c := s.Records.Control()
	c.Restore, c.RestoredAt, c.Recovering, s.Effects.WakeAll = s.NewID("rest"), s.Now, true, true
	s.setPaused(true, "Restored from a backup. Before you resume, place again the holds that it lacks, and disable again any staff who were removed.")
}

// Recovery is staff's word on each kind of thing that a backup cannot know, since it happened afterwards.
type Recovery struct {
	Actions  bool   // the ledger has all that was carried out
	Holds    bool   // concerns and restrictions are placed again
	Refusals bool   // so are declines, refusals, boundaries and disownings
	Staff    bool   // whoever was disabled, or lost a role or a password, has again
	Checked  string // where they looked
}

// EndRecovery lets later requests go ahead with no review for the restore. Earlier ones keep theirs, so that one press pays nothing.
func (s *Step) EndRecovery(said Recovery) error {
	if !said.Actions || !said.Holds || !said.Refusals || !said.Staff {
		return refuse.Invalid.Because("Nothing was changed. Actions, holds, declines and staff must all be dealt with first.")
	}
	if err := refuse.UnlessText("What you checked", said.Checked); err != nil {
		return err
	}
	if s.Records.Control().Recovering {
		c := s.changeControl(event.Control, entry{quote: said.Checked,
			text: "Said that all which the restore lost has been recorded: actions, holds, declines and changes to staff."})
		c.Recovering, c.RecoveredAt = false, s.Now
	}
	return nil
}

// PredatesRestore reports whether the case came back from a backup, and so may have gone further than it shows.
func (s *Reader) PredatesRestore() bool { return s.Case.Restore != s.Records.Control().Restore }

// SoonAfterRestore reports whether staff could, at that time, record in a new case an action that a restore lost.
func (c *Control) SoonAfterRestore(at time.Time) bool {
	const window = 30 * 24 * time.Hour
	return c.Restore != "" && !at.Before(c.RestoredAt) && (c.Recovering || at.Before(c.RecoveredAt) || at.Sub(c.RestoredAt) < window)
}
