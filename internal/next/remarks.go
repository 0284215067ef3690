package next

import "github.com/handfast/handfast/internal/say"

// Names for a request, which other messages take as {what}.
const (
	WithAmount say.Message = "{what} of {amount}"
	Unnamed    say.Message = "Your request" // the company has no such action, so its name is the agent's own text
)

// Remarks go with a row's words for the person, whatever its state.
const (
	OtherAmount      say.Message = "You asked for {asked}, and the company offers {amount}."
	OtherTerms       say.Message = "The company's terms are not exactly those that you asked for."
	EarlierDone      say.Message = "Before this request, on {date}, there was: {what}, with the receipt {receipt}."
	EarlierUnknown   say.Message = "Before this request, on {date}, there was: {what}, whose outcome is not known yet."
	Repeats          say.Message = "That is the outcome of the earlier request: asking again has started nothing new."
	SeeTheCard       say.Message = "The card in this window shows anything that is needed from you."
	RecordsFailing   say.Message = "The company has had trouble reading its records. If the page cannot check this, tell me."
	AgainstYourLimit say.Message = "It goes against a limit that was set for you."
	StaffMustLook    say.Message = "A member of staff has to look at this before it can go ahead."
	ApproveAfresh    say.Message = "An earlier approval no longer counts, so these terms need a new one."
	AskedAfterReview say.Message = "An earlier approval no longer counts, so you will be asked for a new one if staff pass this."
	NothingMore      say.Message = "You need do nothing more."
	InDoubt          say.Message = "The company had to restore its records from a backup, so this may have been carried out already: {what}. Its reference is {reference}."
	MayBeDone        say.Message = "We had to restore our records from a backup, so this may have been done already."
)

// Remarks go with a row's next step for the agent.
const (
	MayClose        Advice = "Close the case if nothing else is needed."
	LeaveOpen       Advice = "Something else in this case is still open, so do not close it."
	WithdrawSlip    Advice = "Another request in this case names something that the account does not have. Withdraw that one, unless it is still wanted."
	CaseIsClosed    Advice = "This case is closed. Open a new case for anything more."
	ClosingEnded    Advice = "Closing ended requests that had not been carried out. Pass on tell_person, which names them."
	HasAlternatives Advice = "The alternatives are what could be allowed instead."
	CanList         Advice = "my_orders lists the references that the account has."
	HasLike         Advice = "An earlier request in this case used the reference in company_resource_ref, which may be the one that is meant."
	NeedNotPick     Advice = "Or spare them that: call my_orders, and ask again with the reference of the one that they mean."
	IsRepeat        Advice = "This repeats an earlier outcome, and nothing was sent now."
	CanBeRepeated   Advice = "If the customer wants it again, call once more, with no idempotency_key or a new one: that is a new request."
	PageMayFail     Advice = "The company's latest attempt to read its own records failed, so approving may not be possible. " +
		"If the page cannot check the request, do not wait: ask for a person."
)

// These rows are for a case that has no request to speak of. Its agent's words are the same whatever brought staff in:
// somebody may be listening who must not learn that a concern was raised.
var (
	CaseWithStaff = Row{
		Agent: ForAgent{Wait, staffHaveIt,
			"The company's staff will take it from here, under the reference {reference}. They aim to answer within {hours} hours. {route}"},
		Person: ForPerson{Wait, withStaff, "Staff are reviewing this", "Nothing will be done in the meantime."}}
	CaseEmpty = Row{
		Agent:  ForAgent{Step: Nothing, Next: "Make a request."},
		Person: ForPerson{Nothing, Badge{"Open", "info"}, "There is nothing to approve", "No request is waiting for you here."}}
	CaseOver = Row{
		Person: ForPerson{Nothing, Badge{Word: "Closed"}, "This case is closed", "Nothing more can be asked for in it."}}
)

// NotOpened stands in an account's list for a request that nothing yet shows to be the account's own.
var NotOpened = ForPerson{Step: Wait, Badge: Badge{Word: "Not opened"}}
