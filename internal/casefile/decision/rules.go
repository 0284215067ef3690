package decision

import (
	"slices"
	"strings"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/values"
)

// consequence is what a thing in a resource's history calls for.
type consequence int

const (
	secondYes    consequence = iota // the account holder approves after being shown it
	inPerson                        // no mandate acts
	review                          // by the responsible role
	reviewByRole                    // by the role that refused
)

type kinds = []casefile.Kind

var (
	standing = kinds{casefile.WasDone, casefile.IsUnsettled}
	done     = kinds{casefile.WasDone}
	undone   = kinds{casefile.WasTried, casefile.WasStruckOut}
)

const lookFirst = " Pass it only if the company's own systems show that this was not carried out."

// rules says what each related thing in a history calls for. The account holder gains from a repeat, so their approval
// is never the only guard against paying them twice. What they buy twice needs only their own second yes.
// In why, {action} is the earlier action's title.
var rules = []struct {
	on   kinds
	when func(*weighing, casefile.Past) bool // nil for always
	then consequence
	why  string // for the reviewer
}{
	{standing, (*weighing).ownAccount, secondYes, ""},
	{kinds{casefile.WasDeclined, casefile.WasReported}, nil, inPerson, ""},
	{kinds{casefile.WasRefused}, nil, reviewByRole, ""},
	{kinds{casefile.WasOwned}, nil, review,
		"staff gave this reference another account in an earlier case, where something was refused or ruled out. One of the two accounts may have been mistyped."},
	{kinds{casefile.MayBeLost}, nil, review, "{cause}" + lookFirst},
	{kinds{casefile.WasStruckOut}, nil, review, "something like it was recorded after a restore, and then reversed." + lookFirst},
	{standing, (*weighing).gainedUnderAnotherSpelling, review,
		"something like it ({action}) has been done under a reference that may be another spelling of this one."},
	{done, (*weighing).uncountedRemedy, review, "it has had another remedy ({action}), of which the policy's rules take no account."},
	{done, (*weighing).paidWithNoBalance, review, "it has been paid before, and the facts do not say what is left to refund."},
	{done, (*weighing).balanceLags, review, "what is left to refund has not fallen by as much as has been paid, so the facts may not include it all yet."},
	{done, (*weighing).paidInAnotherCurrency, review, "it has been paid before in another currency, so the payments cannot be added up."},
	{undone, (*weighing).cameBack, review,
		"another payment on it failed or was reversed. That may be what moved the facts, and they may not include all that has been paid."},
	{slices.Concat(done, undone), (*weighing).contradicted, review,
		"these facts do not agree with those that staff gave for an earlier action on it ({action}). One of the two may have been mistyped."},
}

// Weight is what a resource's history means for one proposal, besides what Weigh adds to the engine's context.
type Weight struct {
	Repeats  casefile.History // the account holder must be shown these before they approve
	InPerson bool             // only the account holder can approve, and no mandate
	Grounds  []string         // a review counts only if it came after all of these
}

// Weigh puts a history to the rules, and gives the engine the reviews and the earlier payments that follow from it.
// attested is whether staff gave the facts. The server and policy tests both decide through this.
func Weigh(in *assess.Input, history casefile.History, attested bool) (weight Weight) {
	action := in.Policy.Actions[in.Proposal.ActionType]
	w := &weighing{Input: *in, action: action, related: history.Related(in.Policy, action, in.Proposal), attested: attested}
	c := &in.Context
	c.PaidMinor = w.paidTheSameWay(history)
	for _, past := range w.related {
		if past.Kind == casefile.WasDone {
			weight.Grounds = append(weight.Grounds, past.ID)
		}
		for _, rule := range rules {
			if !slices.Contains(rule.on, past.Kind) || rule.when != nil && !rule.when(w, past) {
				continue
			}
			switch rule.then {
			case secondYes:
				weight.Repeats, weight.InPerson = append(weight.Repeats, past), true
			case inPerson:
				weight.InPerson = true
			case review:
				why := strings.NewReplacer("{action}", in.Policy.Title(past.ActionType), "{cause}", past.Cause).Replace(rule.why)
				c.Doubts, weight.Grounds = values.AddOnce(c.Doubts, why), values.AddOnce(weight.Grounds, past.ID)
			case reviewByRole:
				c.RefusedBy, weight.Grounds = values.AddOnce(c.RefusedBy, past.Role), values.AddOnce(weight.Grounds, past.ID)
			}
		}
	}
	return weight
}
