package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/policy"
)

// control is the tenant's own state.
type control struct {
	lasting
	Paused  bool   `json:"paused,omitzero"`
	Why     string `json:"why,omitzero"`
	Policy  string `json:"policy,omitzero"`  // digest of the version last loaded
	Restore string `json:"restore,omitzero"` // changes with each restore, voiding what was given before it
}

func (w *work) control() (*control, error) {
	return loadRecord[control](w, kindControl, store.ControlID)
}

// PolicyVersion is a policy and declaration template as they were once in force.
type PolicyVersion struct {
	lasting
	SHA256      string    `json:"sha256"`
	Ref         string    `json:"ref"`
	Source      string    `json:"source"`
	Declaration string    `json:"declaration"`
	FirstLoaded time.Time `json:"first_loaded"`
	By          string    `json:"by"`
}

// SetPolicy puts a policy in force, keeps it, and logs who changed it. After an error the old one stays in force.
func (g *Gate) SetPolicy(ctx context.Context, p *policy.Policy, by string) error {
	for _, actionType := range slices.Sorted(maps.Keys(p.Actions)) {
		if action := p.Actions[actionType]; action.Executor != "" && action.Executor != ByHand && !g.connected(action) {
			return fmt.Errorf("action %q names the executor %q, which is not a configured connector; configure it, or write %q",
				actionType, action.Executor, ByHand)
		}
	}
	w, err := g.commit(ctx, asSystem, "", func(w *work) error {
		c, err := w.control()
		if err != nil || c.Policy == p.SHA256 {
			return err
		}
		version, err := loadRecord[PolicyVersion](w, kindPolicy, p.SHA256)
		if err != nil {
			return err
		}
		if version.SHA256 == "" {
			*version = PolicyVersion{SHA256: p.SHA256, Ref: p.Ref, Source: string(p.Source),
				Declaration: string(p.Company.Bytes()), FirstLoaded: w.now, By: by}
			w.changed(version)
		}
		w.actor.Name = by
		w.logTo(tenantStream, time.Time{}, evPolicy, entry{text: "Put policy " + p.Ref + " in force.", data: struct {
			SHA256   string `json:"sha256"`
			Previous string `json:"previous,omitzero"`
		}{p.SHA256, c.Policy}})
		c.Policy, w.change.WakeAll = p.SHA256, true
		w.changed(c)
		return nil
	})
	if err != nil {
		return fmt.Errorf("record the policy: %w", err)
	}
	g.policy.Store(p)
	g.announce(&w.change)
	return nil
}

// SetPaused stops or resumes all execution for the tenant, on every replica. Any member of staff who works
// cases can stop it; only an administrator resumes.
func (g *Gate) SetPaused(ctx context.Context, caller Caller, paused bool, why string) error {
	role := RoleAdmin
	if paused && caller.staff != nil && !caller.staff.Has(RoleAdmin) {
		role = RoleCare
	}
	return g.administer(ctx, caller, role, func(w *work) error {
		if err := checkText("The reason", why); err != nil {
			return err
		}
		c, err := w.control()
		if err == nil {
			w.setPaused(c, paused, why)
		}
		return err
	})
}

func (w *work) setPaused(c *control, paused bool, why string) {
	c.Paused, c.Why, w.change.WakeAll = paused, why, true
	w.changed(c)
	text := "Resumed execution."
	if paused {
		text = "Paused execution."
	}
	w.logTo(tenantStream, time.Time{}, evControl, entry{text: text, quote: why})
}

// Operations is the state of the tenant as a whole, for staff.
type Operations struct {
	Paused   bool
	Why      string
	Policy   string // digest of the version in force here
	Policies []*PolicyVersion
	Failures []*Failure
	Log      []TimelineEntry // changes of policy, staff and control
}

// Operations returns the tenant's switches, policy versions, failed deliveries and change log.
func (g *Gate) Operations(ctx context.Context, caller Caller) (o Operations, err error) {
	w, err := g.asStaff(ctx, caller)
	if err != nil {
		return o, err
	}
	c, err := w.control()
	if err != nil {
		return o, err
	}
	o = Operations{Paused: c.Paused, Why: c.Why, Policy: w.policy.SHA256}
	if o.Policies, err = listRecords[PolicyVersion](ctx, g, kindPolicy, 1000); err != nil {
		return o, err
	}
	slices.SortFunc(o.Policies, func(a, b *PolicyVersion) int { return b.FirstLoaded.Compare(a.FirstLoaded) })
	if o.Failures, err = listRecords[Failure](ctx, g, kindFailure, 200); err != nil {
		return o, err
	}
	o.Log, err = w.timeline(tenantStream)
	return o, err
}

// Health is what an operator watches.
type Health struct {
	Paused bool
	Queued int64 // cases that wait for staff
}

// Health reads the tenant's gauges.
func (g *Gate) Health(ctx context.Context) (h Health, err error) {
	w, _ := g.begin(ctx, asSystem)
	c, err := w.control()
	if err != nil {
		return h, err
	}
	h.Paused = c.Paused
	h.Queued, err = g.store.CountQueue(ctx)
	return h, err
}
