package mapping

import (
	"slices"

	"cel.dev/cel-go/cel"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/expr"
)

// undecided is the state by which a mapping leaves an order to staff, such as one that was only partly carried out.
const undecided = "unknown"

type outcomeReader struct {
	state, receipt, detail *Expr
	data                   Fields
	check                  func(connect.Outcome) error
}

func newOutcomeReader(s Scope, cfg Outcome, check func(connect.Outcome) error) outcomeReader {
	return outcomeReader{
		state:   stateOf(s.At("state"), cfg.State),
		receipt: s.At("receipt").Expr(cfg.Receipt),
		detail:  s.At("detail").optional(cfg.Detail, cel.StringType),
		data:    s.At("data").Fields(cfg.Data),
		check:   check,
	}
}

var states = []connect.State{connect.Completed, connect.Pending, connect.Failed, connect.Absent, undecided}

// stateOf compiles a state, and refuses any result that is written out and is not one.
func stateOf(s Scope, source string) *Expr {
	e := s.typed(source, cel.StringType)
	if e == nil {
		return nil
	}
	for _, word := range expr.FixedTexts(e.ast.NativeRep().Expr()) {
		if !slices.Contains(states, connect.State(word)) {
			s.Fault("%q is not a state; want one of %q", word, states)
		}
	}
	return e
}

func (r outcomeReader) read(answer Vars) (connect.Outcome, error) {
	state, err := r.state.Text(answer)
	outcome := connect.Outcome{State: connect.State(state)}
	switch outcome.State {
	case connect.Completed:
		if outcome.Receipt, err = r.receipt.Text(answer); err == nil && len(r.data) > 0 {
			outcome.Data, err = r.data.JSON(answer)
		}
	case connect.Failed:
		outcome.Detail = r.explain(answer)
	case undecided:
		err = r.state.Errorf("%w", &connect.UndecidedError{Detail: r.explain(answer)})
	}
	if err != nil {
		return connect.Outcome{}, err
	}
	if err := r.check(outcome); err != nil {
		return connect.Outcome{}, r.state.Errorf("%w", err)
	}
	return outcome, nil
}

// explain gives the back office's reason for a failure or an unknown outcome, or "". A refusal stands even if its reason cannot be read.
func (r outcomeReader) explain(answer Vars) string {
	if r.detail == nil {
		return ""
	}
	detail, _ := r.detail.Text(answer)
	return detail
}
