// Package toolfacts works out what a call of one of the company's own tools is about: whose it is, its resource, and the
// facts that its rules read. It makes no call itself, so a live call, a replay and a policy test all use it.
package toolfacts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Call is one call of a proxied tool. It is for one goroutine.
type Call struct {
	Policy    *policy.Policy
	Action    *policy.Action
	Arguments jsontext.Value // as they were sent
	Account   string
	Now       time.Time

	// Use calls a tool for the lookup with a name, and returns what it says. ErrRefused means that it gave an error.
	Use func(lookup, tool string, arguments jsontext.Value) (jsontext.Value, error)
	// Result makes this call itself, and returns as Use does. It is used only if the owner cannot be known without it.
	Result func() (jsontext.Value, error)
	// Known holds the lookups that have been made, by name. Any that it has at the start are not made again.
	Known map[string]jsontext.Value
	// Presumed, if set, says whether the call is the account's own, in place of the policy's owner.
	Presumed *bool

	args     expr.Object
	parsed   map[string]any
	failed   map[string]error
	answered bool  // the policy's owner expression has read the call's result
	unfit    bool  // that expression failed, though every call that it needed succeeded
	silence  error // the error of the first call that had no answer
}

// ErrRefused is a tool's own error, such as for a record that it does not have.
var ErrRefused = errors.New("the tool gave an error")

// New reads a call's arguments. Clients write none as nothing, or as null.
func New(p *policy.Policy, a *policy.Action, arguments jsontext.Value) (*Call, error) {
	c := &Call{Policy: p, Action: a, Arguments: arguments, args: expr.Object{}}
	if len(arguments) == 0 || arguments.Kind() == 'n' {
		return c, nil
	}
	args, err := expr.ParseObject(arguments)
	if err != nil {
		return c, refuse.Invalid.Because("The arguments must be one JSON object in UTF-8, with no name given twice.")
	}
	c.args = args
	return c, nil
}

// Unlisted returns an argument that the policy does not list, or "".
func (c *Call) Unlisted() string { return c.Action.Proxy.Unlisted(c.args) }

// Has reports whether an argument was given.
func (c *Call) Has(argument string) bool { return c.args[argument] != nil }

// Record returns the arguments as a terms record.
func (c *Call) Record() jsontext.Value {
	if len(c.args) == 0 {
		return jsontext.Value("{}")
	}
	return c.Arguments
}

// Public reports whether the call shows nobody's data, so that anybody may make it.
func (c *Call) Public() bool {
	if c.Action.Category == sh.PublicInformation {
		return true
	}
	public := c.parts().Public
	if public == nil {
		return false
	}
	value, err := public.Eval(c.variable)
	return err == nil && value == true
}

// SaysWhose reports whether the policy gives the tool an owner. Only one that is observed can lack it.
func (c *Call) SaysWhose() bool { return c.parts().Owner != nil }

// Owned reports whether the call is the account's own. Whatever cannot be worked out is not, so that an invented record
// and somebody else's look alike. Its error is for a tool that gave no answer.
func (c *Call) Owned() (bool, error) {
	owner := c.parts().Owner
	if c.Presumed != nil {
		return *c.Presumed, nil
	}
	if owner == nil || c.Account == "" {
		return false, nil
	}
	value, err := owner.Eval(c.variable)
	if err != nil || c.silence != nil {
		c.unfit = len(c.failed) == 0
		return false, c.silence
	}
	// An agent can send true, or an empty list, as an argument. Neither names its account.
	if owner.IsCondition() {
		return value == true, nil
	}
	if owners, isList := value.([]any); isList {
		return (len(owners) > 0 || c.answered) && !slices.ContainsFunc(owners, func(v any) bool { return nameOf(v) != c.Account }), nil
	}
	return nameOf(value) == c.Account, nil
}

// OwnerUnfit reports whether the policy's owner read something that was not there, which may be a slip in the policy.
func (c *Call) OwnerUnfit() bool { return c.unfit }

// ReadResult reports whether it took the call's own result to say whose it is.
func (c *Call) ReadResult() bool { return c.answered }

// nameOf returns an ID as text, or "" if the value cannot be one.
func nameOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case uint64:
		return strconv.FormatUint(value, 10)
	}
	return ""
}

