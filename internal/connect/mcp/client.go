package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
)

// Server says how to reach a server that speaks streamable HTTP.
type Server struct {
	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"` // fixed text, such as credentials
	Timeout time.Duration     `yaml:"timeout"` // for each exchange
	Access  outbound.Access   `yaml:",inline"`
}

// Client is a connect.ToolServer. It keeps its connections, its sessions and the protocol's version between calls.
//
// It speaks the protocol itself because the SDK decodes what passes into its own types, which drops the members that
// it does not know and rounds large numbers.
type Client struct {
	url    string
	http   *http.Client
	header http.Header

	lastID   atomic.Int64
	sessions sessions
	listed   atomic.Pointer[[]connect.Tool] // as the server last gave them
}

// Open checks the configuration. It makes no call.
func Open(cfg Server) (*Client, error) {
	endpoint, client, openErr := cfg.Access.Open(cfg.URL, cfg.Timeout)
	header, headerErr := outbound.Headers(cfg.Headers)
	if err := errors.Join(openErr, headerErr); err != nil {
		return nil, err
	}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	return &Client{url: endpoint.String(), http: client, header: header}, nil
}

// About implements connect.ToolServer.
func (c *Client) About(ctx context.Context) (connect.About, error) {
	s, err := c.session(ctx, "")
	if err != nil {
		return connect.About{}, err
	}
	return s.about, nil
}

// maxTools bounds a list that comes in pages.
const maxTools = 5000

// Tools implements connect.ToolServer.
func (c *Client) Tools(ctx context.Context) (tools []connect.Tool, err error) {
	var params struct {
		Cursor string `json:"cursor,omitzero"`
	}
	for pages := 1; ; pages++ {
		encoded, err := json.Marshal(params)
		if err != nil {
			return nil, err
		}
		reply, err := c.send(ctx, "", request{method: "tools/list", params: encoded, reads: true})
		var page struct {
			Tools []jsontext.Value `json:"tools"`
			Next  string           `json:"nextCursor"`
		}
		if err = cmp.Or(err, decode(reply, &page)); err != nil {
			return nil, fmt.Errorf("list the tools: %w", err)
		}
		for _, entry := range page.Tools {
			tool := connect.Tool{JSON: entry}
			if json.Unmarshal(entry, &tool, lenient) == nil { // one that cannot be read cannot be listed in a policy
				tools = append(tools, tool)
			}
		}
		if params.Cursor = page.Next; page.Next == "" {
			c.listed.Store(&tools)
			return tools, nil
		}
		if max(pages, len(tools)) > maxTools {
			return nil, fmt.Errorf("list the tools: there are more than %d", maxTools)
		}
	}
}

// Call implements connect.ToolServer.
func (c *Client) Call(ctx context.Context, call connect.ToolCall) (*connect.ToolReply, error) {
	params, err := jsontext.AppendQuote(append(make([]byte, 0, 64+len(call.Tool)+len(call.Arguments)), `{"name":`...), call.Tool)
	if err != nil {
		return nil, outbound.NotSent(err)
	}
	if call.Arguments != nil {
		params = append(append(params, `,"arguments":`...), call.Arguments...)
	}
	return c.send(ctx, call.For, request{method: "tools/call", params: append(params, '}'), reads: call.Reads, call: call})
}

// send makes a request in somebody's session. A server that has forgotten the session has done nothing with the request,
// so it is made again in a new one.
func (c *Client) send(ctx context.Context, owner string, r request) (*connect.ToolReply, error) {
	for renewed := false; ; renewed = true {
		s, err := c.session(ctx, owner)
		if err != nil {
			return nil, outbound.NotSent(err)
		}
		reply, _, err := c.exchange(ctx, s, r)
		if !errors.Is(err, errTurnedAway) {
			return reply, err
		}
		if c.sessions.forget(owner, s); renewed {
			return nil, outbound.NotSent(err)
		}
	}
}

// decode reads the result of a request that should not fail. The reply may be nil.
func decode(reply *connect.ToolReply, result any) error {
	switch {
	case reply == nil:
		return errIncomplete
	case reply.Code != 0:
		return fmt.Errorf("the server answered JSON-RPC error %d", reply.Code)
	case json.Unmarshal(reply.JSON, result, lenient) != nil:
		return errIncomplete
	}
	return nil
}
