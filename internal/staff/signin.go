package staff

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
)

const freeFailures = 5

// decoy takes as long to check as a real hash, so that the time does not tell who has an account.
var decoy = sync.OnceValue(func() string {
	hash, _ := bcrypt.GenerateFromPassword(nil, bcrypt.DefaultCost)
	return string(hash)
})

// SignIn checks a password. After five failures each further one doubles a wait, up to 15 minutes.
func (d *Directory) SignIn(ctx context.Context, username, password string) (Member, error) {
	if err := d.Ration(ctx); err != nil {
		return Member{}, err
	}
	var m Member
	err := d.change(ctx, func(tx *txn.Tx) error {
		m = Member{}
		r := load(tx, normalUsername(username))
		matches := bcrypt.CompareHashAndPassword([]byte(cmp.Or(r.Password, decoy())), []byte(password)) == nil
		if r.Password == "" || r.Disabled || tx.Now.Before(r.LockedUntil) {
			return nil
		}
		r.Failures++
		if matches {
			r.Failures, m = 0, d.vouchFor(r)
		} else if r.Failures >= freeFailures {
			r.LockedUntil = tx.Now.Add(due.Backoff(r.Failures, 15*time.Minute))
		}
		tx.Save(r)
		return nil
	})
	if err != nil || m.ID == "" {
		return Member{}, cmp.Or(err, refuse.Unauthorised.Because("The user name or password is wrong, or there have been too many attempts."))
	}
	return m, nil
}

// FromProvider signs in someone whom the staff identity provider vouched for, with those of its roles that
// exist here. Someone with none is not staff. Roles are the provider's to give, at each sign-in.
func (d *Directory) FromProvider(ctx context.Context, p evidence.Person) (m Member, err error) {
	id, known := "sso:"+p.Subject, d.Roles()
	roles := values.Filter(p.Roles, func(role string) bool { return slices.Contains(known, role) })
	if len(roles) == 0 || p.Simulated && !d.Simulated || !refuse.IsName(id) {
		return m, refuse.Forbidden.Because("Your sign-in carries no role that this console knows.")
	}
	var lostRole bool
	err = d.change(ctx, func(tx *txn.Tx) error {
		r := load(tx, id)
		if lostRole = !values.ContainsAll(roles, r.Roles); r.Disabled {
			return refuse.Forbidden.Because("Your account here has been disabled.")
		}
		if r.ID == "" || !slices.Equal(r.Roles, roles) {
			had := r.Roles
			r.ID, r.Name, r.Roles, r.External = id, cmp.Or(p.Name, p.Subject), roles, true
			r.Session = cmp.Or(r.Session, d.Runner.NewID("sess"))
			save(tx, system, r, had, "The identity provider set the roles of a member of staff.")
		}
		m = d.vouchFor(r)
		return nil
	})
	if lostRole {
		d.AccessChanged(ctx)
	}
	return m, err
}

// Session returns the member whose session this is, with their roles as they stand now.
func (d *Directory) Session(ctx context.Context, id, session string) (m Member, err error) {
	err = d.Runner.Read(ctx, func(tx *txn.Tx) error {
		r := load(tx, id)
		if r.Disabled || r.Session == "" || r.Session != session {
			return ErrNotStaff
		}
		m = d.vouchFor(r)
		return nil
	})
	return m, err
}

// SignOut ends all of a member's sessions.
func (d *Directory) SignOut(ctx context.Context, m Member) error {
	if err := d.Check(m); err != nil {
		return err
	}
	return d.change(ctx, func(tx *txn.Tx) error {
		r := load(tx, m.ID)
		r.Session = d.Runner.NewID("sess")
		tx.Save(r)
		return nil
	})
}

// SignEverybodyOut ends every session and unused invitation, as part of a restore. A backup would otherwise bring back
// those that have been ended since it was taken.
func (d *Directory) SignEverybodyOut(tx *txn.Tx) {
	for _, listed := range txn.List[record](tx, recordKind, maxMembers) {
		r := load(tx, listed.ID)
		d.shutOut(r)
		tx.Save(r)
	}
}

// shutOut ends a member's sessions and any unused invitation.
func (d *Directory) shutOut(r *record) {
	r.Session, r.Invitation, r.Invited = d.Runner.NewID("sess"), "", false
}
