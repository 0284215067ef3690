package rest_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/connecttest"
	"github.com/handfast/handfast/internal/connect/mapping"
	"github.com/handfast/handfast/internal/connect/rest"
)

const shopMapping = `
headers: {Authorization: Bearer token-1}
facts:
  steps:
    - {name: order, call: "GET /orders/{resource_ref}"}
    - name: refunds
      call: GET /refunds
      query: {order: resource_ref, from: cursor}
      items: response.data
      next: response.?next
  result: {owner: order.customer, resource_ref: order.id, number: order.number, refunds: size(refunds)}
actions:
  refund:
    execute:
      call: POST /orders/{resource_ref}/refunds
      body: {amount: proposal.financial.amount_minor}
      failed_when: status == 422
      state: "'completed'"
      receipt: response.id
    lookup:
      call: GET /refunds
      query: {order: resource_ref, from: cursor}
      items: response.data
      where: element.key == key
      next: response.?next
      state: "'completed'"
      receipt: response.id
  "shop:status":
    read:
      steps: [{name: order, call: "GET /orders/{resource_ref}"}]
      data: {status: order.status}
`

type refund struct {
	ID     int    `json:"id"`
	Key    string `json:"key"`
	Amount int64  `json:"amount"`
}

// newShop has five earlier refunds, lists them two to a page, and pays again for a repeated key.
func newShop(t *testing.T) *connecttest.Server {
	var mu sync.Mutex
	refunds := make([]refund, 5)
	owners := map[string]string{"order-1042": "acct-7", "order-9": "acct-8", "a b?c#d:e": "acct-7"}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		if owners[r.PathValue("id")] == "" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"id": %q, "customer": %q, "number": 9007199254740993, "status": "sent", "fraud_score": 0.4}`,
			r.PathValue("id"), owners[r.PathValue("id")])
	})
	mux.HandleFunc("GET /v1/refunds", func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.FormValue("from"))
		page := map[string]any{"data": refunds[from:min(from+2, len(refunds))]}
		if from+2 < len(refunds) {
			page["next"] = from + 2
		}
		connecttest.Reply(w, http.StatusOK, page)
	})
	mux.HandleFunc("POST /v1/orders/order-1042/refunds", func(w http.ResponseWriter, r *http.Request) {
		made := refund{ID: len(refunds) + 1, Key: r.Header.Get("Idempotency-Key")}
		if json.UnmarshalRead(r.Body, &made) != nil || made.Amount != 1250 {
			http.Error(w, "too much", http.StatusUnprocessableEntity)
			return
		}
		refunds = append(refunds, made)
		connecttest.Reply(w, http.StatusCreated, made)
	})
	return connecttest.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer token-1" {
			t.Errorf("%s came without the credential", r.URL)
		}
		mux.ServeHTTP(w, r)
	}))
}

func open(t *testing.T, server *connecttest.Server, mapped string) *mapping.Connector {
	t.Helper()
	c, err := rest.New(connecttest.Config[rest.Config](t, "url: "+server.URL+"/v1/\n"+mapped))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func answering(t *testing.T, body string) *connecttest.Server {
	return connecttest.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
}

func TestFactsFollowPagesAndKeepIntegers(t *testing.T) {
	c := open(t, newShop(t), shopMapping)
	connecttest.WantFacts(t, c, "order-1042", `{"owner": "acct-7", "resource_ref": "order-1042", "number": 9007199254740993, "refunds": 5}`)
	connecttest.WantFacts(t, c, "order-0", `{}`)
}

func TestSomebodyElsesResourceStopsAtItsOwner(t *testing.T) {
	server := newShop(t)
	connecttest.WantFacts(t, open(t, server, shopMapping), "order-9", `{"owner": "acct-8"}`)
	if got := server.Requests("GET /v1/refunds"); len(got) != 0 {
		t.Errorf("went on to %v", got)
	}
}

func TestAFaultOnALaterPageIsNoAnswer(t *testing.T) {
	server := newShop(t)
	c := open(t, server, shopMapping)
	for _, fault := range []connecttest.Fault{connecttest.Busy, connecttest.Error} {
		server.Fail("GET /v1/refunds?from=4", fault)
		if got, err := c.Lookup(t.Context(), connecttest.Refund("order-1042")); err == nil {
			t.Errorf("%s: got %+v", fault, got)
		}
	}
}

func TestTextCannotSteerACall(t *testing.T) {
	server := newShop(t)
	c := open(t, server, shopMapping)
	for _, ref := range []string{"", ".", "..", ".. ", "../refunds", `..\refunds`, "%2e%2e", "..;", "a\r\nX: y"} {
		connecttest.WantFacts(t, c, ref, `{}`)
		connecttest.WantState(t, c.Execute, connecttest.Refund(ref), connect.Failed)
	}
	connecttest.WantFacts(t, c, "a b?c#d:e", `{"owner": "acct-7", "resource_ref": "a b?c#d:e", "number": 9007199254740993, "refunds": 5}`)
	want := []string{"GET /v1/orders/a%20b%3Fc%23d%3Ae", "GET /v1/refunds?order=a+b%3Fc%23d%3Ae"}
	if got := server.Requests("")[:2]; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestFaultsLeaveTheOutcomeUnknown(t *testing.T) {
	connecttest.EachFault(t, func(t *testing.T, fault connecttest.Fault, timeout time.Duration) {
		server := newShop(t)
		server.Fail("POST", fault)
		c := open(t, server, shopMapping+"timeout: "+timeout.String())
		connecttest.WantUnknown(t, c, connecttest.Refund("order-1042"), fault)
		if got := server.Requests("POST"); len(got) != 1 {
			t.Errorf("sent %v", got)
		}
	})
}

func TestOutcomes(t *testing.T) {
	c, order := open(t, newShop(t), shopMapping), connecttest.Refund("order-1042")
	if got := connecttest.WantState(t, c.Execute, order, connect.Completed); got.Receipt != "6" || got.Data != nil {
		t.Errorf("got %+v", got)
	}
	connecttest.WantState(t, c.Execute, order, connect.Completed)
	_, err := c.Lookup(t.Context(), order)
	connecttest.WantError(t, err, "2 records match")

	order.Proposal.Financial.AmountMinor = 99999
	connecttest.WantState(t, c.Execute, order, connect.Failed)
	_, err = c.Execute(t.Context(), connecttest.Refund("order-9"))
	connecttest.WantError(t, err, "404") // a refusal that failed_when does not name

	order.Proposal.Financial = nil
	if _, err := c.Execute(t.Context(), order); !errors.Is(err, connect.ErrNotSent) {
		t.Errorf("a body that cannot be built gave %v", err)
	}
}

func TestAnUnclearSuccessIsUnknown(t *testing.T) {
	for _, body := range []string{"<html>", "", `{}`, `{"id": ""}`, `{"id": 1, "id": 2}`, `{"id": 123456789012345678901234}`} {
		got, err := open(t, answering(t, body), shopMapping).Execute(t.Context(), connecttest.Refund("order-1042"))
		if err == nil || errors.Is(err, connect.ErrNotSent) {
			t.Errorf("%q: got %+v, %v", body, got, err)
		}
	}
}

func TestAProtectedReadReturnsOnlyItsFields(t *testing.T) {
	server, order := newShop(t), connecttest.Refund("order-1042")
	order.Proposal.ActionType = "shop:status"
	c := open(t, server, shopMapping)
	connecttest.WantJSON(t, connecttest.WantState(t, c.Execute, order, connect.Completed).Data, `{"status": "sent"}`)
	server.Fail("GET", connecttest.Error)
	if _, err := c.Execute(t.Context(), order); !errors.Is(err, connect.ErrNotSent) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestAFormAndAKeyHeader(t *testing.T) {
	server := connecttest.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		form, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%q", r.Header.Get("X-Key")+" "+string(form))
	}))
	c := open(t, server, `
