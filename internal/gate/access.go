package gate

import (
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/txn"
)

// access says who may take a step in a case, and when.
type access struct {
	parties []event.Party

	onRequest  bool // the RequestRef must name one
	evenClosed bool
	// stop marks a step that stops something. It waits behind no agent, and for other systems only briefly.
	stop bool
	// permitsLookUp marks the step by which a person allows the look-up of whose resource the case names.
	permitsLookUp bool
	visitors      bool // a person may take it on a request that nothing shows to be theirs
	window        windowAccess
	onlyLooks     bool     // it records only what its caller has been shown
	line          txn.Line // where a step that is not an agent's waits if its case is large
	resource      string   // one that the step expects to decide on, whose records are then read with the case
}

var (
	anyParty    = access{parties: []event.Party{event.Agent, event.CompanyAgent, event.StaffMember, event.Person}}
	requesters  = access{parties: []event.Party{event.Agent, event.CompanyAgent, event.StaffMember}}
	declarers   = access{parties: []event.Party{event.Agent, event.StaffMember}}
	companySide = access{parties: []event.Party{event.CompanyAgent, event.StaffMember}}
	holdersWord = access{parties: []event.Party{event.Person, event.StaffMember}} // the person, or staff recording what they said
	agentOnly   = access{parties: []event.Party{event.Agent}}
	personOnly  = access{parties: []event.Party{event.Person}}
	staffOnly   = access{parties: []event.Party{event.StaffMember}}
	systemOnly  = access{parties: []event.Party{event.System}, evenClosed: true}
)

func (a access) admits(party event.Party) bool { return slices.Contains(a.parties, party) }

func (a access) toRequest() access {
	a.onRequest = true
	return a
}

func (a access) orClosed() access {
	a.evenClosed = true
	return a
}

func (a access) toStop() access {
	a.stop = true
	return a
}

func (a access) orVisitor() access {
	a.visitors = true
	return a
}

func (a access) permittingLookUp() access {
	a.permitsLookUp = true
	return a
}

// RequestRef names a request, or with no RequestID a case.
type RequestRef struct{ CaseID, RequestID string }

func inCase(caseID string) RequestRef { return RequestRef{CaseID: caseID} }

// authoriseReading checks that the caller belongs in the case, and is one of the parties.
// A person's relation to a case that is not linked may need the back office, so it is checked apart.
func (s *step) authoriseReading() error {
	if err := s.joinConversation(); err != nil {
		return err
	}
	if s.Actor.Party == event.Agent {
		if err := s.authoriseAgent(); err != nil {
			return err
		}
	}
	switch party := s.Actor.Party; {
	case party == event.Person && s.caller.chat == nil && s.Case.Link != nil && !s.tieTo(nil).Relation.Established():
		return casefile.ErrNoCase
	case !s.access.admits(party):
		return refuse.Forbidden.Because("That step is not yours to take. Only the customer's side confirms and accepts, " +
			"and only the account holder approves.")
	}
	return nil
}

// authoriseChange checks that the caller may change the case now, and finds the request that they named.
func (s *step) authoriseChange(requestID string) error {
	if err := s.caller.needRole(staff.Care); err != nil {
		return err
	}
	s.request = s.Case.Request(requestID)
	if s.Actor.Party == event.Person && s.caller.chat == nil && s.Case.Link == nil && (!s.access.visitors || !s.visiting(s.Case.Subject(requestID))) {
		if err := s.Establish(s.tieTo(s.request)); err != nil {
			return err
		}
	}
	switch {
	case s.Case.Closure != nil && !s.access.evenClosed:
		return casefile.ErrClosed
	case !s.byAgent() || s.access.evenClosed || s.access.stop: // an agent can always stop or close
	case s.Expired(): // the company agent's own credential gets this far
		return casefile.ErrExpired
	case s.Case.Events >= casefile.MaxEvents:
		return refuse.TooMany.Because("This case has reached its limit of %d events. Ask for a person.", casefile.MaxEvents)
	}
	if s.request == nil && s.access.onRequest {
		return casefile.ErrNoRequest
	}
	return nil
}

// byAgent reports whether the step is that of an agent: the customer's, or the company's own.
func (s *step) byAgent() bool {
	return s.Actor.Party == event.Agent || s.Actor.Party == event.CompanyAgent
}
