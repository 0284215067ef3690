package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/mapping"
)

// prepared is one of a mapping's calls, with its arguments filled in.
type prepared struct {
	client *Client
	call   connect.ToolCall
}

func (p prepared) Show() connect.Call {
	return connect.Call{Target: p.call.Tool, Body: p.call.Arguments}
}

func (p prepared) Send(ctx context.Context) (mapping.Reply, error) {
	tool := p.call.Tool
	reply, err := p.client.Call(ctx, p.call)
	switch {
	case err != nil:
		return mapping.Reply{}, fmt.Errorf("the tool %q: %w", tool, err)
	case reply.Code != 0:
		return mapping.Reply{}, fmt.Errorf("the tool %q: the server answered JSON-RPC error %d; check the tool's name and arguments%s",
			tool, reply.Code, p.misfit(ctx))
	}
	data := reply.Data()
	r := mapping.Reply{Body: data.Body, Text: data.Text, List: data.List}
	if reply.IsError {
		r.List, r.Body = nil, []byte(strings.TrimPrefix(string(r.Body), "Error executing tool "+tool+": ")) // the Python SDK's words
		r.Refusal = fmt.Errorf("the tool %q reported an error%s", tool, cmp.Or(p.misfit(ctx),
			", whose words may hold a customer's data: see the server's own log, and check missing_when and failed_when"))
	}
	return r, nil
}
