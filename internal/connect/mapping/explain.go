package mapping

import (
	"errors"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"

	"github.com/handfast/handfast/internal/expr"
)

// explain says what went wrong, and in which part of the expression.
func (e *Expr) explain(err error) string {
	cause := e.cause(err)
	failure, ok := errors.AsType[*types.Err](err)
	if !ok {
		return cause
	}
	tree := e.ast.NativeRep()
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), func(n ast.NavigableExpr) bool { return n.ID() == failure.NodeID() }) {
		if part, err := parser.Unparse(node, tree.SourceInfo()); err == nil {
			return cause + ", in " + part
		}
	}
	return cause
}

// cause passes on only those of CEL's messages that cannot quote somebody's data.
func (e *Expr) cause(err error) string {
	message := err.Error()
	key, isKey := strings.CutPrefix(message, "no such key: ")
	switch {
	case errors.As(err, new(expr.MoneyError)), isKey && strings.Contains(e.ast.Source().Content(), key):
		return message
	case isKey:
		return "no such key"
	case strings.HasPrefix(message, "no such overload"):
		return "a value has the wrong type"
	case strings.Contains(message, "cost limit"):
		return "the expression takes too many steps"
	}
	return "the expression cannot be evaluated on these values"
}
