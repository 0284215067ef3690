package mapping

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"cel.dev/cel-go/cel"
)

// maxEach bounds a list that the counterparty may have written.
const maxEach = 50

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

type step struct {
	name              string
	when, each, value *Expr
	optional          bool
	fetch             *fetch // nil for a step that only works a value out
	reads             names
}

// steps compiles a chain, and returns the scope before each step and after the last.
func (b builder[C]) steps(s Scope, configs []Step[C]) ([]step, []Scope) {
	var steps []step
	scopes := []Scope{s}
	for i, cfg := range configs {
		here, reads := s.At(fmt.Sprintf("steps[%d]", i)).watch()
		compiled := step{name: cfg.Name, optional: cfg.Optional, reads: reads}
		compiled.when, compiled.each, here = here.whenAndEach(cfg.When, cfg.Each)
		if cfg.Value == "" || calls(cfg.Call, cfg.List, cfg.MissingWhen) {
			compiled.fetch = new(b.fetch(here, cfg.Call, cfg.List, cfg.MissingWhen))
			here = here.withReply()
		}
		compiled.value = here.At("value").optional(cfg.Value, cel.DynType)
		steps = append(steps, compiled)

		if everything := s.withReply().with(cel.DynType, "item", "element", "cursor"); everything.compiles(cfg.Name) {
			here.At("name").Fault("%q already means something here; choose another", cfg.Name)
		} else if !identifier.MatchString(cfg.Name) {
			here.At("name").Fault("want a word of letters, digits and underscores, such as order")
		} else {
			s = s.with(cel.DynType, cfg.Name)
		}
		scopes = append(scopes, s)
	}
	return steps, scopes
}

// whenAndEach compiles the two fields that say how often a call is made, and returns the scope of the call itself.
func (s Scope) whenAndEach(when, each string) (condition, list *Expr, call Scope) {
	condition, list = s.At("when").optional(when, cel.BoolType), s.At("each").optional(each, anyList)
	if each != "" {
		s = s.with(cel.DynType, "item")
	}
	return condition, list, s
}

// calls reports whether any part of a call is configured.
func calls[C any](call C, list List, missingWhen string) bool {
	return !reflect.ValueOf(&call).Elem().IsZero() || list != (List{}) || missingWhen != ""
}

// runSteps adds each step's result to vars.
func runSteps(ctx context.Context, steps []step, vars Vars, spent *budget) error {
	for _, s := range steps {
		result, err := s.run(ctx, vars, spent)
		if err != nil {
			return err
		}
		vars[s.name] = result
	}
	return nil
}

func (s step) run(ctx context.Context, vars Vars, spent *budget) (any, error) {
	if wanted, err := s.when.holds(vars, true); err != nil || !wanted {
		return nil, err
	}
	if s.each == nil {
		return s.once(ctx, vars, spent)
	}
	items, err := boundedList(s.each, vars)
	if err != nil {
		return nil, err
	}
	results := make([]any, len(items))
	for i, item := range items {
		if results[i], err = s.once(ctx, vars.with("item", item), spent); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func boundedList(each *Expr, vars Vars) ([]any, error) {
	items, err := evalAs[[]any](each, vars, "a list")
	if len(items) > maxEach {
		return nil, each.Errorf("the list has %d items; the most is %d", len(items), maxEach)
	}
	return items, err
}

func (s step) once(ctx context.Context, vars Vars, spent *budget) (any, error) {
	if s.fetch == nil {
		return s.value.Eval(vars)
	}
	answer, err := s.fetch.run(ctx, vars, spent)
	switch {
	case s.optional && errors.Is(err, errMissing):
		return nil, nil
	case err != nil || s.value == nil:
		return answer["response"], err
	}
	return s.value.Eval(answer)
}
