// Package mcp is the Model Context Protocol door: each operation is a tool.
package mcp

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/tracing"
	"github.com/handfast/handfast/internal/wire"
)

// listLifetime is how many milliseconds a client may keep the list of tools, which changes with the policy.
const listLifetime = 60_000

const path = "/mcp"

type door struct {
	g   *gate.Gate
	log *slog.Logger
}

// New returns the handler for /mcp. It keeps no session, so any replica can answer any call.
func New(g *gate.Gate, log *slog.Logger) http.Handler {
	d := door{g, log}
	sets, endpoints := operation.Sets(g), map[operation.Side]http.Handler{}
	for _, side := range []operation.Side{operation.Customer, operation.Company, operation.Conversation} {
		endpoints[side] = d.endpoint(side, sets)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bearer, _, ok := operation.ReadRPC(g, w, r)
		if !ok {
			return
		}
		ctx, bearer, ok := operation.Admit(g, log, w, r, bearer)
		switch side := operation.SideOf(g, bearer); {
		case !ok:
		case bearer == "" || side != operation.Customer:
			x := &exchange{ResponseWriter: w, bearer: bearer}
			endpoints[side].ServeHTTP(x, r.WithContext(context.WithValue(ctx, exchangeKey{}, x)))
		default:
			wire.NewProblem(g, http.StatusUnauthorized, "That is neither the credential of the company's agent nor a conversation's token. "+
				"A customer's agent gives its case token as a tool argument, and not in the Authorization header.").At(path).Send(w)
		}
	})
}

func (d door) endpoint(side operation.Side, sets func(operation.Side) operation.Set) http.Handler {
	current := operation.PerPolicy(d.g, func() *sdk.Server { return d.server(side, sets(side)) })
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return current() }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
		// operation.ReadRPC has checked the host. The SDK's own check would turn a local reverse proxy away.
		DisableLocalhostProtection: true,
	})
}

func (d door) server(side operation.Side, set operation.Set) *sdk.Server {
	about := &sdk.Implementation{Name: "handfast", Title: d.g.Policy().CompanyName, Version: toolcall.Version()}
	server := sdk.NewServer(about, &sdk.ServerOptions{
		Instructions: set.Instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) {
			// Private, since the sides get different tools from one URL.
			*c = sdk.Cacheable{TTLMs: listLifetime, CacheScope: "private"}
		},
	})
	server.AddReceivingMiddleware(onlyTools)
	if tokens := d.g.AccessTokens(); tokens != nil && side == operation.Customer {
		server.AddReceivingMiddleware(withSchemes(set, tokens.Scopes()))
	}
	for _, tool := range set.Tools {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Input,
			Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Commits, IdempotentHint: !tool.Repeats, OpenWorldHint: new(false),
			},
		}, d.tool(tool))
	}
	return server
}

// onlyTools refuses the methods of capabilities that the server does not declare, which the SDK would answer with empty lists.
func onlyTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if family, _, _ := strings.Cut(method, "/"); family == "prompts" || family == "resources" {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "This server has tools, and no prompts or resources."}
		}
		return next(ctx, method, req)
	}
}

// tool gives every decision as an ordinary result. Only a call that could not be taken is an error.
func (d door) tool(tool operation.Tool) sdk.ToolHandler {
	return func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		x := ctx.Value(exchangeKey{}).(*exchange)
		ctx, span := tracing.JoinCall(ctx, call.Params.Meta[tracing.Header])
		defer span.End()
		result, err := d.take(ctx, x.bearer, tool, call)
		if err != nil {
			return x.refuse(call, wire.ProblemOf(d.g, d.log, err).At(path))
		}
		return result, nil
	}
}

func (d door) take(ctx context.Context, bearer string, tool operation.Tool, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	byCustomer := bearer == ""
	switch {
	case call.Params.RequestState != "":
		return d.resume(ctx, call, tool)
	case byCustomer && d.wantsSignIn(ctx, tool, call.Params.Arguments):
		return nil, gate.ErrNotConnected
	}
	out, err := tool.Take(operation.Call{Ctx: ctx, Bearer: bearer}, call.Params.Arguments)
	if err != nil {
		return nil, err
	}
	if prompt := d.elicit(call, tool, out); prompt != nil {
		return prompt, nil
	}
	return toolcall.Result(out, false)
}