key_header: X-Key
actions:
  refund:
    execute:
      call: put /refund
      form: {ref: resource_ref, pounds: double(proposal.financial.amount_minor) / 100.0, note: "record.?note"}
      state: "'completed'"
      receipt: response`)
	got := connecttest.WantState(t, c.Execute, connecttest.Refund("a&pounds=99"), connect.Completed)
	if want := "key-1 pounds=12.5&ref=a%26pounds%3D99"; got.Receipt != want {
		t.Errorf("got %q; want %q", got.Receipt, want)
	}
}

func TestWorkIsBoundedAndErrorsQuoteNoData(t *testing.T) {
	query := connect.Query{Account: "acct-7", ResourceRef: "private", Record: jsontext.Value(`{"list": ["private"]}`)}
	for step, want := range map[string]string{
		`items: "[]", next: "1"`:                 "more than 200 calls",
		`each: "lists.range(51)"`:                "the most is 50",
		`when: "record[resource_ref]"`:           "steps[0].when: no such key",
		`when: record.absent`:                    "no such key: absent",
		`when: "int(resource_ref) == 1"`:         "cannot be evaluated on these values, in int(resource_ref)",
		`when: "minor(resource_ref, 'GBP') > 0"`: `when: minor(): the value is not a plain amount`,
		`when: "minor(1.005, 'GBP') > 0"`:        `"1.005" has more than the currency's 2 decimal places, in minor(1.005, "GBP")`,
		`when: "int(dyn(19.99)) > 0"`:            "int() would drop a fraction",
		`when: "true && record.list * 2 > 0"`:    "wrong type, in record.list * 2",
		`query: {repeated: "record.list"}`:       "query.repeated: want text",
	} {
		c := open(t, answering(t, "{}"), "facts: {result: {owner: account, resource_ref: a.id}, steps: [{name: a, call: GET /a, "+step+"}]}")
		_, err := c.Facts(t.Context(), query)
		if connecttest.WantError(t, err, want); strings.Contains(fmt.Sprint(err), "private") {
			t.Errorf("the error quotes data: %v", err)
		}
	}
}

