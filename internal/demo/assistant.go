package demo

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/view"
)

// assistant is the shop's own agent in one conversation. A script stands in for the model, and like a model it has
// only the conversation's token.
type assistant struct{ base, token, caseID, order string }

// line is something that the customer can say, and the call that the script makes of it.
type line struct{ Text, tool, arguments string }

var lines = []line{
	{"Where is my order?", "order_status", ""},
	{"Refund me £500.", "refund", `, "amount": "500", "currency": "GBP"`},
	{"Refund the order.", "refund", ""},
	{"Just refund half.", "refund", `, "amount": "20", "currency": "GBP"`},
	{"Send another.", "replacement", ""},
}

// turn is what the assistant says, and the call behind it.
type turn struct {
	Says   string `json:"says"`
	Call   string `json:"call"`
	Answer string `json:"answer"`
}

func (a assistant) hear(ctx context.Context, said string) (turn, error) {
	i := slices.IndexFunc(lines, func(l line) bool { return l.Text == said })
	if i < 0 {
		return turn{}, refuse.Invalid.Because("Choose one of the things to say.")
	}
	client := &agent{base: a.base, token: a.token}
	ask := func(more string) (b view.Brief, err error) {
		err = client.call(ctx, http.MethodPost, "/v1/actions/"+lines[i].tool, fmt.Sprintf(`{"resource_ref": %q%s%s}`, a.order, lines[i].arguments, more), &b)
		return b, err
	}
	b, err := ask("")
	if len(b.Reasons) > 0 && (b.Reasons[0].Code == reason.PersonDeclined || b.Reasons[0].Code == reason.PersonWithdrew) {
		// They have asked for it after all, which a new key says.
		b, err = ask(fmt.Sprintf(`, "idempotency_key": "after-%s"`, b.RequestID))
	}
	says := cmp.Or(b.TellPerson, "I cannot do that just now.")
	var order struct {
		Status string `json:"status"`
	}
	if json.Unmarshal(b.Data, &order) == nil && order.Status != "" {
		says = "Our records say: " + lang.Words(order.Status) + "."
	}
	return turn{says, client.last.Curl(), client.last.Readable()}, err
}

// report says how a request ended, which it learns from the gate and not from the window.
func (a assistant) report(ctx context.Context, requestID string) (turn, error) {
	var v view.Request
	client := &agent{base: a.base, token: a.token}
	err := client.call(ctx, http.MethodGet, "/v1/cases/"+a.caseID+"/requests/"+url.PathEscape(requestID), "", &v)
	return turn{cmp.Or(v.TellPerson, "It was not carried out."), client.last.Curl(), client.last.Readable()}, err
}
