package next

import "github.com/handfast/handfast/internal/say"

// The states of a request whose terms cannot be put to the person yet.
const (
	UnknownAction     State = "unknown_action"
	OtherReference    State = "other_reference"   // the back office spells its resource another way
	NotFound          State = "not_found"         // the linked account has no such resource
	NotFoundInList    State = "not_found_in_list" // the same, where the back office can list those that it has
	Unidentified      State = "unidentified"      // its conversation has no account yet
	WhoIsAsking       State = "who_is_asking"     // a tool's call has not said that
	NeedsAnswers      State = "needs_answers"
	NeedsRevision     State = "needs_revision" // the declaration is missing or does not cover it, and no question would mend that
	NeedsPermission   State = "needs_permission"
	NeedsSignIn       State = "needs_sign_in"
	NeedsPick         State = "needs_pick"
	NeedsIdentifying  State = "needs_identifying" // by staff
	NeedsFacts        State = "needs_facts"       // from staff
	RecordsDown       State = "records_down"
	NeedsTerms        State = "needs_terms" // from whoever asked
	NeedsCompanyTerms State = "needs_company_terms"
	OursToOffer       State = "ours_to_offer" // the same, where the company's own agent is asking
	Unmeasurable      State = "unmeasurable"  // a limit is in another currency, or counts in an unknown way
	UnclearLimit      State = "unclear_limit"
	Tracing           State = "tracing"      // after a restore, the back office is asked whether it was carried out
	PolicyLacks       State = "policy_lacks" // a limit in its currency, or the company's own permission
	Stuck             State = "stuck"        // on any other fault of the company's
)

const (
	staffHaveIt Advice      = "Staff have this case. Stop negotiating, pass on tell_person, and check back later."
	tellStaff   say.Message = "The company's staff have it, under the reference {reference}: {what}. It has not been carried out. " +
		"They aim to answer within {hours} hours. {route}"
	nothingYet say.Message = "Nothing has been done yet."
)

var (
	needsYou  = Badge{"Needs you", "warn"}
	waiting   = Badge{"Waiting", "info"}
	withStaff = Badge{"With staff", "info"}

	// The URL comes last, so that no full stop is taken for part of it.
	giveURL = ForAgent{GiveURL, "Give the approval link to the account holder, then wait for this request to change. Only they can approve.",
		"This needs your approval: {what}. Please open this link, sign in, and approve if the terms are right: {url}"}
	notFound = ForAgent{Withdraw, "The account has nothing with that reference. Withdraw this request, check the reference with the customer, and ask again.",
		"The company cannot find that reference in your account. Please check it."}
	waitForStaff = ForAgent{Wait, staffHaveIt, tellStaff}

	staffMustLook = ForAgent{Wait, "There is nothing to approve, and staff have to look into it. Pass on tell_person, and check back later.", tellStaff}

	cannotGoAsItStands = ForPerson{Wait, withStaff, "This cannot go ahead as it stands", "Our staff have to look into it. They aim to answer within {hours} hours."}
	agentMustMend      = ForPerson{Wait, waiting, "This cannot be approved yet", "Nothing has been done."}
	staffPrepare       = ForPerson{Wait, withStaff, "There is nothing to approve yet", "Our staff are working out the terms. They aim to answer within {hours} hours."}
	askThemFirst       = ForPerson{Answer, needsYou, "We need to ask you something first", nothingYet}
)

