package casefile

import (
	"bytes"
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
)

// Attestation is what staff saw in the company's own systems.
type Attestation struct {
	Facts   *policy.Facts `json:"facts"`
	At      time.Time     `json:"at"`
	Settled int           `json:"settled,omitzero"` // how many actions on the resource had been carried out by then
}

func countSpent(history ledger.History) int {
	return len(values.Filter(history, func(e ledger.Entry) bool { return e.State == ledger.Spent }))
}

func attestationKey(r *Request) string {
	return r.Asked.ActionType + "\n" + string(ident.RefOf(r.Asked.ResourceRef))
}

// AttestedFor returns the facts that staff last attested for a request, whether or not they still count.
func (c *Case) AttestedFor(r *Request) *policy.Facts { return c.Attested[attestationKey(r)].Facts }

// AttestedFacts returns those that still count. They lapse with time, and as soon as anything more is carried out on the resource.
func (s *Reader) AttestedFacts(r *Request, history ledger.History) *policy.Facts {
	a, ok := s.Case.Attested[attestationKey(r)]
	if ok && a.Settled == countSpent(history) && s.Now.Before(s.factsLapse(r)) {
		return a.Facts
	}
	if action := s.Action(r); action.Creates && len(action.Facts) == 0 {
		return NoFacts
	}
	return nil
}

// factsLapse is when a request's attested facts stop counting. If it has none, that is long past.
func (s *Reader) factsLapse(r *Request) time.Time {
	return s.Case.Attested[attestationKey(r)].At.Add(s.Policy.ApprovalPeriod)
}

// CheckAttestable says why staff cannot attest a request's facts now, if they cannot.
func (s *Reader) CheckAttestable(r *Request) error {
	switch {
	case !r.Live():
		return r.Finished()
	case s.Case.Link == nil:
		return ErrNotLinked
	case s.UsableAction(r) == nil:
		return refuse.Conflict.Because("Nothing may be looked up until the declaration permits this action's data.")
	case s.Setup.HasFacts(r.Asked.ActionType):
		return refuse.Conflict.Because("The back office gives the facts for this action, and staff cannot replace them.")
	}
	return nil
}

// keepFacts stores attested facts for a request's action and resource, or with nil forgets them.
func (s *Step) keepFacts(r *Request, facts *policy.Facts) {
	delete(s.Case.Attested, attestationKey(r))
	if facts != nil {
		settled := countSpent(s.Records.Ledger(s.LedgerKey(r, s.Case.Account())))
		values.Set(&s.Case.Attested, attestationKey(r), Attestation{Facts: facts, At: s.Now, Settled: settled})
	}
	s.RecheckAll()
}

// NoFacts stands for an invented resource and for somebody else's alike.
var NoFacts, _ = policy.ParseFacts([]byte(`{}`))

// Attest records facts that staff have checked. source says where they looked. An empty object says that there is
// no such resource, as it does when a back office gives it.
func (s *Step) Attest(r *Request, facts jsontext.Value, source string) error {
	err := cmp.Or(s.CheckAttestable(r), refuse.UnlessText("The source of the facts", source),
		refuse.UnlessWithin("The facts", string(facts), MaxTermsBytes))
	if err != nil {
		return err
	}
	parsed, err := policy.ParseFacts(facts)
	text := "Attested facts."
	if !s.Action(r).Creates && bytes.Equal(facts, NoFacts.JSON()) {
		text = "Attested that there is nothing with this reference."
	} else if err == nil {
		err = s.Action(r).CheckFacts(parsed)
	}
	if err != nil {
		return refuse.Invalid.Because("The facts are not as the policy declares them: %v", err)
	}
	r.Rechecked = r.Verdict.Denied() || r.Verdict.Has(reason.RuleError)
	s.keepFacts(r, parsed)
	s.shaped(r)
	s.log(event.Attested, entry{ref: r.ID, request: r.ID, text: text, quote: source, data: parsed})
	return nil
}
