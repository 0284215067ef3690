package operation

import (
	"reflect"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/wire"
	"github.com/handfast/handfast/sh"
)

type overviewing struct {
	Wait int `json:"wait_seconds,omitzero" jsonschema:"Up to 50, to wait for the approval."`
}

// overviewTools show a customer's agent the account's own lists, as far as the company has them.
func overviewTools(g *gate.Gate) (tools []Tool) {
	if g.Offers(gate.OfResources) {
		tools = append(tools, overviewTool(g, gate.OfResources, Tool{Name: "my_orders", Title: "My orders",
			Description: "The customer's orders or bookings, with references, dates and amounts."}))
	}
	if g.Offers(gate.OfRequests) {
		tools = append(tools, overviewTool(g, gate.OfRequests, Tool{Name: "my_requests", Title: "My requests",
			Description: "The customer's recent requests and their outcomes, including those from earlier chats."}))
	}
	return tools
}

func overviewTool(g *gate.Gate, list gate.Overview, t Tool) Tool {
	t.ReadOnly, t.Reach, t.Out, t.Input = true, standing.Reach{Read: true}, reflect.TypeFor[view.Overview](), wire.Schema[overviewing]()
	addCaseArgument(t.Input, Customer, false)
	t.Await = func(c Call) (any, error) { return g.Overview(c.Ctx, c.caller(), c.CaseID, list, c.Wait) }
	t.Take = func(c Call, arguments []byte) (any, error) {
		inHeader := c.Bearer
		args, err := toolcall.Tidy(t.Input, arguments)
		if err == nil {
			c, err = locate(g, Customer, c, args, false)
		}
		if err != nil {
			return nil, err
		}
		args.Take("ai_status", "acts_for", "agent_name") // a model gives every tool what it gave the last
		var in overviewing
		if err := sh.Decode(args.JSON(), &in); err != nil {
			return nil, err
		}
		v, err := g.Overview(c.Ctx, c.caller(), c.CaseID, list, waitOf(in.Wait))
		if v.Token == inHeader {
			v.Token = "" // it must stay out of the transcript
		}
		return v, err
	}
	return t
}
