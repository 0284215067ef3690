package staff

import (
	"cmp"
	"context"
	"slices"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
)

const maxMembers = 5000

var (
	errLockOut       = refuse.Conflict.Because("You cannot lock yourself out. Ask another administrator.")
	errAccessChanged = refuse.Conflict.Because("Their access changed after this page was loaded. Nothing was saved: check their roles first.")
)

// List returns every member, by ID, to any of them.
func (d *Directory) List(ctx context.Context, by Member) (members []Member, err error) {
	if err := d.Check(by); err != nil {
		return nil, err
	}
	err = d.Runner.Read(ctx, func(tx *txn.Tx) error {
		for _, r := range txn.List[record](tx, recordKind, maxMembers) {
			r.Session = ""
			members = append(members, r.Member)
		}
		return nil
	})
	return members, err
}

// Update sets a member's roles, and whether they can sign in. shown is their Access as the administrator saw it.
// If that has changed since, the only thing that can be done is to disable them.
func (d *Directory) Update(ctx context.Context, by Member, id, shown string, roles []string, disabled bool) error {
	if err := cmp.Or(d.Check(by), by.Need(Admin)); err != nil {
		return err
	}
	err := d.change(ctx, func(tx *txn.Tx) error {
		r := load(tx, id)
		had, rolesErr := r.Roles, d.checkRoles(roles)
		switch {
		case r.ID == "":
			return refuse.NotFound.Because("There is no such member of staff.")
		case r.ID == by.ID && (disabled || !slices.Contains(roles, Admin)):
			return errLockOut
		case rolesErr != nil && !disabled:
			return rolesErr
		case shown == r.Access() && rolesErr == nil:
			r.Roles = roles
		case disabled: // allowed even from a stale page, and the roles stay as they are
		case r.Disabled:
			return refuse.Conflict.Because("Somebody disabled them after this page was loaded. Nothing was saved: saving again would let them back in.")
		default:
			return errAccessChanged
		}
		text := "Set the roles of a member of staff."
		switch {
		case r.Disabled == disabled && values.ContainsAll(had, r.Roles) && values.ContainsAll(r.Roles, had):
			return nil
		case disabled:
			text = "Disabled a member of staff."
			d.shutOut(r)
		case r.Disabled:
			text = "Let a member of staff back in."
		}
		r.Disabled = disabled
		r.Revision++
		save(tx, by.Actor(), r, had, text)
		return nil
	})
	if err == nil {
		d.AccessChanged(ctx)
	}
	return err
}
