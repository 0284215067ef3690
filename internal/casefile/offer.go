package casefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Offer is a frozen proposal. Acceptance, approval and reviews belong to it, and go when it is replaced.
type Offer struct {
	Proposal    sh.Proposal         `json:"proposal"`
	Record      jsontext.Value      `json:"record,omitzero"` // the terms record
	Differences []assess.Difference `json:"differences,omitzero"`
	Labels      assess.Labels       `json:"labels,omitzero"`
	Definition  string              `json:"definition"` // what the policy said that the action is
	At          time.Time           `json:"at"`         // the "now" that its terms were worked out from
	Consumer    string              `json:"consumer"`   // digest of the declaration that it was made under
	Restore     string              `json:"restore,omitzero"`
}

// Digest is a fingerprint of the terms and the amount.
func (o *Offer) Digest() string { return termsDigest(o.Proposal) }

func termsDigest(p sh.Proposal) string { return ident.Fingerprint(p.Terms, p.Financial) }

// MaxTermsBytes bounds a request's terms, and the facts that staff attest.
const MaxTermsBytes = 16 << 10

// ErrTermsTooLarge refuses terms over MaxTermsBytes.
var ErrTermsTooLarge = refuse.Invalid.Because("The terms come to more than %d bytes.", MaxTermsBytes)

// NoteZone records the time zone that a request's times were typed in, if any was given.
func (s *Step) NoteZone(r *Request, zone string) {
	if zone != "" && r.Live() {
		r.Zone = zone
	}
}

// Supply gives terms for the company. It cannot change a term that the policy sets.
func (s *Step) Supply(r *Request, supplied assess.Request) error {
	if !r.Live() {
		return r.Finished()
	}
	s.supply(r, supplied)
	if len(ident.Encode(r.Supplied)) > MaxTermsBytes {
		return ErrTermsTooLarge
	}
	s.log(event.Supplied, entry{request: r.ID, text: "Supplied terms for the company.", data: supplied})
	s.Renew(r)
	return nil
}

func (s *Step) supply(r *Request, supplied assess.Request) {
	r.Supplied = Overlay(r.Supplied, supplied)
	s.shaped(r)
}

// Overlay returns terms with more laid over them.
func Overlay(terms, more assess.Request) assess.Request {
	if more.Terms != nil {
		all := sh.Terms{}
		maps.Copy(all, terms.Terms)
		maps.Copy(all, more.Terms)
		terms.Terms = all
	}
	if more.HasAmount() {
		terms.Financial, terms.Bare = more.Financial, more.Bare
	}
	terms.Currency = cmp.Or(more.Currency, terms.Currency)
	if more.Record != nil {
		terms.Record = more.Record
	}
	return terms
}

// DropOfferIfUnrenewed forgets an expired proposal that was asked for afresh and could not be made, as when its facts
// have lapsed too. The request then waits for whatever is missing, and asking again is no dead end.
func (s *Step) DropOfferIfUnrenewed(r *Request) {
	if r.renewed && s.Actor.Party != event.Person && r.Offer != nil && !s.Untraced(r) && due.Reached(s.Now, r.Offer.Proposal.ExpiresAt) {
		r.dropOffer()
	}
}

// Propose keeps the request's proposal while today's facts still give the same terms, and otherwise makes a new one.
// Its error, if the policy cannot work the terms out, is for staff alone.
func (s *Step) Propose(r *Request, facts *policy.Facts, history []assess.Done) error {
	old := r.Offer
	in := assess.OfferInput{Policy: s.Policy, Request: r.Asked, Supplied: r.Supplied, Facts: facts, History: history}
	if old != nil && due.Reached(s.Now, old.Proposal.ExpiresAt) {
		if !r.renewed {
			return nil
		}
		old = nil
	}
	if old != nil {
		in.Now = old.At
		if same, err := assess.Offer(in); err == nil && old.hasTermsOf(same) {
			if old.Consumer != s.Case.DeclarationDigest() || old.Definition != definitionOf(s.Action(r)) {
				s.freeze(r, same, old.At)
			}
			return nil
		}
	}
	in.Now = s.OfferedAt()
	offered, err := assess.Offer(in)
	if err == nil {
		s.freeze(r, offered, in.Now)
	} else if _, wrongCurrency := errors.AsType[*assess.CurrencyError](err); wrongCurrency && r.Offer != nil && r.Execution == nil {
		r.dropOffer()
	}
	return err
}

// Amount returns the amount of a request's proposal, or what staff have found was really paid under it. It may be nil.
func (r *Request) Amount() *sh.Financial {
	return cmp.Or(values.OrZero(r.Execution).Paid, values.OrZero(r.Offer).Proposal.Financial)
}

// Currency returns the currency in which a request is paid, or "" while that is not known.
func (r *Request) Currency() string {
	return cmp.Or(values.OrZero(values.OrZero(r.Offer).Proposal.Financial).Currency, r.Verdict.Currency)
}

// OfferedAt is the time that this step's new offers are worked out for.
func (s *Step) OfferedAt() time.Time { return cmp.Or(s.OfferTime, s.Now.Truncate(time.Second)) }

func (o *Offer) hasTermsOf(other assess.Offered) bool {
	return maps.Equal(o.Proposal.Terms, other.Terms) && reflect.DeepEqual(o.Proposal.Financial, other.Financial)
}

// definitionOf covers what a person agrees to besides the terms. A new meaning comes with a new version.
func definitionOf(a *policy.Action) string {
	return fmt.Sprintf("%d %s %t %s", a.Version, a.Category, a.Irreversible, strings.Join(slices.Sorted(slices.Values(a.Effects)), " "))
}

func (s *Step) freeze(r *Request, o assess.Offered, at time.Time) {
	r.replaceOffer(&Offer{
		Proposal: sh.Proposal{
			ID: s.NewID("prop"), ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef,
			Terms: o.Terms, Financial: o.Financial, ExpiresAt: s.OfferedAt().Add(s.Policy.ApprovalPeriod),
		},
		Record: o.Record, Differences: o.Differences, Labels: o.Labels, At: at,
		Definition: definitionOf(s.Action(r)), Consumer: s.Case.DeclarationDigest(), Restore: s.Records.Control().Restore,
	})
	s.log(event.Offered, entry{request: r.ID, text: "Offered terms, frozen as a proposal.", data: &r.Offer.Proposal})
}

// Reprice replaces a request's proposal by one for another amount. If it has none, the terms are those that were given.
func (s *Step) Reprice(r *Request, amount *sh.Financial) {
	given := Overlay(r.Asked, r.Supplied)
	old := cmp.Or(r.Offer, &Offer{Proposal: sh.Proposal{Terms: given.Terms}, Record: given.Record, At: s.OfferedAt()})
	s.freeze(r, assess.Offered{Terms: old.Proposal.Terms, Financial: amount, Record: old.Record, Labels: old.Labels}, old.At)
}

// DropOfferIfPublic forgets a proposal from before the policy made its action public information.
func (s *Step) DropOfferIfPublic(r *Request) {
	if s.category(r) == sh.PublicInformation {
		r.dropOffer()
	}
}

// Untraced reports whether a request's proposal is from before a restore, and has not been looked for since.
func (s *Reader) Untraced(r *Request) bool {
	return r.Offer != nil && r.Offer.Restore != s.Records.Control().Restore
}

// Traced records that a proposal from before a restore has been looked for, and not found.
func (s *Step) Traced(r *Request) { r.Offer.Restore = s.Records.Control().Restore }
