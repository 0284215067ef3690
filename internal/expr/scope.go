package expr

import (
	"errors"
	"slices"
	"sync"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/sh"
)

// The names in Scope.Gaps for a missing amount and a missing terms record. Any other name there is a term's.
const (
	FinancialGap = "financial"
	RecordGap    = "terms_record"
)

// Let is a named value. It is worked out when it is first read.
type Let struct {
	Name    string
	Program *Program
}

// Scope holds the values of the variables. It is for one goroutine.
type Scope struct {
	Proposal sh.Proposal // read as proposal, or as request in an offer
	Terms    sh.Terms
	Facts    Object
	Record   Object
	Tables   Object
	History  interface{ Events() []any }
	Now      time.Time
	Value    sh.Value // of the boundary whose meaning is being checked
	Lets     []Let
	// IdentifiedBy is how the company knows a conversation's customer.
	IdentifiedBy string
	// Numbers names the terms that are declared as numbers, and ValueIsNumber says the same of Value.
	Numbers       []string
	ValueIsNumber bool
	// Gaps names the terms that are missing, invalid or not yet known.
	Gaps []string

	readGap    bool
	readAnyGap bool
	widened    bool // a whole number has been read as a double
	keepWhole  bool // whole numbers are being read as integers
	seekAmount bool // see NeedsAmount
	results    []letResult
	views      [viewCount]view
}

type letResult struct {
	value   ref.Val
	readGap bool
}

var scopes = sync.Pool{New: func() any { return new(Scope) }}

// NewScope returns an empty scope. Release it after use.
func NewScope() *Scope { return scopes.Get().(*Scope) }

// Release gives the scope up for reuse.
func (s *Scope) Release() {
	*s = Scope{}
	scopes.Put(s)
}

// Forget drops what has been worked out, after a change to the terms.
func (s *Scope) Forget() { s.results = nil }

// ReadGap reports whether the last expression read one of the Gaps.
func (s *Scope) ReadGap() bool { return s.readGap }

// WatchGaps starts the time that ReadAnyGap reports on.
func (s *Scope) WatchGaps() { s.readAnyGap = false }

// ReadAnyGap reports whether any expression since WatchGaps has read one of the Gaps.
func (s *Scope) ReadAnyGap() bool { return s.readAnyGap }

// Test evaluates a condition.
func (s *Scope) Test(p *Program) (bool, error) {
	val, err := s.eval(p)
	if err != nil {
		return false, err
	}
	b, ok := val.(types.Bool)
	if !ok {
		return false, errors.New("the result is not true or false")
	}
	return bool(b), nil
}

// Scalar evaluates the value of a term.
func (s *Scope) Scalar(p *Program) (sh.Value, error) {
	val, err := s.eval(p)
	if err != nil {
		return sh.Value{}, err
	}
	return toScalar(val)
}

// JSON evaluates a member of a terms record.
func (s *Scope) JSON(p *Program) (jsontext.Value, error) {
	val, err := s.eval(p)
	if err != nil {
		return nil, err
	}
	data, err := policyCodec.Data(val)
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// eval reads every declared number as a double. CEL does not mix doubles and integers in arithmetic, so an expression
// such as terms.weight * 100 can work only on a whole number read as an integer: it gets a second try that way.
func (s *Scope) eval(p *Program) (ref.Val, error) {
	val, err := s.run(p)
	if err == nil || !s.widened {
		return val, err
	}
	results, readGap := s.results, s.readGap
	s.results, s.keepWhole = nil, true
	val, again := s.run(p)
	s.results, s.keepWhole = results, false
	if errors.Is(again, errNoAmount) {
		return nil, again
	}
	if again != nil {
		s.readGap = s.readGap || readGap
		return nil, err
	}
	return val, nil
}

// scalar returns a term or a boundary's value as expressions see it.
func (s *Scope) scalar(v sh.Value, isNumber bool) ref.Val {
	val := fromScalar(v)
	if n, whole := val.(types.Int); whole && isNumber && !s.keepWhole {
		s.widened = true
		return types.Double(n)
	}
	return val
}

func (s *Scope) run(p *Program) (ref.Val, error) {
	s.readGap = false
	val, _, err := p.program.Eval(s)
	s.readAnyGap = s.readAnyGap || s.readGap
	return val, err
}

func (s *Scope) note(name string) { s.readGap = s.readGap || slices.Contains(s.Gaps, name) }

// Parent is part of cel.Activation.
func (s *Scope) Parent() cel.Activation { return nil }

// ResolveName is part of cel.Activation.
func (s *Scope) ResolveName(name string) (any, bool) {
	switch name {
	case "proposal", "request":
		if s.seekAmount {
			return noAmount{s.view(proposalView)}, true
		}
		return s.view(proposalView), true
	case "terms":
		return s.view(settledView), true
	case "facts":
		return s.Facts, s.Facts != nil
	case "record":
		s.note(RecordGap)
		return s.Record, s.Record != nil
	case "tables":
		return s.Tables, true
	case "history":
		return s.History.Events(), true
	case "identified_by":
		return types.String(s.IdentifiedBy), true
	case "now":
		return types.Timestamp{Time: s.Now.UTC()}, true
	case "value":
		return s.scalar(s.Value, s.ValueIsNumber), true
	}
	if i := slices.IndexFunc(s.Lets, func(l Let) bool { return l.Name == name }); i >= 0 {
		return s.let(i), true
	}
	// Only a proxied tool has these two, so an action's let values may have their names.
	switch name {
	case "args":
		return s.ResolveName("record")
	case "account":
		return s.Facts["owner"], s.Facts != nil
	}
	return nil, false
}

func (s *Scope) let(i int) ref.Val {
	if s.results == nil {
		s.results = make([]letResult, len(s.Lets))
	}
	if s.results[i].value == nil {
		outer := s.readGap
		val, err := s.run(s.Lets[i].Program)
		if err != nil {
			val = types.NewErr("%s: %v", s.Lets[i].Name, err)
		}
		s.results[i], s.readGap = letResult{val, s.readGap}, outer
	}
	s.readGap = s.readGap || s.results[i].readGap
	return s.results[i].value
}

var historyType = &Type{Kind: List, Elem: structOf("event",
	scalar("action_type", String), scalar("amount_minor", Integer), scalar("currency", String),
	scalar("at", instant), scalar("same_case", Boolean))}

// Event returns one entry of history.
func Event(actionType string, amountMinor int64, currency string, at time.Time, sameCase bool) Object {
	return Object{
		"action_type": actionType, "amount_minor": amountMinor, "currency": currency, "at": at.UTC(), "same_case": sameCase,
	}
}
