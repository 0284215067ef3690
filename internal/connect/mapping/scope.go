package mapping

import (
	"fmt"
	"maps"
	"slices"

	"cel.dev/cel-go/cel"

	"github.com/handfast/handfast/internal/expr"
)

// maxCost bounds one evaluation, far above what reshaping an answer needs.
const maxCost = 5_000_000

// Scope is a place in the configuration and the variables that can be named there.
// It collects faults, so that all of them are reported together.
type Scope struct {
	env    *cel.Env
	path   string
	faults *[]error

	lacking  []string
	watchers []names
}

func newScope() Scope { return Scope{env: expr.Library(), faults: new([]error)} }

// At returns the scope of a field.
func (s Scope) At(field string) Scope {
	if s.path != "" {
		field = s.path + "." + field
	}
	s.path = field
	return s
}

// Fault records something wrong at this place.
func (s Scope) Fault(format string, args ...any) {
	*s.faults = append(*s.faults, fmt.Errorf("%s: %s", s.path, fmt.Sprintf(format, args...)))
}

func (s Scope) with(typ *cel.Type, names ...string) Scope {
	var variables []cel.EnvOption
	for _, name := range names {
		variables = append(variables, cel.Variable(name, typ))
	}
	env, err := s.env.Extend(variables...)
	if err != nil {
		s.Fault("%v", err)
		return s
	}
	s.env = env
	return s
}

// withQuery declares what every expression can name.
func (s Scope) withQuery() Scope {
	return s.with(cel.StringType, "action_type", "resource_ref", "account").with(cel.DynType, "terms", "record")
}

// withOrder adds what is known once a proposal has been allowed.
func (s Scope) withOrder() Scope {
	return s.with(cel.StringType, "key", "case_id").with(cel.DynType, "proposal", "facts")
}

// withReply adds an answer.
func (s Scope) withReply() Scope {
	return s.with(cel.IntType, "status").with(cel.StringType, "text").with(cel.DynType, "response", "headers", "errors")
}

// compiles reports whether every name in source is known here.
func (s Scope) compiles(source string) bool {
	_, issues := s.env.Compile(source)
	return issues.Err() == nil
}

// Expr compiles a required expression. After a fault it returns nil, and the connector is never used.
func (s Scope) Expr(source string) *Expr { return s.typed(source, cel.DynType) }

func (s Scope) typed(source string, want *cel.Type) *Expr {
	if source == "" {
		s.Fault("required: want an expression")
		return nil
	}
	ast, issues := s.env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		s.Fault("%s, at column %d of %q; this is an expression, so plain text needs quotes of its own, as in \"'text'\"",
			first.Message, first.Location.Column()+1, source)
		return nil
	}
	if got := ast.OutputType(); !want.IsAssignableType(got) && !got.IsAssignableType(want) && got.Kind() != want.Kind() {
		s.Fault("the expression gives %s; want %s", got, want)
		return nil
	}
	if err := expr.Truncation(ast); err != nil {
		s.Fault("%v", err)
		return nil
	}
	program, err := s.env.Program(ast, cel.CostLimit(maxCost), expr.ExactInt)
	if err != nil {
		s.Fault("%v", err)
		return nil
	}
	compiled := &Expr{path: s.path, ast: ast, program: program}
	for _, name := range s.lacking {
		if compiled.reads()[name] {
			s.Fault("this kind of connector's answers have no %s: use text or response", name)
		}
	}
	s.note(compiled)
	return compiled
}

func (s Scope) optional(source string, want *cel.Type) *Expr {
	if source == "" {
		return nil
	}
	return s.typed(source, want)
}

// Fields compiles an expression for each name.
func (s Scope) Fields(sources map[string]string) Fields {
	fields := Fields{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		fields[name] = s.At(name).Expr(sources[name])
	}
	return fields
}
