package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/connecttest"
	"github.com/handfast/handfast/internal/connect/mapping"
	"github.com/handfast/handfast/internal/connect/mcp"
)

const shopMapping = `
headers: {Authorization: Bearer token-1}
key_lifetime: 24h
missing_when: text.startsWith('not found')
facts:
  steps: [{name: order, tool: get_order, arguments: {id: resource_ref}}]
  result: {owner: order.customer, resource_ref: order.id, number: order.number}
actions:
  refund:
    execute:
      tool: refund
      arguments: {id: resource_ref, amount: proposal.financial.amount_minor, reference: key}
      failed_when: text == 'too much'
      state: "'completed'"
      receipt: response.receipt
    lookup: {tool: get_refund, arguments: {reference: key}, state: "'completed'", receipt: response.receipt}
`

type arguments struct {
	ID        string `json:"id"`
	Amount    int64  `json:"amount"`
	Reference string `json:"reference"`
}

func text(s string, isError bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: s}}, IsError: isError}
}

// newShop answers get_order with structured content, and the rest with text.
func newShop(t *testing.T, options *sdk.StreamableHTTPOptions) *connecttest.Server {
	var receipts sync.Map
	find := func(a arguments) *sdk.CallToolResult {
		if receipt, ok := receipts.Load(a.Reference); ok {
			return text(fmt.Sprintf(`{"receipt": "paid-%d"}`, receipt), false)
		}
		return text("not found", true)
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	for name, tool := range map[string]func(arguments) *sdk.CallToolResult{
		"get_refund": find,
		"get_order": func(a arguments) *sdk.CallToolResult {
			if a.ID != "order-1042" {
				return text("not found: "+a.ID, true)
			}
			return &sdk.CallToolResult{StructuredContent: map[string]any{"id": a.ID, "customer": "acct-7", "number": int64(1<<53 + 1)}}
		},
		"refund": func(a arguments) *sdk.CallToolResult {
			if a.Amount > 5000 {
				return text("too much", true)
			} else if a.ID != "order-1042" {
				return text("something broke on "+a.ID, true)
			}
			receipts.Store(a.Reference, a.Amount)
			return find(a)
		},
	} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]any{"type": "object"}},
			func(_ context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				var a arguments
				err := json.Unmarshal(req.Params.Arguments, &a)
				return tool(a), err
			})
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
	return connecttest.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token-1" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
}

