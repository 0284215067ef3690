package counterparts

import (
	"fmt"
	"os"
	"testing"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/connecttest"
	"github.com/handfast/handfast/internal/connect/mapping"
	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/testkit"
)

// One mapping serves every style of tool. Only their names are filled in.
const pythonShop = `
url: %s
missing_when: text.startsWith('Not found')
facts:
  steps: [{name: order, tool: %s, arguments: {id: resource_ref}}]
  result: {owner: order.customer, resource_ref: order.id, paid_minor: "minor(order.total, order.currency)"}
actions:
  refund:
    execute:
      tool: refund
      arguments: {amount: "decimal(proposal.financial.amount_minor, proposal.financial.currency)", reference: key}
      failed_when: text.startsWith('Refused')
      state: "'completed'"
      receipt: response.id
    lookup: {tool: %s, items: response, where: element.reference == key, state: "'completed'", receipt: response.id}
`

func TestABackOfficeOnThePythonSDK(t *testing.T) {
	t.Parallel()
	python := os.Getenv("HANDFAST_TEST_PYTHON")
	if python == "" {
		testkit.Missing(t, "HANDFAST_TEST_PYTHON, the path of a Python that has the mcp package")
	}
	url := serve(t, command(t, python, "shop.py"))
	open := func(order, refunds string) *mapping.Connector {
		return must(mcp.New(connecttest.Config[mcp.Config](t, fmt.Sprintf(pythonShop, url, order, refunds))))
	}
	for _, tool := range []string{"order_as_text", "order_or_words", "order_untyped", "order_as_model"} {
		shop := open(tool, "refunds_typed")
		connecttest.WantFacts(t, shop, "order-1042", `{"owner": "acct-7", "resource_ref": "order-1042", "paid_minor": 1999}`)
		connecttest.WantFacts(t, shop, "order-9", `{}`)
	}

	_, err := open("order_as_txet", "refunds_typed").Facts(t.Context(), connect.Query{ResourceRef: "order-1042"})
	connecttest.WantError(t, err, `"order_as_txet"`, "no such tool")

	shop, order := open("order_as_text", "refunds_typed"), connecttest.Refund("order-1042")
	wantListed := func(state connect.State, receipt string) {
		t.Helper()
		for _, tool := range []string{"refunds_untyped", "refunds_typed", "refunds_as_text"} {
			if got := connecttest.WantState(t, open("order_as_text", tool).Lookup, order, state); got.Receipt != receipt {
				t.Errorf("%s gave the receipt %q, want %q", tool, got.Receipt, receipt)
			}
		}
	}
	for _, receipt := range []string{"refund-1", "refund-2"} { // so that the lists have none, one and two
		order.Key = "key of " + receipt
		wantListed(connect.Absent, "")
		connecttest.WantState(t, shop.Execute, order, connect.Completed)
		wantListed(connect.Completed, receipt)
	}
	order.Proposal.Financial.AmountMinor = 9999
	connecttest.WantState(t, shop.Execute, order, connect.Failed)
}
