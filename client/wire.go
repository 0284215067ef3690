package client

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/sh"
)

// Ask is a request for an action. It binds nobody.
type Ask struct {
	ActionType  string         `json:"action_type"`
	ResourceRef string         `json:"resource_ref,omitzero"`
	Terms       sh.Terms       `json:"material_terms,omitzero"`
	Financial   *sh.Financial  `json:"financial,omitzero"`
	Record      jsontext.Value `json:"terms_record,omitzero"`
	// IdempotencyKey is needed only to ask for the same thing a second time.
	IdempotencyKey string `json:"idempotency_key,omitzero"`
}

// Concern reports a safeguarding indicator: coercion, understanding, safety or disputed_authority.
type Concern struct {
	Kind    string   `json:"kind"`
	Actions []string `json:"actions,omitzero"` // none means all
	Note    string   `json:"note,omitzero"`
}

// Company is what a company says of itself.
type Company struct {
	Name       string   `json:"company"`
	Disclosure string   `json:"disclosure"`
	Versions   []string `json:"versions"`
	Actions    []Action `json:"actions"`
	HumanRoute string   `json:"human_route"`
}

// Action is a company's own account of an action that it supports.
type Action struct {
	Type         string      `json:"action_type"`
	Meaning      string      `json:"meaning"`
	Category     sh.Category `json:"category"`
	Effects      []string    `json:"effects,omitzero"`
	Irreversible bool        `json:"irreversible"`
}

// Report is what the company says of a request.
type Report struct {
	ActionType   string      `json:"action_type"`
	ResourceRef  string      `json:"resource_ref"`
	Decision     sh.Decision `json:"decision"`
	Reasons      []sh.Reason `json:"reasons"`
	NextStep     string      `json:"next_step"`
	Accepted     bool        `json:"accepted"`
	Execution    Execution   `json:"execution"`
	Answer       string      `json:"answer,omitzero"` // public information
	Alternatives []string    `json:"alternatives,omitzero"`
	Handover     *Handover   `json:"handover,omitzero"`
}

// Execution is what the company says has really happened.
type Execution struct {
	Status     Status         `json:"status"`
	ReceiptRef string         `json:"receipt_ref,omitzero"`
	Data       jsontext.Value `json:"data,omitzero"` // protected information
}

// Status is how far an action has got.
type Status string

// The statuses of an execution.
const (
	NotStarted Status = "not_started"
	Sending    Status = "sending"
	Pending    Status = "pending"
	Completed  Status = "completed"
	Failed     Status = "failed"
	Unknown    Status = "unknown"
	Reversed   Status = "reversed"
	Unanswered Status = "unanswered" // it may have happened, and is safe to ask for again
)

var statuses = []Status{NotStarted, Sending, Pending, Completed, Failed, Unknown, Reversed, Unanswered}

// Handover is the company's word that a member of staff has the case.
type Handover struct {
	Role       string `json:"responsible_role"`
	HumanRoute string `json:"human_route"`
}

type opened struct {
	CaseID string `json:"case_id"`
	Token  string `json:"token"`
}

type declarationView struct {
	SHA256  string `json:"sha256"`
	Pending struct {
		SHA256 string `json:"sha256"`
	} `json:"pending_revision"`
}

type caseView struct {
	MandateID string        `json:"mandate_id"`
	Requests  []requestView `json:"requests"`
}

// requestView leaves out tell_person, which would pass the approval URL on unchecked.
type requestView struct {
	Report
	RequestID   string         `json:"request_id"`
	ApprovalURL string         `json:"approval_url"`
	Proposal    jsontext.Value `json:"proposal,omitzero"`
	Record      jsontext.Value `json:"terms_record,omitzero"`
}

type acceptance struct {
	ProposalID string `json:"proposal_id"`
	Proof      string `json:"proof,omitzero"`
}

type authority struct {
	Proof        string `json:"proof"`
	MandateID    string `json:"mandate_id,omitzero"`
	MandateToken string `json:"mandate_token,omitzero"`
}

type handoverNote struct {
	Note string `json:"note,omitzero"`
}
