package toolfacts

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/values"
)

// maxEach bounds a list that the agent may have written.
const maxEach = 50

// These say which part failed, and not why: CEL's own words may quote a customer's data.
var (
	errEach = fmt.Errorf("each must give a list of at most %d items", maxEach)
	errKeep = errors.New("keep does not fit the tool's result")
)

// fact makes a lookup when it is first read.
func (c *Call) fact(name string) (any, bool) {
	lookup := c.parts().Lookups[name]
	return c.once(name, func() (value jsontext.Value, err error) {
		if value = c.Known[name]; value != nil {
			return value, nil
		}
		if lookup.Each == nil {
			value, err = c.lookUp(name, lookup, c.variable)
		} else {
			value, err = c.lookUpEach(name, lookup)
		}
		if err == nil {
			values.Set(&c.Known, name, value)
		}
		return value, err
	})
}

func (c *Call) lookUpEach(name string, lookup *compiled.Lookup) (jsontext.Value, error) {
	value, err := lookup.Each.Eval(c.variable)
	items, isList := value.([]any)
	if err != nil || !isList || len(items) > maxEach {
		return nil, errEach
	}
	results := make([]jsontext.Value, len(items))
	for i, item := range items {
		if results[i], err = c.lookUp(name, lookup, with(c.variable, "item", item)); err != nil {
			return nil, err
		}
	}
	return json.Marshal(results)
}

func (c *Call) lookUp(name string, lookup *compiled.Lookup, variables expr.Lazy) (jsontext.Value, error) {
	arguments := map[string]any{}
	for _, argument := range lookup.Arguments {
		value, err := argument.Program.Eval(variables)
		if err != nil {
			return nil, fmt.Errorf("its argument %s (line %d) cannot be worked out", argument.Name, argument.Line)
		}
		if value != nil {
			arguments[argument.Name] = value
		}
	}
	encoded, err := json.Marshal(arguments, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	result, err := c.heard(c.Use(name, lookup.Tool, encoded))
	if err != nil || lookup.Keep == nil {
		return result, err
	}
	parsed, err := expr.Exact.Parse(result)
	if err != nil {
		return nil, errKeep
	}
	kept, err := lookup.Keep.Eval(with(variables, "result", parsed))
	if err != nil {
		return nil, errKeep
	}
	return json.Marshal(kept, json.Deterministic(true))
}
