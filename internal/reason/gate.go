package reason

import (
	"strings"

	"github.com/handfast/handfast/sh"
)

// The codes that the gate gives.
const (
	ExecutionPaused     = "EXECUTION_PAUSED"
	CompanyCapReached   = "COMPANY_CAP_REACHED"
	ResourceBusy        = "RESOURCE_BUSY"
	AccountBusy         = "ACCOUNT_BUSY"
	PolicyOutdated      = "POLICY_OUTDATED"
	ExecutorUnavailable = "EXECUTOR_UNAVAILABLE"
	ExecutorUnfit       = "EXECUTOR_UNFIT"
	VerifierUnavailable = "VERIFIER_UNAVAILABLE"
	Reconciling         = "RECONCILING"
	RepeatAction        = "REPEAT_ACTION"
	ResourceAlias       = "RESOURCE_ALIAS"
	PersonDeclined      = "PERSON_DECLINED"
	PersonWithdrew      = "PERSON_WITHDREW"
	RequestReplaced     = "REQUEST_REPLACED"
	RequestWithdrawn    = "REQUEST_WITHDRAWN"
	ReviewRefused       = "REVIEW_REFUSED"
	CaseClosed          = "CASE_CLOSED"
	Ready               = "READY"
)

// gateHolds follow the engine's reasons, in the order in which the gate finds them.
var gateHolds = []Row{
	{Code: ExecutionPaused, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "The company has paused all actions for now.",
		NextStep:    "Wait. It will go ahead when the company resumes, if the approval still stands."},
	{Code: CompanyCapReached, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "The company cannot carry out more actions of this kind just now.",
		NextStep:    "Wait. Staff have been told, and it will go ahead when it can, if the approval still stands."},
	{Code: ResourceBusy, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "Another action on this resource has not been settled yet.",
		NextStep:    "Wait. This is assessed again once that one is settled."},
	{Code: AccountBusy, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "Another action on this account has not been settled yet.",
		NextStep:    "Wait. This is assessed again once that one is settled."},
	{Code: PolicyOutdated, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "The company's policy has just changed, and this has not been assessed under the new one yet.",
		NextStep:    "Wait. It is assessed again automatically."},
	{Code: ExecutorUnavailable, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "The system that carries this out could not be reached. Nothing was sent.",
		NextStep:    "Wait. It is tried again automatically."},
	{Code: ExecutorUnfit, Effect: sh.Hold, ClearedBy: Staff, WastesApproval: true,
		Explanation: "The company's system could not carry this out as it stands.",
		NextStep:    "There is nothing to approve. Staff have to look into it: ask for a person, or for other terms.",
		ForHolder:   "Our system could not carry this out as it stands. Choose “I need help”."},
	{Code: VerifierUnavailable, Effect: sh.Hold, ClearedBy: Time,
		Explanation: "The issuer of the mandate could not say whether it still stands.",
		NextStep:    "Wait, or ask the account holder to approve."},
	{Code: Reconciling, Effect: sh.Hold, ClearedBy: Time, WastesApproval: true,
		Explanation: "The company's records were restored, and it has not yet confirmed that this was never carried out.",
		NextStep:    "Wait. It is checked again automatically."},
	{Code: RepeatAction, Effect: sh.Hold, ClearedBy: Holder, AskedOnPage: true,
		Explanation: "An action like this one has already been sent or carried out.",
		NextStep:    "If a second one is really wanted, the account holder must approve it after seeing the first."},
	{Code: ResourceAlias, Effect: sh.Hold, ClearedBy: NewTerms, WastesApproval: true,
		Explanation: "The company knows this resource under a different reference.",
		NextStep:    "Ask again with the reference exactly as the company gives it."},
}

// endings are shown in place of a request's last decision.
var endings = []Row{
	{Code: PersonDeclined, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "The account holder declined this request.",
		NextStep:    "Do not ask again unless they tell you to."},
	{Code: PersonWithdrew, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "The account holder withdrew this request before it was carried out.",
		NextStep:    "Do not ask again unless they tell you to."},
	{Code: RequestReplaced, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "A later request on other terms took the place of this one.",
		NextStep:    "Follow the later request."},
	{Code: RequestWithdrawn, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "The request was withdrawn before it was carried out.",
		NextStep:    "Nothing more is needed. Ask again if it is wanted after all."},
	{Code: ReviewRefused, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "Staff looked at this request and did not pass it.",
		NextStep:    "Ask for something else, or for a person."},
	{Code: CaseClosed, Effect: sh.Deny, ClearedBy: Nobody,
		Explanation: "The case was closed before this request was carried out.",
		NextStep:    "Open a new case if it is still wanted."},
}

// tickets appear only in help desk tickets.
var tickets = []Row{
	{Code: Ready, Effect: sh.Allow, ClearedBy: Staff,
		Explanation: "This is allowed, and is carried out by staff.",
		NextStep:    "Start it in the console first."},
	Outcome("not_started"), Outcome("sending"), Outcome("pending"), Outcome("completed"),
	Outcome("failed"), Outcome("unknown"), Outcome("reversed"),
}

// Outcome is the row for an execution, in a status, that staff must look into.
func Outcome(status string) Row {
	return Row{Code: "OUTCOME_" + strings.ToUpper(status), Effect: sh.Hold, ClearedBy: Staff,
		Explanation: "The action's outcome needs a person.",
		NextStep:    "Do not repeat it by hand. Check the back office, and record what happened in the console."}
}