func open(t *testing.T, server *connecttest.Server, mapped string) *mapping.Connector {
	t.Helper()
	c, err := mcp.New(connecttest.Config[mcp.Config](t, "url: "+server.URL+"/order-1042\n"+mapped))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestARefund(t *testing.T) {
	for name, options := range map[string]*sdk.StreamableHTTPOptions{
		"sessions": {}, "stateless": {Stateless: true}, "JSON": {Stateless: true, JSONResponse: true},
	} {
		t.Run(name, func(t *testing.T) {
			c, order := open(t, newShop(t, options), shopMapping), connecttest.Refund("order-1042")
			connecttest.WantFacts(t, c, "order-1042", `{"owner": "acct-7", "resource_ref": "order-1042", "number": 9007199254740993}`)
			connecttest.WantFacts(t, c, "order-0", `{}`)
			connecttest.WantState(t, c.Lookup, order, connect.Absent)
			if got := connecttest.WantState(t, c.Execute, order, connect.Completed); got.Receipt != "paid-1250" {
				t.Errorf("got %+v", got)
			}
			order.Proposal.Financial.AmountMinor = 5001
			connecttest.WantState(t, c.Execute, order, connect.Failed)
			_, err := c.Execute(t.Context(), connecttest.Refund("order-9"))
			if err == nil || errors.Is(err, connect.ErrNotSent) || strings.Contains(err.Error(), "order-9") {
				t.Errorf("a tool's unexplained error gave %v", err)
			}
		})
	}
}

func TestFaultsLeaveTheOutcomeUnknown(t *testing.T) {
	connecttest.EachFault(t, func(t *testing.T, fault connecttest.Fault, timeout time.Duration) {
		server := newShop(t, &sdk.StreamableHTTPOptions{Stateless: true})
		server.Fail("POST /order-1042 tools/call", fault)
		c := open(t, server, shopMapping+"timeout: "+timeout.String())
		connecttest.WantUnknown(t, c, connecttest.Refund("order-1042"), fault)
		if got := server.Requests("POST /order-1042 tools/call"); len(got) != 2 {
			t.Errorf("want one execution and one look-up; got %v", got)
		}
	})
}

func TestAStreamThatStallsIsUnknown(t *testing.T) {
	shop := newShop(t, &sdk.StreamableHTTPOptions{Stateless: true})
	server := connecttest.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") != "tools/call" {
			shop.Config.Handler.ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "id: 1\ndata:\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	_, err := open(t, server, shopMapping+"timeout: 1s").Execute(t.Context(), connecttest.Refund("order-1042"))
	if calls := server.Requests("POST /order-1042 tools/call"); err == nil || errors.Is(err, connect.ErrNotSent) || len(calls) != 1 {
		t.Errorf("got %v after %v", err, calls)
	}
}

func TestAFailedHandshakeSendsNothing(t *testing.T) {
	c := open(t, newShop(t, nil), strings.Replace(shopMapping, "token-1", "token-2", 1))
	_, err := c.Execute(t.Context(), connecttest.Refund("order-1042"))
	connecttest.WantError(t, err, connect.ErrNotSent.Error(), "401")
}

func TestAnUnknownToolIsNotAMissingResource(t *testing.T) {
	c := open(t, newShop(t, nil), strings.Replace(shopMapping, "get_order", "get_odrer", 1))
	_, err := c.Facts(t.Context(), connect.Query{ResourceRef: "order-1042"})
	connecttest.WantError(t, err, "facts.steps[0]", `"get_odrer"`, "JSON-RPC error", `no such tool, only ["get_order"`)
}

func TestAWrongArgumentIsNamedWithoutItsValue(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	type byID struct {
		OrderID string `json:"order_id"`
	}
	sdk.AddTool(server, &sdk.Tool{Name: "get_order"}, func(_ context.Context, _ *sdk.CallToolRequest, a byID) (*sdk.CallToolResult, any, error) {
		return text("no luck with "+a.OrderID, true), nil, nil
	})
	shop := connecttest.NewServer(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	for given, want := range map[string]string{
		"{id: resource_ref}":       `no argument ["id"], and takes ["order_id"]`,
		"{}":                       `requires the argument ["order_id"]`,
		"{order_id: resource_ref}": "check missing_when",
	} {
		mapping := strings.NewReplacer("{id: resource_ref}", given).Replace(shopMapping)
		_, err := open(t, shop, mapping).Facts(t.Context(), connect.Query{ResourceRef: "order-77"})
		if connecttest.WantError(t, err, `"get_order"`, want); strings.Contains(fmt.Sprint(err), "order-77") {
			t.Errorf("the reference is quoted: %v", err)
		}
	}
}

func TestWhatOnlyHTTPHasIsRefusedAtLoad(t *testing.T) {
	mapping := strings.NewReplacer("text.startsWith('not found')", "status == 404", "text == 'too much'", "has(headers.x)").Replace(shopMapping)
	_, err := mcp.New(connecttest.Config[mcp.Config](t, "url: https://shop.example.com"+mapping))
	connecttest.WantError(t, err, "missing_when: this kind of connector's answers have no status", "failed_when: this kind of connector's answers have no headers")
}

func TestATrustedKeyMustBePassedAndAbsenceDefined(t *testing.T) {
	mapping := strings.NewReplacer("amount_minor, reference: key", "amount_minor", "missing_when", "#").Replace(shopMapping)
	_, err := mcp.New(connecttest.Config[mcp.Config](t, "url: https://shop.example.com"+mapping))
	connecttest.WantError(t, err, "actions.refund.execute.arguments: none passes key", "missing_when: required")
}
