// Package next is the one table of what comes next. For each state that a request can be in, it gives the agent, the
// person and staff their words and their step. Package view works the state out, and the doors only show a row.
//
// To add a state, add its constant and its row, the case in view that gives it, and a way to reach it in the
// simulator, whose walker proves that following the steps always comes to an end.
package next

import (
	"maps"
	"slices"

	"github.com/handfast/handfast/internal/say"
)

// State is where a request stands.
type State string

// Row is all that follows from a state.
type Row struct {
	Agent  ForAgent
	Person ForPerson
	Staff  ForStaff
}

// ForAgent is an agent's part of a row.
type ForAgent struct {
	Step Step
	Next Advice      // for the agent itself
	Tell say.Message // for it to pass on to the person
}

// ForPerson is the account holder's part of a row.
type ForPerson struct {
	Step        Step
	Badge       Badge
	Title, Text say.Message
}

// Badge is a state in a word or two, for a list.
type Badge struct {
	Word say.Message
	Tone string // good, info, warn, bad, or empty
}

// ForStaff is staff's part of a row. Whether the case is in their queue is a separate matter: see casefile.Need.
type ForStaff struct {
	Step Step
	Why  Advice // for a step that has no form, such as waiting
}

// Step is one thing that a party can do.
type Step string

// The steps that any party may be given.
const (
	Nothing  Step = "nothing"  // the request is over, and asks no more of them
	Wait     Step = "wait"     // somebody else, or time, moves it on
	Follow   Step = "follow"   // turn to the request that came after it
	Answer   Step = "answer"   // give what the declaration lacks
	Identify Step = "identify" // establish whose account it is
	Withdraw Step = "withdraw" // end the request
	Offer    Step = "offer"    // give the terms that are the company's to set
	Renew    Step = "renew"    // have a fresh proposal made
	Correct  Step = "correct"  // ask again, with another reference or other terms
)

// The agent's own steps.
const (
	GiveURL Step = "give_url"
	Accept  Step = "accept"
)

// The person's own steps.
const (
	Link    Step = "link" // say that the case is theirs, so that its agent and staff can go on
	Permit  Step = "permit"
	Pick    Step = "pick"
	Approve Step = "approve" // staff take this step too, by recording the person's approval
	Decide  Step = "decide"  // agree to wider terms, or not; staff can record that too
)

// Staff's own steps.
const (
	Attest      Step = "attest"
	Reassess    Step = "reassess"
	Review      Step = "review"
	Lift        Step = "lift" // ask whether an earlier limit still applies
	Refuse      Step = "refuse"
	ResolveHold Step = "resolve_hold"
	Start       Step = "start"
	Settle      Step = "settle"
	TryAgain    Step = "try_again"
	MendPolicy  Step = "mend_policy" // which takes an administrator
	FollowUp    Step = "follow_up"
)

// Acts reports whether the step is something to do to the request itself.
func (s Step) Acts() bool { return s != Nothing && s != Wait && s != Follow }

var table = func() map[State]Row {
	all := map[State]Row{}
	for _, part := range []map[State]Row{gathering, deciding, denials, outcomes, endings} {
		maps.Copy(all, part)
	}
	return all
}()

// Of returns a state's row.
func Of(s State) Row { return table[s] }

// States lists every state.
func States() []State { return slices.Sorted(maps.Keys(table)) }
