package expr

import (
	"math"
	"strconv"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// OverJSON returns an environment for data that no declaration has typed. JSON has one kind of number, so 2 may arrive
// where 2.5 did a moment ago. Here integers and doubles mix, division never drops a remainder, int() never drops
// a fraction, and 0.1 + 0.2 is 0.3.
func (e Env) OverJSON() Env {
	var options []cel.EnvOption
	for _, name := range rounding { // the checker takes x * 100 for an integer, whatever x turns out to be
		options = append(options, cel.Function(name, cel.Overload(name+"_whole", []*cel.Type{cel.IntType}, cel.DoubleType, cel.FunctionBinding(plainArithmetic[name]))))
	}
	e.objects.overJSON = true
	return Env{must(e.env.Extend(options...)), e.objects}
}

type function = func(args ...ref.Val) ref.Val

// replacing has a program run the given functions in place of CEL's own of the same names.
func replacing(functions map[string]function) cel.ProgramOption {
	return cel.CustomDecorator(func(i interpreter.Interpretable) (interpreter.Interpretable, error) {
		call, ok := i.(interpreter.InterpretableCall)
		if !ok || functions[call.Function()] == nil {
			return i, nil
		}
		return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), functions[call.Function()]), nil
	})
}

// plainArithmetic is the arithmetic that OverJSON describes.
var plainArithmetic = map[string]function{
	operators.Add:      operator(traits.Adder.Add),
	operators.Subtract: operator(traits.Subtractor.Subtract),
	operators.Multiply: operator(traits.Multiplier.Multiply),
	operators.Divide: operator(func(a traits.Divider, b ref.Val) ref.Val {
		x, _ := a.(types.Int)
		if y, whole := b.(types.Int); whole && y != 0 && x%y != 0 {
			return types.Double(x) / types.Double(y)
		}
		return a.Divide(b)
	}),
	"math.round": rounder(math.Round), "math.floor": rounder(math.Floor), "math.ceil": rounder(math.Ceil), "math.trunc": rounder(math.Trunc),
	"int": intOrElse(errTruncates),
}

func operator[T any](apply func(T, ref.Val) ref.Val) function {
	return func(args ...ref.Val) ref.Val {
		a, b := args[0], args[1]
		if a.Type() == types.DoubleType || b.Type() == types.DoubleType {
			a, b = widened(a), widened(b)
		}
		operand, ok := a.(T)
		if !ok {
			return types.MaybeNoSuchOverloadErr(a)
		}
		result := apply(operand, b)
		if hasFraction(result) {
			// The digits past those that a double always keeps are noise from its being binary.
			tidy, _ := strconv.ParseFloat(strconv.FormatFloat(float64(result.(types.Double)), 'g', maxDigits, 64), 64) // it reads all that it writes
			return types.Double(tidy)
		}
		return result
	}
}

func widened(v ref.Val) ref.Val {
	if n, whole := v.(types.Int); whole {
		return types.Double(n)
	}
	return v
}

func rounder(round func(float64) float64) function {
	return func(args ...ref.Val) ref.Val {
		if f, ok := widened(args[0]).(types.Double); ok {
			return types.Double(round(float64(f)))
		}
		return types.MaybeNoSuchOverloadErr(args[0])
	}
}
