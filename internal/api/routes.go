package api

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
)

const (
	openAPIPath = "/openapi.json"
	actionsPath = "/v1/actions/"
)

// routes returns the operations that HTTP serves: those of the table that have a route, those of the company's server,
// and its own description.
func routes(g *gate.Gate) []operation.Operation {
	all := values.Filter(operation.All(g), func(o operation.Operation) bool { return o.Route.Pattern != "" })
	inCase := map[string]string{}
	for i, o := range all {
		if strings.Contains(o.Route.Pattern, "{case}") {
			inCase[o.Route.ID] = o.Route.Pattern
		}
		switch o.Route.ID {
		case "discover":
			all[i] = extend(o, func(v view.Discovery) discovery { return discovery{v, openAPIPath} })
		case "open_case":
			all[i] = extend(o, func(v view.Opened) opened { return opened{v, inCase} })
		}
	}
	all = append(all, operation.Conversations(g)...)
	tools := operation.Sets(g)
	var described func() description
	all = append(all, operation.Operation{Sides: []operation.Side{operation.Anyone}, Out: reflect.TypeFor[map[string]any](),
		Route: operation.Route{ID: "describe", Pattern: "GET " + openAPIPath, Summary: "This description."},
		Run:   func(operation.Call, []byte) (any, error) { return described(), nil }})
	described = operation.PerPolicy(g, func() description { return describe(all, tools(operation.Customer), g) })
	return all
}

type discovery struct {
	view.Discovery
	OpenAPI string `json:"openapi" jsonschema:"The path of the description of this API."`
}

type opened struct {
	view.Opened
	Routes map[string]string `json:"routes" jsonschema:"The method and path of each step that can follow."`
}

// extend adds to an operation's answer what only HTTP needs.
func extend[In, Out any](o operation.Operation, add func(In) Out) operation.Operation {
	run := o.Run
	o.Out, o.Run = reflect.TypeFor[Out](), func(c operation.Call, body []byte) (any, error) {
		answer, err := run(c, body)
		if err != nil {
			return nil, err
		}
		return add(answer.(In)), nil
	}
	return o
}

// actions serves each tool at its name, so that a next_step which names one can be followed here too.
func (d door) actions() http.HandlerFunc {
	tools := operation.Sets(d.gate)
	return func(w http.ResponseWriter, r *http.Request) {
		d.handler(operation.Operation{Route: operation.Route{TakesKey: true}, Run: func(c operation.Call, body []byte) (any, error) {
			offered := tools(operation.SideOf(d.gate, c.Bearer))
			for _, tool := range offered.Tools {
				if strings.EqualFold(tool.Name, r.PathValue("tool")) {
					return tool.Take(c, body)
				}
			}
			return nil, &badCall{http.StatusNotFound, "There is no such tool. Yours are: " + offered.Names() + "."}
		}})(w, r)
	}
}
