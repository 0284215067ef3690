package policytest

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/yamldoc"
)

// Schema returns the JSON Schema of a file of policy tests, for editors.
func Schema() (jsontext.Value, error) { return yamldoc.Schema[testFile]("Handfast policy tests") }

type data = yamldoc.At[yamldoc.JSON]

type testFile struct {
	Now      yamldoc.At[string]     `yaml:"now,required" doc:"The fixed clock, in RFC 3339."`
	Fixtures yamldoc.JSON           `yaml:"fixtures" doc:"A place for YAML anchors. It is not otherwise read."`
	Cases    []yamldoc.At[testCase] `yaml:"cases,required"`
}

type testCase struct {
	Name         string             `yaml:"name,required"`
	Now          yamldoc.At[string] `yaml:"now" doc:"The clock for this case alone."`
	Request      data               `yaml:"request" doc:"action_type, and any material_terms, financial and terms_record."`
	Call         data               `yaml:"call" doc:"In place of request, for a proxied tool: tool, arguments and, if its owner reads it, result."`
	Supplied     data               `yaml:"supplied" doc:"material_terms, financial and terms_record from staff."`
	Facts        data               `yaml:"facts" doc:"What the back office says. The account is the owner unless owner is given."`
	FactsByStaff bool               `yaml:"facts_by_staff" doc:"Staff type the facts, so they are compared with those of the earlier actions. Default false."`
	Account      yamldoc.At[string] `yaml:"account" doc:"Who is signed in. Default: the owner."`
	IdentifiedBy string             `yaml:"identified_by" doc:"How the company knows a conversation's customer, such as login. Default: empty, as outside a conversation."`
	Approved     yamldoc.At[bool]   `yaml:"approved" doc:"Whether the account holder approves. Default true."`
	Reviews      []string           `yaml:"reviews" doc:"The roles that have reviewed the proposal."`
	Declaration  data               `yaml:"declaration" doc:"Changes to a declaration that permits everything."`
	History      data               `yaml:"history" doc:"Earlier actions on the resource: action_type, at, amount_minor, currency, same_case, and refundable_minor as it was before."`
	Spent        data               `yaml:"spent" doc:"The account's ledger: action_type, amount_minor, currency, at."`
	Concerns     data               `yaml:"concerns" doc:"Open concerns: kind, source, actions."`
	Restrictions data               `yaml:"restrictions" doc:"Open restrictions: reason, actions."`
	Usage        data               `yaml:"usage" doc:"loops, minutes, tokens, confidence."`
	Expect       expectation        `yaml:"expect,required"`
}

type expectation struct {
	Decision string   `yaml:"decision,required" enum:"allow,deny,hold,escalate"`
	Reasons  []string `yaml:"reasons" doc:"The exact set of codes. Leave out to accept any."`
	Offer    data     `yaml:"offer" doc:"Terms that the offer must have, with amount_minor and currency."`

	InChat yamldoc.At[bool] `yaml:"confirm_in_chat" doc:"Whether the proposal could be confirmed in the company's chat window."`
}