// Request returns the call as a request. If its resource cannot be worked out it names none, and is then nobody's own.
func (c *Call) Request() (assess.Request, error) {
	r := assess.Request{ActionType: c.Action.Type, ResourceRef: sh.NoResource, Record: c.Record()}
	if resource := c.parts().Resource; resource != nil {
		if value, _ := resource.Eval(c.variable); refuse.IsName(nameOf(value)) {
			r.ResourceRef = nameOf(value)
		}
	} else if c.Action.Category == sh.ServiceAction && c.Account != "" {
		r.ResourceRef = c.Account
	}
	return r, c.silence
}

// Facts returns the owner and the lookups that the tool's rules read, or {} unless the call is the account's own.
// Those lookups are made only for the owner.
func (c *Call) Facts() (map[string]jsontext.Value, error) {
	facts := map[string]jsontext.Value{}
	owned, err := c.Owned()
	if err != nil || !owned {
		return facts, err
	}
	if r, err := c.Request(); err != nil || c.parts().Resource != nil && r.ResourceRef == sh.NoResource {
		return facts, err
	}
	for _, name := range c.parts().Needs {
		if _, ok := c.fact(name); ok {
			facts[name] = c.Known[name]
		} else if c.silence != nil || !c.parts().Lookups[name].Optional {
			return nil, c.failed[name]
		}
	}
	facts["owner"], err = json.Marshal(c.Account)
	return facts, err
}

// Failed reports whether the policy takes a tool's error to prove that nothing was done. Where money moves it must say so.
func (c *Call) Failed(text string, movesMoney bool) bool {
	when := c.parts().FailedWhen
	if when == nil {
		return !movesMoney
	}
	value, err := when.Eval(with(c.variable, "error", text))
	return err == nil && value == true
}

func (c *Call) parts() *compiled.Proxied { return compiled.Of(c.Action.Proxy) }

func (c *Call) variable(name string) (any, bool) {
	switch name {
	case "args":
		return c.args, true
	case "account":
		return c.Account, true
	case "facts":
		return expr.Lazy(c.fact).Object(), true
	case "tables":
		return compiled.Of(c.Policy).Tables, true
	case "now":
		return c.Now.UTC(), true
	case "result":
		c.answered = true
		return c.once("", func() (jsontext.Value, error) {
			result, err := c.heard(c.Result())
			return partOf(result, c.parts().Owner.OnlyMembers("result")), err
		})
	}
	return nil, false
}

// partOf returns an object with only some of its members, since a result can be megabytes and its owner is one word.
// With no names, or anything but an object, it returns the whole.
func partOf(value jsontext.Value, names []string) jsontext.Value {
	var members map[string]jsontext.Value
	if names == nil || value.Kind() != '{' || json.Unmarshal(value, &members) != nil {
		return value
	}
	maps.DeleteFunc(members, func(name string, _ jsontext.Value) bool { return !slices.Contains(names, name) })
	return ident.Encode(members)
}

// with returns the variables and one more.
func with(variables expr.Lazy, name string, value any) expr.Lazy {
	return func(wanted string) (any, bool) {
		if wanted == name {
			return value, true
		}
		return variables(wanted)
	}
}

// heard notes a call that had no answer, which an expression could otherwise take for a record that is absent.
func (c *Call) heard(value jsontext.Value, err error) (jsontext.Value, error) {
	if err != nil && !errors.Is(err, ErrRefused) && c.silence == nil {
		c.silence = err
	}
	return value, err
}

// once returns a value as expressions read it, and gets it only the first time.
func (c *Call) once(name string, get func() (jsontext.Value, error)) (any, bool) {
	if value, ok := c.parsed[name]; ok || c.failed[name] != nil {
		return value, ok
	}
	if c.parsed == nil {
		c.parsed, c.failed = map[string]any{}, map[string]error{}
	}
	data, err := get()
	var value any
	if err == nil {
		value, err = expr.Exact.Parse(data)
	}
	if err != nil {
		c.failed[name] = fmt.Errorf("the lookup %s: %w", name, err)
		return nil, false
	}
	c.parsed[name] = value
	return value, true
}