var gathering = map[State]Row{
	UnknownAction: {
		ForAgent{Step: Withdraw, Next: "This company has no such action. Withdraw this request, and ask for one that it publishes, spelt exactly, or for a person."},
		agentMustMend, ForStaff{Step: Refuse}},
	OtherReference: {
		ForAgent{Step: Correct, Next: "The company knows this under another reference, so there is nothing to approve. " +
			"Ask again with the one in company_resource_ref. If this request is still open after that, withdraw it."},
		agentMustMend, ForStaff{Step: Correct}},
	NotFound: {notFound, ForPerson{Wait, Badge{Word: "Not found"}, "We cannot find that in your account", "Nothing has been done."},
		ForStaff{Step: Correct}},
	NotFoundInList: {notFound, ForPerson{Pick, needsYou, "We cannot find that in your account", "Choose the one that was meant. The agent is told only of that one."},
		ForStaff{Step: Correct}},
	Unidentified: {
		ForAgent{Identify, "The customer has not been identified, so only public information is available. " +
			"Have them identify themselves in the company's own way, then ask again.", "I need to know who you are before I can help with that."},
		ForPerson{Wait, waiting, "We need to know who you are first", nothingYet}, ForStaff{Step: Identify}},
	WhoIsAsking: {
		ForAgent{Step: Answer, Next: "Call the same tool again with this token, and say ai_status and acts_for."},
		askThemFirst, ForStaff{Step: Answer}},
	NeedsAnswers: {
		ForAgent{Step: Answer, Next: "Answer the questions, with only what the customer has told you. " +
			"Or give the account holder the approval link, and they can answer there."},
		askThemFirst, ForStaff{Step: Answer}},
	NeedsRevision: {ForAgent{Step: Answer, Next: "{advice}"}, agentMustMend, ForStaff{Step: Answer}},
	NeedsPermission: {giveURL,
		ForPerson{Permit, needsYou, "May we work out the terms?", nothingYet}, ForStaff{Step: Answer}},
	NeedsSignIn: {giveURL,
		ForPerson{Link, needsYou, "This cannot be approved yet", "Nothing more can happen until you say that this case is yours."}, ForStaff{Step: Identify}},
	NeedsPick: {giveURL,
		ForPerson{Pick, needsYou, "Which one is this about?", "The request does not say. Only the one that you choose is passed on."},
		ForStaff{Step: Correct}},
	NeedsIdentifying: {waitForStaff,
		ForPerson{Wait, withStaff, "Our staff need to identify you first", "Give them the reference {reference}. {route}"},
		ForStaff{Step: Identify}},
	NeedsFacts: {waitForStaff, staffPrepare, ForStaff{Step: Attest}},
	RecordsDown: {
		ForAgent{Wait, "The company cannot read its own records at the moment, and no visit will change that. Check back later, or ask for a person.",
			"The company cannot read its records at the moment. {route}"},
		ForPerson{Wait, Badge{"Waiting", "warn"}, "We cannot check this just now", "Nothing has been done. Try again shortly."},
		ForStaff{Step: Reassess}},
	NeedsTerms: {
		ForAgent{Step: Correct, Next: "Read the reasons, and make the request again with what they ask for."},
		agentMustMend, ForStaff{Step: Offer}},
	NeedsCompanyTerms: {waitForStaff, staffPrepare, ForStaff{Step: Offer}},
	OursToOffer: {
		ForAgent{Step: Offer, Next: "There is nothing to approve yet. Offer the terms that the reasons name, or leave them to staff."},
		staffPrepare, ForStaff{Step: Offer}},
	Unmeasurable: {
		ForAgent{Withdraw, "A limit cannot be measured against these terms, so there is nothing to approve. {advice} Otherwise withdraw this request.",
			"This cannot be approved, since the company cannot tell whether it is within the limits: {what}."},
		agentMustMend, ForStaff{Step: Refuse}},
	UnclearLimit: {giveURL,
		ForPerson{Answer, needsYou, "This cannot be approved yet", "Nothing has been done."}, ForStaff{Step: Answer}},
	Tracing: {findingOut, beingChecked,
		ForStaff{Wait, "The back office has a record of it from after the backup. It is booked by itself once the earlier action on this resource is settled."}},
	PolicyLacks: {staffMustLook, cannotGoAsItStands, ForStaff{MendPolicy, "Only a change to the policy, or to the company’s declaration, can let this through. " +
		"Tell an administrator what blocks it, and leave the case in the queue: it is assessed again by itself. Refuse it only if the company will not do this."}},
	Stuck: {staffMustLook, cannotGoAsItStands, ForStaff{Step: Refuse}},
}
