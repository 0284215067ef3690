package operation

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/policy"
)

// Attempt is a call of an action's tool that an operator wants to see through, with nothing stored or changed.
type Attempt struct {
	Action    string // a tool's name or an action's type
	Account   string
	Resource  string // may be among the arguments instead
	Arguments toolcall.Arguments
	Typed     map[string]string // more arguments, which the tool's schema gives their types
}

// Try reads the arguments as the tool itself does, and gives the request to the gate's Try.
func Try(ctx context.Context, g *gate.Gate, a Attempt) (tried gate.Tried, err error) {
	defined, err := actionNamed(g.Policy(), a.Action)
	if err != nil {
		return tried, err
	}
	if defined.Proxy != nil {
		return tryProxied(ctx, g, defined.Tool, a)
	}
	arguments, err := a.arguments(defined.ResourceArgument, func(string) bool { return true }) // the tool tidies text itself
	if err != nil {
		return tried, err
	}
	tool, _ := newAction(g, g.Policy(), defined, Customer)
	call := Call{Ctx: ctx}
	ask, claims, err := tool.read(&call, arguments)
	if err != nil {
		return tried, err
	}
	return g.Try(call.Ctx, a.Account, ask, claims)
}

// tryProxied takes the resource to be the tool's first required argument.
func tryProxied(ctx context.Context, g *gate.Gate, name string, a Attempt) (tried gate.Tried, err error) {
	tool, err := g.ToolToTry(ctx, name)
	if err != nil {
		return tried, err
	}
	required := append(tool.Required(), "")
	if a.Resource != "" && required[0] == "" {
		return tried, refuse.Invalid.Because("%s requires no argument, so write each as NAME=VALUE.", name)
	}
	arguments, err := a.arguments(required[0], tool.TakesText)
	if err != nil {
		return tried, err
	}
	return g.TryTool(ctx, a.Account, tool, arguments)
}

// arguments returns them all as one object. What was typed stays text, unless the tool takes none there and it is JSON.
func (a Attempt) arguments(resourceArgument string, takesText func(name string) bool) (jsontext.Value, error) {
	all := toolcall.Arguments{}
	maps.Copy(all, a.Arguments)
	add := func(name, text string) error {
		if all[name] != nil {
			return refuse.Invalid.Because("The argument %.60q is given twice.", name)
		}
		if all[name] = jsontext.Value(text); takesText(name) || !all[name].IsValid() {
			all[name], _ = jsontext.AppendQuote(nil, text) // bytes that are not UTF-8 are replaced
		}
		return nil
	}
	for name, text := range a.Typed {
		if err := add(name, text); err != nil {
			return nil, err
		}
	}
	if a.Resource != "" {
		if err := add(resourceArgument, a.Resource); err != nil {
			return nil, err
		}
	}
	return all.JSON(), nil
}

func actionNamed(p *policy.Policy, name string) (*policy.Action, error) {
	var names []string
	for _, actionType := range slices.Sorted(maps.Keys(p.Actions)) {
		a := p.Actions[actionType]
		if strings.EqualFold(name, a.Type) || strings.EqualFold(name, a.Tool) {
			return a, nil
		}
		names = append(names, a.Tool)
	}
	return nil, refuse.Invalid.Because("The policy has no action called %.60q. It has: %s.", name, strings.Join(names, ", "))
}
