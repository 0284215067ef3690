package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// costLimit stops an expression after about this many steps.
const costLimit = 1_000_000

// Condition is the kind of a rule's result: a boolean that, unlike a term, cannot be an optional.
const Condition = "condition"

// Program is a compiled expression.
type Program struct {
	// Reads is each variable that it reads, and each member that it reads straight from one.
	Reads []Read
	// TermsWithIntegers names the terms that it adds to, multiplies by or otherwise combines with an integer.
	TermsWithIntegers []string
	// Texts is each fixed text that it can give as its result.
	Texts []string
	// Mistake is a fault that does not stop it from running, so that a policy once in force can still be replayed.
	Mistake error

	program cel.Program
	result  *cel.Type
}

// Read is a use of a variable.
type Read struct {
	Variable string
	Member   string // empty for the variable itself
	Tested   bool   // it allows for the member's absence
}

// Uses reports whether the expression reads a variable.
func (p *Program) Uses(variable string) bool {
	return slices.Contains(p.Reads, Read{Variable: variable})
}

// Compile checks an expression whose result must be of a kind.
func (e Env) Compile(source, kind string) (*Program, error) {
	checked, issues := e.env.Compile(source)
	if issues.Err() != nil {
		var messages []string
		for _, issue := range issues.Errors()[:min(len(issues.Errors()), 3)] { // the rest mostly follow from these
			message := strings.TrimSuffix(issue.Message, " (in container '')")
			messages = append(messages, fmt.Sprintf("%s (at %d:%d of the expression)",
				message, max(issue.Location.Line(), 1), max(issue.Location.Column(), 0)+1))
		}
		if kind != Boolean && !strings.ContainsAny(source, `.([{'"`) {
			messages = append(messages, `plain text needs quotes of its own, as in "'none'"`)
		}
		return nil, errors.New(strings.Join(messages, "; "))
	}
	p := &Program{result: checked.OutputType(), Mistake: Truncation(checked), Texts: FixedTexts(checked.NativeRep().Expr())}
	if !e.gives(p.result, kind) {
		return nil, fmt.Errorf("the result must be %s, and this gives %s", Describe(kind, nil), p.result)
	}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	if e.objects.overJSON {
		options = append(options, replacing(plainArithmetic))
	}
	costly := false
	ast.PreOrderVisit(checked.NativeRep().Expr(), ast.NewExprVisitor(func(node ast.Expr) {
		costly = costly || mayBeCostly(checked.NativeRep(), node)
		p.TermsWithIntegers = append(p.TermsWithIntegers, termsWithIntegers(checked.NativeRep(), node)...)
		if read, ok := readOf(node); ok {
			p.Reads = append(p.Reads, read)
		}
	}))
	if costly {
		options = append(options, cel.CostLimit(costLimit))
	}
	var err error
	p.program, err = e.env.Program(checked, options...)
	return p, err
}

func (e Env) gives(result *cel.Type, kind string) bool {
	if kind == Condition {
		kind = Boolean
	} else if result.TypeName() == types.OptionalType.TypeName() {
		result = result.Parameters()[0]
	}
	return kind == Any || result.Kind() == types.DynKind || result.IsExactType(e.objects.celType(&Type{Kind: kind})) ||
		kind == Timestamp && result.Kind() == types.TimestampKind || kind == Number && result.Kind() == types.IntKind
}

// cheap are the functions that read their arguments at most once, and build nothing that grows with them.
var cheap = []string{
	operators.Conditional, operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Equals,
	operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
	operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate, operators.In,
	operators.Index, operators.OptIndex, operators.OptSelect,
	"size", "int", "double", "timestamp", "duration", "startsWith", "endsWith", "orValue", "hasValue",
}

// mayBeCostly finds what needs its steps counted. Counting makes an expression several times slower.
func mayBeCostly(checked *ast.AST, node ast.Expr) bool {
	if node.Kind() != ast.CallKind {
		return node.Kind() == ast.ComprehensionKind
	}
	function := node.AsCall().FunctionName()
	if function == operators.Add {
		arithmetic := []types.Kind{types.IntKind, types.DoubleKind, types.TimestampKind, types.DurationKind}
		return !slices.Contains(arithmetic, checked.GetType(node.ID()).Kind())
	}
	return !slices.Contains(cheap, function)
}

func readOf(node ast.Expr) (Read, bool) {
	switch node.Kind() {
	case ast.IdentKind:
		return Read{Variable: node.AsIdent()}, true
	case ast.SelectKind:
		selection := node.AsSelect()
		operand := selection.Operand()
		return Read{operand.AsIdent(), selection.FieldName(), selection.IsTestOnly()}, operand.Kind() == ast.IdentKind
	case ast.CallKind:
		function, args := node.AsCall().FunctionName(), node.AsCall().Args()
		if function == operators.Index || function == operators.OptIndex || function == operators.OptSelect {
			member, ok := args[1].AsLiteral().(types.String)
			return Read{args[0].AsIdent(), string(member), function != operators.Index}, ok && args[0].Kind() == ast.IdentKind
		}
	}
	return Read{}, false
}

var arithmeticOperators = []string{operators.Add, operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo}

func termsWithIntegers(checked *ast.AST, node ast.Expr) (names []string) {
	if !slices.Contains(arithmeticOperators, node.AsCall().FunctionName()) {
		return nil
	}
	operands := node.AsCall().Args()
	for i, operand := range operands {
		from := operand.AsSelect().Operand()
		isTerm := from.AsIdent() == "terms" || from.AsSelect().FieldName() == "material_terms"
		if isTerm && checked.GetType(operands[1-i].ID()).Kind() == types.IntKind {
			names = append(names, operand.AsSelect().FieldName())
		}
	}
	return names
}

// FixedTexts returns each text that is written out as a result of an expression, on either side of a conditional.
func FixedTexts(node ast.Expr) []string {
	if text, ok := node.AsLiteral().(types.String); ok {
		return []string{string(text)}
	}
	if call := node.AsCall(); call.FunctionName() == operators.Conditional {
		return append(FixedTexts(call.Args()[1]), FixedTexts(call.Args()[2])...)
	}
	return nil
}
