package next

import "github.com/handfast/handfast/internal/say"

// The states of a request that ended without being sent.
const (
	Declined       State = "declined"
	DeclinedWhy    State = "declined_with_a_reason"
	DeclinedAsDone State = "declined_as_done" // they said that an earlier action was this one
	Withdrawn      State = "withdrawn"        // by the account holder, after approving
	Retracted      State = "retracted"        // by whoever asked
	Refused        State = "refused"          // by staff
	Closed         State = "closed"           // with its case
	Replaced       State = "replaced"
	ChoseAnother   State = "chose_another"
	ChoseOwnFigure State = "chose_the_companys_figure"
	SecondChoice   State = "second_choice" // it was refused, and its agent had named another
	AskedAgain     State = "asked_again"   // after any other ending
)

const (
	youDeclined say.Message = "You declined this request, and it was not carried out: {what}."
	neverWillBe say.Message = "It was not carried out, and will not be."
)

var (
	saidNo   = ForAgent{Nothing, "The account holder said no. Only if they now ask for it after all, ask again with a new idempotency_key.", youDeclined}
	declined = ForPerson{Nothing, Badge{Word: "Declined"}, "This was declined", neverWillBe}
	chose    = ForPerson{Follow, declined.Badge, declined.Title, "You chose something else in its place."}
	followed = ForStaff{Step: Follow}
)

var endings = map[State]Row{
	Declined: {saidNo, declined, over},
	DeclinedWhy: {
		ForAgent{Nothing, "The account holder declined, and says why in holder_reply. Do not ask for the same again.", youDeclined}, declined, over},
	DeclinedAsDone: {
		ForAgent{Nothing, "The account holder says that this has been done already. Do not ask for it again.",
			"You said that this had been done already, so it was not carried out again: {what}."},
		ForPerson{Nothing, declined.Badge, "You said that this was already done", "It was not carried out again."}, over},
	Withdrawn: {saidNo, ForPerson{Nothing, Badge{Word: "Withdrawn"}, "This was withdrawn", neverWillBe}, over},
	Retracted: {
		ForAgent{Nothing, "Nothing more is needed. Ask again if it is wanted after all.", "This was withdrawn, and was not carried out: {what}."},
		ForPerson{Nothing, Badge{Word: "Taken back"}, "This was taken back", "Whoever asked for it has taken the request back. It was not carried out."}, over},
	Refused: {
		ForAgent{Nothing, "Staff refused this. Do not ask for the same again: ask for something else, or for a person.",
			"The company's staff looked at this and did not pass it, so it was not carried out: {what}. To ask why, quote the reference {reference}. {route}"},
		ForPerson{Nothing, Badge{"Not passed", "bad"}, "This cannot go ahead", "Our staff looked at it, and did not pass it."}, over},
	Closed: {
		ForAgent{Nothing, "Closing the case ended this request before it was carried out.", "This was not carried out, because its case was closed first: {what}."},
		ForPerson{Nothing, Badge{Word: "Closed"}, "This was closed", "The case was closed before this was carried out."}, over},
	Replaced: {
		ForAgent{Follow, "A later request took the place of this one. Follow the one in followed_by.", "A later request took the place of this one."},
		ForPerson{Follow, Badge{Word: "Replaced"}, "This was replaced", "It was asked for again on other terms. These will not be carried out."}, followed},
	ChoseAnother: {
		ForAgent{Follow, "The account holder chose another action, and has asked for it themselves. Follow the request in followed_by.",
			"You chose something else instead."}, chose, followed},
	ChoseOwnFigure: {
		ForAgent{Follow, "The account holder has asked for the company's own figure in its place. Follow the request in followed_by.",
			"You chose the amount that the company offers instead."}, chose, followed},
	SecondChoice: {
		ForAgent{Follow, "This was refused, so the second choice has been asked for. Follow the request in followed_by.",
			"This cannot go ahead: {what}. Your second choice has been asked for in its place: {second}."},
		ForPerson{Follow, Badge{Word: "Second choice"}, "This cannot go ahead", "Your agent named a second choice, and that has been asked for in its place."}, followed},
	AskedAgain: {
		ForAgent{Follow, "This request ended, and it was then asked for again. Follow the one in followed_by.", "This request ended, and it was then asked for again."},
		ForPerson{Follow, Badge{Word: "Asked again"}, "This was asked for again", "This request ended, and a later one took its place."}, followed},
}
