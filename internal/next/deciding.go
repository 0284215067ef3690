package next

// The states of a request that waits for somebody's yes, or has had it and has not been sent.
const (
	Held                 State = "held"      // by a concern, a restriction or a request for a person
	InReview             State = "in_review" // or, to all but staff, under a private hold
	ReviewAndApproval    State = "review_and_approval"
	ApprovedInReview     State = "approved_in_review"
	Superseded           State = "superseded"  // another remedy for its resource has come after it
	FeeToGive            State = "fee_to_give" // staff are to take the approval, and have not said what the company charges
	NeedsApproval        State = "needs_approval"
	NeedsConfirming      State = "needs_confirming"       // on a conversation's card
	NeedsConfirmingAloud State = "needs_confirming_aloud" // in a conversation that has no card, such as a call
	NeedsCall            State = "needs_call"             // only staff can take the approval
	NeedsAccepting       State = "needs_accepting"        // under standing authority
	Paused               State = "paused"
	Busy                 State = "busy" // behind another of the account's actions
	Delayed              State = "delayed"
	ToCarryOut           State = "to_carry_out" // by hand
)

var (
	approved = Badge{"Approved", "good"}

	approvedWithStaff = ForAgent{Wait, staffHaveIt, "The company's staff have it, under the reference {reference}: {what}. " +
		"It is approved, and has not been carried out yet. They aim to answer within {hours} hours. {route}"}
	approvedWaits = ForAgent{Wait, "It is approved, and has not been carried out yet. {advice}",
		"It is approved, and has not been carried out yet: {what}. {why}"}
	cannotGoYet = ForPerson{Wait, Badge{"Approved", "warn"}, "This is approved, and cannot go ahead yet", "It has not been carried out yet."}
)

var deciding = map[State]Row{
	Held: {waitForStaff,
		ForPerson{Wait, withStaff, "Our staff have this", "Nothing will be done in the meantime. They aim to answer within {hours} hours."},
		ForStaff{Step: ResolveHold}},
	// A call for help looks like a review, and whoever made one must not be pressed to approve. So agents get the same
	// words in these two states, and no approval URL.
	InReview: {waitForStaff,
		ForPerson{Wait, withStaff, "Staff are reviewing this", "Nothing will be done in the meantime. They aim to answer within {hours} hours."},
		ForStaff{Step: Review}},
	ReviewAndApproval: {waitForStaff,
		ForPerson{Approve, needsYou, "Do you approve this?", "Staff will review it too, before anything is done."},
		ForStaff{Step: Review}},
	ApprovedInReview: {approvedWithStaff,
		ForPerson{Wait, approved, "Staff are reviewing this", "It is approved, and goes ahead if they pass it. They aim to answer within {hours} hours."},
		ForStaff{Step: Review}},
	Superseded: {
		ForAgent{Withdraw, "Another remedy for the same thing has come after this one. Withdraw this request, unless the customer wants both: " +
			"then they can approve it at approval_url.", "This has not been carried out, and something else was chosen after it: {what}."},
		ForPerson{Withdraw, needsYou, "Do you still want this as well?", "Something else was chosen after it. Decline it, unless you want both."},
		ForStaff{Step: Withdraw}},
	FeeToGive: {waitForStaff, staffPrepare, ForStaff{Step: Offer}},
	NeedsApproval: {giveURL,
		ForPerson{Step: Approve, Badge: needsYou, Title: "Do you approve this?"}, ForStaff{Step: Approve}},
	NeedsConfirming: {
		ForAgent{Wait, "The customer has been shown a card with the exact terms. You cannot confirm for them: wait with check_case.",
			"Please check the terms on the card in this window, and confirm them if they are right: {what}."},
		ForPerson{Step: Approve, Badge: needsYou, Title: "Do you approve this?"}, ForStaff{Step: Approve}},
	NeedsConfirmingAloud: {
		ForAgent{Wait, "The company is asking the customer to confirm the exact terms. You cannot confirm for them: wait with check_case.",
			"Please check the terms that you are about to be given, and confirm them if they are right: {what}."},
		ForPerson{Step: Approve, Badge: needsYou, Title: "Do you approve this?"}, ForStaff{Step: Approve}},
	NeedsCall: {waitForStaff,
		ForPerson{Wait, withStaff, "Our staff need to take your approval", "Give them the reference {reference}. {route}"},
		ForStaff{Step: Approve}},
	NeedsAccepting: {
		ForAgent{Step: Accept, Next: "Check the proposal against the customer's wishes, then accept it with a proof of your key."},
		ForPerson{Wait, waiting, "Your agent can accept this for you", "It is within the permission that you gave. You can also approve or decline it yourself."},
		ForStaff{Wait, "It is allowed, and goes on once the customer’s agent accepts it."}},
	Paused: {approvedWaits, cannotGoYet,
		ForStaff{Wait, "Tell the customer that it is approved. It goes on once an administrator resumes execution, under Operations."}},
	Busy: {approvedWaits, cannotGoYet,
		ForStaff{Wait, "It goes on once the account’s earlier action is settled. If that waits for staff, it is on the account’s page."}},
	Delayed: {approvedWaits, cannotGoYet,
		ForStaff{Wait, "Nothing here needs you. It is assessed again by itself: tell the customer that it will take longer."}},
	ToCarryOut: {approvedWithStaff,
		ForPerson{Wait, approved, "This is approved", "It has not been carried out yet. Our staff aim to do that within {hours} hours."},
		ForStaff{Step: Start}},
}
