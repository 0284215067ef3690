package policy

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/sh"
)

// Action is something that the company offers.
type Action struct {
	Type         string
	Title        string // for people: "Refund"
	Meaning      string
	Version      int // of an extension's definition; 0 for a core action
	Category     sh.Category
	Effects      []string // its own core type, and those that the policy lists
	Irreversible bool
	Recurring    bool
	Creates      bool   // it makes its own resource, so it needs a verified account and no owner
	Executor     string // a name that the server's configuration binds
	Answer       string // the text of public information
	Data         Data
	Terms        []Term   // in the order that people should read them
	Record       []Column // the members of its terms record, in the same way
	Facts        []Fact   // the declared facts, which staff can attest

	Tool             string // the name of its tool for agents; empty if its arguments cannot be flat, so it has none
	ResourceArgument string // what that tool calls the resource
	ResourceMeaning  string // what that tool says the resource is; it may be empty
	ResourceTitle    string // what people call the resource, such as "line"; it may be empty
	ResourceExample  string // a reference that the tool shows as an example; it may be empty
	// ConfirmInChat is nil unless the account holder can confirm it in the company's own chat window.
	ConfirmInChat *ChatLimit
	Waived        bool // in a conversation, nobody is asked to confirm it
	SafeToResend  bool // sending it twice does no harm
	// Proxy is nil unless the action is one of the company's own MCP tools, which only the proxy serves.
	Proxy *Proxied

	ConsumerRole string // what the consumer declaration must allow
	CompanyRole  string
	// AmountAskable is whether the offer takes notice of an amount in the request.
	AmountAskable bool

	// Rules and Limits are private to the company.
	Rules  []Rule
	Limits []Limit

	sealedAction
	needsFinancial bool
	amountSetBy    Setter
	paidBy         string // empty if the terms say
}

// Does reports whether the action, on these terms, is of a type or has it as an effect.
func (a *Action) Does(effect string, terms sh.Terms) bool {
	return effect == a.Type || slices.Contains(a.Effects, effect) ||
		effect == sh.Voucher && slices.Contains(a.Effects, sh.Refund) && terms["destination"] == sh.Text("store_credit")
}

// TakesRecord reports whether a proposal needs a terms record.
func (a *Action) TakesRecord() bool { return compiled.Of(a).RecordType != nil }

// RecordSchema returns the JSON Schema of the terms record, for an agent that has to write one; nil if it takes none.
func (a *Action) RecordSchema() jsontext.Value {
	if !a.TakesRecord() {
		return nil
	}
	schema, err := json.Marshal(compiled.Of(a).RecordType.Schema(), json.Deterministic(true))
	if err != nil {
		panic(err) // a type that loaded holds only valid text
	}
	return schema
}

// NeedsFinancial reports whether every proposal needs an amount. Any proposal does if a *_minor term is above zero.
func (a *Action) NeedsFinancial() bool { return a.needsFinancial }

// AmountSetBy says who chooses the amount.
func (a *Action) AmountSetBy() Setter { return a.amountSetBy }

// Term finds the definition of a term.
func (a *Action) Term(name string) (Term, bool) {
	if term := a.term(name); term != nil {
		return *term, true
	}
	return Term{}, false
}

func (a *Action) term(name string) *Term {
	for i := range a.Terms {
		if a.Terms[i].Name == name {
			return &a.Terms[i]
		}
	}
	return nil
}

// Data is what an action uses, and why.
type Data struct {
	Sources []string
	Purpose string
}

// Rule is a condition that a proposal must meet.
type Rule struct {
	sh.Reason
	Else     sh.Decision // if there is no ReviewBy
	ReviewBy string      // the role that may pass a proposal that breaks it
	Line     int

	sealedCondition
}

// Limit is a private limit on an action's amount.
type Limit struct {
	sh.FinancialLimit
	ReviewBy string // the role that may pass a proposal that is over it
	Line     int
}

// The names in an offer that make up its financial object.
const (
	Amount      = "amount_minor"
	Currency    = "currency"
	Interval    = "interval_seconds"
	Occurrences = "max_occurrences"
)

// RecordRef is the term that names a terms record by its digest. Any action may have it.
const RecordRef = "terms_record_ref"

// ChatLimit is the most money that a confirmation in chat can move. With no Currency it can move none.
type ChatLimit struct {
	MaxAmountMinor int64
	Currency       string
}
