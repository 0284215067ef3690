package expr

import (
	"errors"
	"math"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

var errTruncates = errors.New("int() drops a fraction, and 19.99 * 100.0 is just under 1999: " +
	"read money with minor(amount, currency), and round anything else first, as in int(math.round(x))")

var rounding = []string{"math.round", "math.floor", "math.ceil", "math.trunc"}

// Truncation returns an error if an expression takes the int() of a double that was not rounded first.
func Truncation(checked *cel.Ast) (err error) {
	tree := checked.NativeRep()
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(node ast.Expr) {
		if call := node.AsCall(); call.FunctionName() == "int" {
			operand := call.Args()[0]
			if tree.GetType(operand.ID()).Kind() == types.DoubleKind && !slices.Contains(rounding, operand.AsCall().FunctionName()) {
				err = errTruncates
			}
		}
	}))
	return err
}

// ExactInt makes int() fail on a fraction as a program runs. It is for values whose types are unknown when it is compiled,
// where Truncation cannot refuse int(order.total) * 100.
var ExactInt = replacing(map[string]function{
	"int": intOrElse(MoneyError("int() would drop a fraction: read money with minor(amount, currency), or round it first")),
})

// intOrElse is int(), which gives the error where it would otherwise drop a fraction.
func intOrElse(err error) function {
	return func(args ...ref.Val) ref.Val {
		if hasFraction(args[0]) {
			return types.WrapErr(err)
		}
		return args[0].ConvertToType(types.IntType)
	}
}

func hasFraction(v ref.Val) bool {
	f, isDouble := v.(types.Double)
	return isDouble && math.Trunc(float64(f)) != float64(f)
}
