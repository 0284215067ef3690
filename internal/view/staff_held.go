package view

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/values"
)

// HeldResource is what other cases have shown of a resource that a hold names. A report stops nothing outside its own
// case, so whoever reads it must see whose the resource is, and what has been done to it meanwhile.
type HeldResource struct {
	Ref      ident.Ref
	Spelt    string   // as a request or a hold gave it
	Accounts []string // under which our records have shown it
	Booked   []Booked // newest first
	Waiting  []string // the other cases in which a request on it could still be carried out
}

// maxHeldShown bounds the look-ups for one page, since an agent chooses how many resources its case names.
const maxHeldShown = 8

func (s Reader) heldResources() (all []HeldResource) {
	refs := s.Case.HeldResources()
	for _, ref := range refs[:min(len(refs), maxHeldShown)] {
		all = append(all, s.heldResource(ref))
	}
	return all
}

func (s Reader) heldResource(ref ident.Ref) HeldResource {
	v, spellings := HeldResource{Ref: ref, Spelt: s.spelling(ref)}, []ident.Ref{ref}
	for _, c := range s.Records.CasesNaming(ref.Stem()) {
		for _, r := range c.Requests {
			// Only a resource that the facts gave to the linked account has an offer.
			if r.Offer == nil || c.Link == nil || !s.Names(r, ref) {
				continue
			}
			v.Accounts, spellings = values.AddOnce(v.Accounts, c.Account()), values.AddOnce(spellings, r.Resource())
			if r.Waiting() && c.ID != s.Case.ID {
				v.Waiting = values.AddOnce(v.Waiting, c.ID)
			}
		}
	}
	var entries []ledger.Entry
	for _, spelling := range spellings {
		entries = append(entries, s.Records.Ledger(string(spelling))...)
	}
	slices.SortFunc(entries, func(a, b ledger.Entry) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(b.ID, a.ID)) })
	for _, e := range entries {
		v.Accounts = values.AddOnce(v.Accounts, e.Account)
		v.Booked = append(v.Booked, s.booked(e))
	}
	return v
}

// spelling finds how a request or a hold in the case wrote a reference, since an ident.Ref is in lower case.
func (s Reader) spelling(ref ident.Ref) string {
	for _, r := range slices.Backward(s.Case.Requests) {
		if ident.RefOf(r.Asked.ResourceRef) == ref {
			return r.Asked.ResourceRef
		}
	}
	for _, h := range s.Case.Holds {
		if ident.RefOf(h.Named) == ref {
			return h.Named
		}
	}
	return string(ref)
}

// DoneSince reports whether anything was sent for the resource after a hold was raised, and has not failed.
func (v HeldResource) DoneSince(h *casefile.Hold) bool {
	return slices.ContainsFunc(v.Booked, func(b Booked) bool { return b.State != ledger.Released && !b.At.Before(h.RaisedAt) })
}
