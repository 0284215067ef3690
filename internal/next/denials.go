package next

import "github.com/handfast/handfast/internal/say"

// The states of a request that cannot go ahead as it stands.
const (
	Expired       State = "expired"
	Referred      State = "referred"        // a fallback has passed its denial to staff
	WiderTerms    State = "wider_terms"     // a revision that might allow it waits for the account holder
	DeniedByRule  State = "denied_by_rule"  // one of the policy's, which has its own words
	DeniedOnFacts State = "denied_on_facts" // the same, on facts that staff typed and have not checked since
	OverLimit     State = "over_limit"
	EarlierLimits State = "earlier_limits" // it breaks a limit that the account holder confirmed in another case
	OwnLimits     State = "own_limits"     // it breaks a limit that was given with the tool's call
	Forbidden     State = "forbidden"      // by a boundary, or because the company does not offer it or has nothing left to refund
	DeniedUnheard State = "denied_unheard" // only the person's page has found that out, so the others still wait for them
)

const tellDenied say.Message = "That cannot be done. {why}"

var (
	notPossible = ForPerson{Nothing, Badge{"Not possible", "bad"}, "This cannot go ahead", "Nothing has been done."}
	byRule      = ForAgent{Nothing, "This cannot go ahead. {advice}", tellDenied}
	askOther    = ForAgent{Nothing, "This cannot go ahead. Read the reasons, then ask for something else, or for a person.", tellDenied}
)

var denials = map[State]Row{
	Expired: {
		ForAgent{Renew, "Nobody refused this: its time ran out. Make the same request again for a fresh proposal.",
			"The time for this ran out, and it was not carried out: {what}. It can be asked for again."},
		ForPerson{Nothing, Badge{Word: "Ran out"}, "The time for this ran out", "It was not carried out. It can be asked for again."},
		ForStaff{Step: Renew}},
	Referred: {
		ForAgent{Wait, "This cannot go ahead. Staff have this case. Stop negotiating, pass on tell_person, and check back later.",
			"That cannot be done. The company's staff have it, under the reference {reference}. They aim to answer within {hours} hours. {route}"},
		ForPerson{Wait, notPossible.Badge, "This cannot go ahead", "Nothing has been done. Our staff aim to answer within {hours} hours."},
		ForStaff{Step: FollowUp}},
	WiderTerms: {
		ForAgent{GiveURL, "This cannot go ahead unless the account holder agrees to the wider declaration. Give them the approval link.",
			"This goes beyond what was first said for you: {what}. Please open this link, sign in, and say whether you allow more: {url}"},
		ForPerson{Decide, needsYou, "We need to ask you something first", nothingYet},
		ForStaff{Step: Decide}},
	DeniedByRule:  {byRule, notPossible, ForStaff{Step: Offer}},
	DeniedOnFacts: {byRule, notPossible, ForStaff{Step: Attest}},
	OverLimit:     {askOther, notPossible, ForStaff{Step: Offer}},
	EarlierLimits: {
		ForAgent{Nothing, "This breaks a limit that the account holder set in an earlier case, so asking again will not change it. " +
			"If they have changed their mind, only they can lift it: on their own page for this request, or with staff if you ask for a person.", tellDenied},
		notPossible, ForStaff{Step: Lift}},
	OwnLimits: {
		ForAgent{Nothing, "This breaks one of the customer's own limits. Ask for something else or, only if they have changed their mind, " +
			"call again with no token and their new limits.", tellDenied},
		notPossible, ForStaff{Step: Nothing}},
	DeniedUnheard: {giveURL, ForPerson{Link, needsYou, notPossible.Title, notPossible.Text}, ForStaff{Step: Identify}},
	Forbidden:     {askOther, notPossible, ForStaff{Step: Nothing}},
}