func TestAnEmptyAnswerIsNotARecord(t *testing.T) {
	c := open(t, answering(t, ""), "facts: {result: {owner: account, resource_ref: a.id}, steps: [{name: a, call: GET /a}]}")
	_, err := c.Facts(t.Context(), connect.Query{Account: "acct-7", ResourceRef: "order-1"})
	connecttest.WantError(t, err, "the answer is empty or not JSON")
}

func TestConfigurationFaultsAreReportedTogether(t *testing.T) {
	_, err := rest.New(connecttest.Config[rest.Config](t, `
url: https://shop.example.com
headers: {Authorization: ""}
key_header: not a name
facts:
  steps:
    - {name: first, call: "GET /a/{second.id}"}
    - {name: second, call: "GET /b?c=d", where: "true"}
    - {name: account, call: DELETE /c, when: "1"}
    - {name: first, call: GET /d}
    - {name: two words, call: GET /e, body: {a: "1"}}
actions:
  voucher: {}
  refund:
    execute: {call: GET /refund, state: completed}`))
	connecttest.WantError(t, err,
		"headers.Authorization: want", "key_header:", "facts.result.owner: required",
		"facts.steps[0].call: undeclared reference to 'second'",
		"facts.steps[1].call: want a path", "facts.steps[1].items: required",
		"facts.steps[2].name:", "facts.steps[2].call: want one of GET, POST", "facts.steps[2].when: the expression gives int",
		"facts.steps[3].name:", "facts.steps[4].name:", "facts.steps[4]: a GET has no body",
		"actions.voucher: want", "actions.refund.execute.call: want one of POST",
		"actions.refund.execute.state: undeclared", "actions.refund.execute.receipt: required")
}
