// Package proxy tests /proxy/mcp from outside, before real MCP servers.
package proxy

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	door "github.com/handfast/handfast/internal/proxy"
	"github.com/handfast/handfast/internal/server"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web"
	chatpage "github.com/handfast/handfast/internal/web/chat"
	"github.com/handfast/handfast/internal/web/console"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/test/doors/doortest"
)

const company = `{"protocol_version": "SH-1.2", "principal_id": "shop", "agent_id": "assistant", "goals": {"primary_goal": "Help", "non_goals": []}}`

const heading = `
policy: test
declaration: company.json
complete_declaration: true
responsible_role: Lead
safeguarding_role: Safeguarding
`

const shopPolicy = heading + `
lookups:
  order: {tool: get_order, arguments: {id: args.id}}
tools:
  get_profile: {read: true, arguments: [customer], owner: args.customer}
  get_order: {read: true, arguments: [id], owner: result.customer}
  get_prices: {read: true, public: true}
  set_note:
    arguments: [id, note.text]
    owner: facts.order.customer
    resource: facts.order.id
    waive_confirmation: true
    safe_to_resend: true
    rules: [{code: SENT, require: "!facts.order.sent", else: deny, explanation: That order has been sent., next_step: Offer a return.}]
  refund:
    arguments: [id, amount, reference]
    owner: facts.order.customer
    resource: facts.order.id
    effects: [refund]
    offer: {amount_minor: "minor(args.amount, 'GBP')", currency: "'GBP'"}
    refundable_minor: facts.order.left * 100
    confirm_in_chat: {max_amount_minor: 5000, currency: GBP}
    failed_when: error == 'no funds'
    limits: [{basis: per_action, max_amount_minor: 3000, currency: GBP, review_by: Lead}]
    rules: [{code: TOO_MUCH, require: "args.amount > 0 && args.amount <= facts.order.left", else: deny, explanation: That much is not left.}]
  transfer: {arguments: [summary], transfer: true}
`

func compile(t testing.TB, source string, oldNew ...string) *policy.Policy {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(source, oldNew[i]) {
			t.Fatalf("the policy has no %q", oldNew[i])
		}
	}
	p, err := policy.Compile("policy.yaml", []byte(strings.NewReplacer(oldNew...).Replace(source)), []byte(company))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// shop is a company's MCP server, which decides nothing.
type shop struct {
	*sdk.Server
	mu     sync.Mutex
	calls  []string // each tool's name and its arguments, as they came
	sent   bool
	left   float64
	before map[string]func(context.Context) *sdk.CallToolResult // if it gives a result, the tool does not run
}

type arguments struct {
	ID       string  `json:"id"`
	Customer any     `json:"customer"`
	Amount   float64 `json:"amount"`
}

func text(isError bool, format string, args ...any) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: isError, Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func newShop() *shop {
	s := &shop{Server: sdk.NewServer(&sdk.Implementation{Name: "shop", Version: "7"}, &sdk.ServerOptions{Instructions: "Be kind."}), left: 40,
		before: map[string]func(context.Context) *sdk.CallToolResult{}}
	const id = `"id": {"type": "string"}`
	say := func(words string) func(arguments) *sdk.CallToolResult {
		return func(arguments) *sdk.CallToolResult { return text(false, "%s", words) }
	}
	s.add("get_profile", `{"customer": {}}`, func(a arguments) *sdk.CallToolResult { return text(false, "The profile of %v", a.Customer) })
	s.add("get_prices", `{}`, say("Everything is £1."))
	s.add("get_order", `{`+id+`}, "required": ["id"]`, func(a arguments) *sdk.CallToolResult {
		number := strings.TrimLeft(a.ID, "0")
		if owner := map[string]string{"1": gatetest.Holder, "2": gatetest.Other, "3": gatetest.Holder}[number]; owner != "" {
			return text(false, `{"id": %q, "customer": %q, "left": %v, "sent": %t}`, number, owner, s.left, s.sent)
		}
		return text(true, "no order %q", a.ID)
	})
	s.add("set_note", `{`+id+`, "note": {"type": "object", "properties": {"text": {}}}}`, say("Noted."))
	s.add("refund", `{`+id+`, "amount": {"type": "number"}, "reference": {}}, "required": ["id", "amount"]`, func(a arguments) *sdk.CallToolResult {
		s.left -= a.Amount
		return text(false, "Refunded; %v is left.", s.left)
	})
	s.add("transfer", `{"summary": {}}`, say("Transferred."))
	s.add("drop_tables", `{}`, say("Dropped."))
	return s
}

func (s *shop) add(name, properties string, run func(arguments) *sdk.CallToolResult) {
	tool := &sdk.Tool{Name: name, InputSchema: object(`{"type": "object", "properties": ` + properties + `}`)}
	s.AddTool(tool, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.mu.Lock()
		s.calls = append(s.calls, name+" "+string(req.Params.Arguments))
		before := s.before[name]
		s.mu.Unlock()
		if before != nil {
			if result := before(ctx); result != nil {
				return result, nil
			}
		}
		var a arguments
		_ = json.Unmarshal(req.Params.Arguments, &a) // it takes what it can
		s.mu.Lock()
		defer s.mu.Unlock()
		return run(a), nil
	})
}

