package next

// The states of a request that has been sent, or answered.
const (
	Sending      State = "sending"
	InHand       State = "in_hand" // a member of staff is carrying it out
	Pending      State = "pending"
	Unknown      State = "unknown"
	Done         State = "done"
	Shared       State = "shared" // protected information was given
	Answered     State = "answered"
	NothingRead  State = "nothing_read"
	FailedOwed   State = "failed_owed"   // and staff have yet to put it right
	ReversedOwed State = "reversed_owed" // the same, after it was reported as done
	OwedInClosed State = "owed_in_closed_case"
	Failed       State = "failed" // or reversed, and staff have recorded that nothing more is owed
	TriedAgain   State = "tried_again"
	TurnedDown   State = "turned_down" // by the company's own tool, whose agent has its words
	Unanswered   State = "unanswered"  // and safe to send again
)

var (
	underWay = Badge{"Under way", "warn"}
	failed   = Badge{"Failed", "bad"}
	done     = ForPerson{Step: Nothing, Badge: Badge{"Done", "good"}, Title: "This is done"}
	beingOut = ForAgent{Wait, "It is being carried out. Wait for the outcome; do not ask again.", "It is being carried out: {what}."}
	goingOn  = ForPerson{Step: Wait, Badge: underWay, Title: "This is being carried out"}
	over     = ForStaff{Step: Nothing}

	findingOut = ForAgent{Wait, "It may or may not have happened, and the company is finding out. Do not ask again.",
		"The company is checking whether it went through: {what}."}
	beingChecked = ForPerson{Wait, Badge{"Being checked", "warn"}, "We are checking whether this went through", "Please do not ask for it again in the meantime."}

	staffFollowUp = ForPerson{Wait, failed, "This did not go through", "Our staff have been told, and aim to follow it up within {hours} hours."}
	failedOwed    = ForAgent{Wait, "It was not carried out, and staff will follow it up. Check back later.",
		"It did not go through: {what}. The company's staff have it, under the reference {reference}, and aim to answer within {hours} hours."}
)

var outcomes = map[State]Row{
	Sending: {beingOut, goingOn, ForStaff{Wait, "It is being sent. Reload the page to see the outcome."}},
	InHand:  {beingOut, goingOn, ForStaff{Step: Settle}},
	Pending: {
		ForAgent{Wait, "The company has taken it, and it is not yet final. Check back later; do not ask again.", "It is under way, and not yet final: {what}."},
		ForPerson{Wait, underWay, "This is under way", "It has been accepted, and is not final yet."},
		ForStaff{Step: Settle}},
	Unknown: {findingOut, beingChecked, ForStaff{Step: Settle}},
	Done:    {ForAgent{Nothing, "It is done. Keep the receipt.", "It is done: {what}, with the receipt {receipt}."}, done, over},
	Shared:  {ForAgent{Step: Nothing, Next: "Pass on what the person wanted to know from the data."}, done, over},
	Answered: {ForAgent{Step: Nothing, Next: "Nothing more is needed."},
		ForPerson{Step: Nothing, Badge: Badge{"Answered", "good"}, Title: "This was answered"}, over},
	NothingRead: {
		ForAgent{Nothing, "The information could not be fetched. Check the reference and the terms, and ask again, or ask for a person.",
			"The company could not fetch that information."},
		ForPerson{Nothing, failed, "We could not fetch this", "Nothing was shared."}, over},
	FailedOwed: {failedOwed, staffFollowUp, ForStaff{Step: TryAgain}},
	ReversedOwed: {
		ForAgent{Wait, "It failed after it was reported as done, and staff will follow it up. Check back later.",
			"It was reported as done, and then failed: {what}. The company's staff have it, under the reference {reference}, and aim to answer within {hours} hours."},
		ForPerson{Wait, failed, "This failed afterwards", "It was reported as done, and then failed. Our staff have been told, and aim to follow it up within {hours} hours."},
		ForStaff{Step: TryAgain}},
	OwedInClosed: {failedOwed, staffFollowUp, ForStaff{Step: FollowUp}},
	Failed: {
		ForAgent{Nothing, "It was not carried out, and staff have followed it up. Only if the customer still wants it, ask again with a new idempotency_key.",
			"It did not go through: {what}. The company's staff have followed it up, under the reference {reference}."},
		ForPerson{Nothing, failed, "This did not go through", "Our staff have followed it up. If you are still owed something, choose “I need help”."}, over},
	TurnedDown: {
		ForAgent{Nothing, "The company's own system refused it, and nothing was changed.", "It did not go through: {what}."},
		ForPerson{Nothing, failed, "This did not go through", "Nothing was changed."}, over},
	Unanswered: {
		ForAgent{Nothing, "No answer came, so it may or may not have happened. It is safe to ask again, with a new idempotency_key.",
			"The company could not tell whether this went through: {what}. It is safe to ask for it again."},
		ForPerson{Nothing, Badge{"Not known", "warn"}, "We could not tell whether this went through", "It is safe to ask for it again."}, over},
	TriedAgain: {
		ForAgent{Follow, "This attempt failed, and the request was made again. Follow the one in followed_by.", "The first attempt did not go through, and it was asked for again."},
		ForPerson{Follow, Badge{Word: "Tried again"}, "This was tried again", "This attempt did not go through, and a later request took its place."},
		ForStaff{Step: Follow}},
}
