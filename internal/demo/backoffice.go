package demo

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/signed"
	"github.com/handfast/handfast/sh"
)

const orderStatus = "com.example.shop:order_status"

// backOffice is the shop's side of the signed protocol.
type backOffice struct{ *shop }

func (b backOffice) Facts(_ context.Context, q connect.Query) (jsontext.Value, error) {
	o, ok := b.find(q.ResourceRef)
	if !ok {
		return jsontext.Value("{}"), nil
	}
	return json.Marshal(struct {
		Owner           string `json:"owner"`
		Ref             string `json:"resource_ref"`
		Item            string `json:"item"`
		PaidMinor       int64  `json:"paid_minor"`
		RefundableMinor int64  `json:"refundable_minor"`
		Address         string `json:"delivery_address"`
	}{o.Account, o.Ref, o.Item, o.PaidMinor, max(o.leftMinor(), 0), "1 Example Street"})
}

func (b backOffice) Execute(_ context.Context, sent connect.Order) (connect.Outcome, error) {
	p := sent.Proposal
	o, ok := b.find(p.ResourceRef)
	if !ok {
		return connect.Outcome{State: connect.Failed, Detail: "There is no such order."}, nil
	}
	if p.ActionType == orderStatus {
		data, err := json.Marshal(map[string]string{"item": o.Item, "status": o.Status}, json.Deterministic(true))
		return connect.Outcome{State: connect.Completed, Receipt: "status-" + o.Ref, Data: data}, err
	}
	r := remedy{Kind: p.ActionType, AmountMinor: o.PaidMinor, Key: sent.Key, At: time.Now()}
	if p.Financial != nil {
		r.AmountMinor = p.Financial.AmountMinor
	}
	r, err := b.give(o.Ref, r)
	if r.Dropped {
		panic(http.ErrAbortHandler) // how a handler closes its connection with no answer
	}
	return connect.Outcome{State: connect.Completed, Receipt: r.Receipt}, err
}

func (b backOffice) Lookup(_ context.Context, sent connect.Order) (connect.Outcome, error) {
	o, _ := b.find(sent.Proposal.ResourceRef)
	for _, r := range o.Remedies {
		if r.Key == sent.Key {
			return connect.Outcome{State: connect.Completed, Receipt: r.Receipt}, nil
		}
	}
	return connect.Outcome{State: connect.Absent}, nil
}

// listed adds a listing of orders, for which the signed protocol has no call.
type listed struct {
	*signed.Connector
	shop *shop
}

func (listed) Lists(string) bool { return true }

func (l listed) List(_ context.Context, _, account string) (own []connect.Resource, _ error) {
	orders, _ := l.shop.list()
	for _, o := range orders {
		if o.Account == account {
			own = append(own, connect.Resource{Ref: o.Ref, Label: o.Item + ", " + o.Ref, Date: o.Placed,
				Amount: sh.Financial{AmountMinor: o.PaidMinor, Currency: "GBP", Exponent: 2}, RefundedMinor: o.refunded()})
		}
	}
	return own, nil
}

func (o order) refunded() (minor int64) {
	for _, given := range o.Remedies {
		if given.Kind == sh.Refund {
			minor += given.AmountMinor
		}
	}
	return minor
}