func object(text string) (value map[string]any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// on has something happen whenever a tool is called. nil ends that.
func (s *shop) on(tool string, before func(context.Context) *sdk.CallToolResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.before[tool] = before
}

// callsOf returns the arguments of each call of a tool so far, or with "" of every tool.
func (s *shop) callsOf(tool string) (calls []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.calls {
		if name, arguments, _ := strings.Cut(call, " "); tool == "" || name == tool {
			calls = append(calls, arguments)
		}
	}
	return calls
}

// world is a gate whose proxy stands before the shop.
type world struct {
	*doortest.Server
	shop *shop
}

func newWorld(t testing.TB, p *policy.Policy, options ...func(*gate.Config)) *world {
	t.Helper()
	s := newShop()
	upstream := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.Server }, nil))
	t.Cleanup(upstream.Close)
	return &world{before(t, upstream.URL, p, options...), s}
}

func before(t testing.TB, url string, p *policy.Policy, options ...func(*gate.Config)) *doortest.Server {
	t.Helper()
	client, err := mcp.Open(mcp.Server{URL: url, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	s := doortest.Serve(t, slices.Insert(options, 0, func(c *gate.Config) {
		c.Policy, c.Proxy = p, &gate.Proxy{Server: client, ObserveWithin: 10 * time.Second}
	})...)
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	s.Routes.Handle(door.Path, door.New(s.Gate, log))
	s.Routes.Handle(chatpage.Prefix, chatpage.New(s.Gate, log))
	s.Routes.Handle("/", server.Pages(web.Config{Gate: s.Gate}, console.Config{Gate: s.Gate}))
	s.Routes.HandleFunc("/as-admin", func(w http.ResponseWriter, _ *http.Request) { console.SignInAs(w, s.Gate, s.AdminMember()) })
	return s
}

func impatient(c *gate.Config) { c.Proxy.Wait = 10 * time.Millisecond }

// chat is a conversation: its agent, and its customer.
type chat struct {
	*doortest.Server
	gate.Conversation
	customer gate.Caller
}

func open(s *doortest.Server, account string) *chat {
	s.T.Helper()
	conversation, err := s.Gate.Converse(s.T.Context(), gate.Bearer(gatetest.AppToken), gate.LoggedIn{Account: account, DataPermission: true})
	s.Must(err)
	customer, err := s.Gate.OnChannel(gatetest.AppToken, conversation.CaseID, gate.Channel{Name: "test"})
	s.Must(err)
	return &chat{s, conversation, customer}
}

func (w *world) open() *chat { return open(w.Server, gatetest.Holder) }

// answer is what an agent gets from a call.
type answer struct {
	status int
	body   string
	Result struct {
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		IsError bool `json:"isError"`
		Meta    struct {
			Stopped view.ToolError `json:"handfast/decision"`
		} `json:"_meta"`
	} `json:"result"`
}

func (c *chat) rpc(method, params string, headers ...string) (a answer) {
	c.T.Helper()
	a.status, a.body = c.Send(http.MethodPost, "/proxy/mcp", `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`,
		append([]string{"Authorization", "Bearer " + c.Token}, headers...)...)
	c.Must(json.Unmarshal([]byte(a.body), &a, jsontext.AllowInvalidUTF8(true)))
	return a
}

func (c *chat) call(tool, arguments string) answer {
	c.T.Helper()
	return c.rpc("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`)
}

// start makes a call that will wait.
func (c *chat) start(tool, arguments string) <-chan answer {
	answered := make(chan answer, 1)
	go func() { defer close(answered); answered <- c.call(tool, arguments) }()
	return answered
}

// want makes a call, and checks whether it is an error and that its text has some words.
func (c *chat) want(isError bool, words, tool, arguments string) answer {
	c.T.Helper()
	a := c.call(tool, arguments)
	a.check(c.T, isError, words)
	return a
}

func (a answer) check(t testing.TB, isError bool, words string) {
	t.Helper()
	if len(a.Result.Content) == 0 || a.Result.IsError != isError || !strings.Contains(a.Result.Content[0].Text, words) {
		t.Fatalf("got %d %.600s\nwant %q, as an error: %t", a.status, a.body, words, isError)
	}
}

// asked waits until the customer has so many things to confirm, and returns the latest.
func (c *chat) asked(n int) view.CardRequest {
	c.T.Helper()
	for version := ""; ; {
		card, err := c.Gate.ChatCard(c.T.Context(), c.customer, version, 30*time.Second)
		c.Must(err)
		waiting := slices.DeleteFunc(card.Requests, func(r view.CardRequest) bool { return !r.CanConfirm })
		if len(waiting) == n {
			return waiting[n-1]
		} else if card.Version == version {
			c.T.Fatalf("the customer has %d things to confirm, not %d", len(waiting), n)
		}
		version = card.Version
	}
}

func (c *chat) at(r view.CardRequest) gate.RequestRef {
	return gate.RequestRef{CaseID: c.CaseID, RequestID: r.ID}
}

func (c *chat) confirm(r view.CardRequest) {
	c.T.Helper()
	c.Must(c.Gate.Approve(c.T.Context(), c.customer, c.at(r), gate.Consent{Shown: r.Shown}))
}

func (w *world) wantCalls(tool string, n int) {
	w.T.Helper()
	if calls := w.shop.callsOf(tool); len(calls) != n {
		w.T.Fatalf("the server had %d calls of %q, not %d: %v", len(calls), tool, n, calls)
	}
}

// needsStaff reports whether a conversation is in the staff's queue.
func (c *chat) needsStaff() bool {
	c.T.Helper()
	card, err := c.Gate.ChatCard(c.T.Context(), c.customer, "", 0)
	c.Must(err)
	return card.WithStaff
}
