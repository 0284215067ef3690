package sim

import (
	"context"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate/gatetest"
)

// withTool is the edits that give the test shop's policy and declaration one tool.
var withTool = []string{`"offer_refund"`, `"offer_refund", "mcp.tool:offer_set_note"`, "actions:\n", `tools:
  set_note:
    arguments: [customer]
    owner: args.customer
    data: {sources: [order_reference], purpose: problem_resolution}
    waive_confirmation: true
    safe_to_resend: true
actions:
`}

// toolServer is a company's MCP server, which gives one reply to every call or else none.
type toolServer struct {
	connect.ToolServer
	reply *connect.ToolReply
}

func (toolServer) Tools(context.Context) ([]connect.Tool, error) {
	return []connect.Tool{{Name: "set_note", Input: []byte(`{"type": "object", "properties": {"customer": {}}}`)}}, nil
}

func (t toolServer) Call(context.Context, connect.ToolCall) (*connect.ToolReply, error) {
	if t.reply == nil {
		return nil, errNoAnswer
	}
	return t.reply, nil
}

// callTool is a call through the proxy.
func (s *scene) callTool() {
	s.converse(gatetest.Holder, true)
	s.Must(errorOf(s.Gate.CallTool(s.ctx, s.agent, "set_note", []byte(`{"customer": "`+gatetest.Holder+`"}`))))
}
