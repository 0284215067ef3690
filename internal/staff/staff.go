// Package staff keeps the accounts of a company's staff: their roles, invitations, passwords and sessions.
package staff

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
)

// The roles that Handfast defines. The policy names the rest. Staff with no role can only read.
const (
	Admin = "admin"           // manages staff, grants and the pause switch
	Care  = casefile.AnyCarer // works cases
)

// ErrNotStaff refuses anybody who has not signed in as a member of staff.
var ErrNotStaff = refuse.Unauthorised.Because("Sign in as a member of staff.")

// Member is a member of staff. A directory accepts only those that its own look-ups returned.
type Member struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Roles    []string `json:"roles,omitzero"`
	Disabled bool     `json:"disabled,omitzero"`
	External bool     `json:"external,omitzero"` // signs in at the company's provider
	Invited  bool     `json:"invited,omitzero"`  // has an invitation that is not yet used
	// Session goes in the session's cookie. It changes when all of this member's sessions must end.
	Session string `json:"session,omitzero"`
	// Revision counts administrators' changes to their access, so that a second disabling is not taken for the first.
	Revision int `json:"revision,omitzero"`

	from *Directory
}

// Has reports whether the member holds a role.
func (m Member) Has(role string) bool { return slices.Contains(m.Roles, role) }

// Need refuses a member who does not hold a role.
func (m Member) Need(role string) error {
	if !m.Has(role) {
		return refuse.Forbidden.Because("This needs the role %q, which you do not hold.", role)
	}
	return nil
}

// Actor is the member as the log names them.
func (m Member) Actor() event.Actor {
	return event.Actor{Party: event.StaffMember, ID: m.ID, Name: m.Name}
}

// Access is a fingerprint of what the member may do, for Update and Reset.
func (m Member) Access() string { return ident.Fingerprint(m.Roles, m.Disabled, m.Revision) }

const recordKind = "staff"

type record struct {
	txn.Lasting
	Member
	Password    string    `json:"password,omitzero"` // bcrypt
	Invitation  string    `json:"invitation,omitzero"`
	InviteUntil time.Time `json:"invite_until,omitzero"`
	Failures    int       `json:"failures,omitzero"`
	LockedUntil time.Time `json:"locked_until,omitzero"`
}

// Directory is one tenant's staff.
type Directory struct {
	Runner    *txn.Runner
	Policy    func() *policy.Policy       // the one in force, which names roles
	Ration    func(context.Context) error // asked before each password is tried
	Simulated bool                        // it accepts the demo's sign-in
	// AccessChanged is called after a member may have lost a role or been disabled.
	AccessChanged func(context.Context)
}

// Roles lists every role that staff can hold.
func (d *Directory) Roles() []string {
	roles := []string{Admin, Care}
	for _, role := range d.Policy().Roles() {
		roles = values.AddOnce(roles, role)
	}
	return roles
}

func (d *Directory) checkRoles(roles []string) error {
	if known := d.Roles(); !values.ContainsAll(known, roles) {
		return refuse.Invalid.Because("A role must be one of: %s.", strings.Join(known, ", "))
	}
	if idle := values.Without(roles, []string{Admin}); len(idle) > 0 && !slices.Contains(roles, Care) {
		return refuse.Invalid.Because("The role %q can do nothing without %q. Nothing was saved: give both, or neither.", idle[0], Care)
	}
	return nil
}

// Check refuses a member whom this directory did not look up.
func (d *Directory) Check(m Member) error {
	if m.from != d {
		return ErrNotStaff
	}
	return nil
}

// vouchFor returns a record's member in the form that Check accepts.
func (d *Directory) vouchFor(r *record) Member {
	m := r.Member
	m.from = d
	return m
}

func (d *Directory) change(ctx context.Context, attempt func(*txn.Tx) error) error {
	return d.Runner.Run(ctx, txn.Queue{}, attempt)
}

func load(tx *txn.Tx, id string) *record {
	if !refuse.IsName(id) {
		return &record{}
	}
	return txn.Load[record](tx, recordKind, id)
}

// Find returns a member who can sign in, as part of another change.
func Find(tx *txn.Tx, id string) (Member, error) {
	if r := load(tx, id); r.ID != "" && !r.Disabled {
		return Member{ID: r.ID, Name: r.Name, Roles: r.Roles}, nil
	}
	return Member{}, refuse.Invalid.Because("There is no such member of staff, or they have been disabled.")
}

var system = event.Actor{Party: event.System}

// save logs a change, with how the member's roles differ from those that they had.
func save(tx *txn.Tx, by event.Actor, r *record, had []string, text string) {
	tx.Save(r)
	if given := values.Without(r.Roles, had); len(given) > 0 {
		text += " Gave: " + strings.Join(given, ", ") + "."
	}
	if taken := values.Without(had, r.Roles); len(taken) > 0 {
		text += " Took away: " + strings.Join(taken, ", ") + "."
	}
	tx.Log(event.OfTenant(event.StaffChanged, event.Note[any]{By: by, Text: text, Quote: r.ID, Data: r.Roles}))
}
