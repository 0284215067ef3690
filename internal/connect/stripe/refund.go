package stripe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	sdk "github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/form"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/sh"
)

// keyMetadata marks a refund as an order's for longer than Stripe remembers an idempotency key.
const keyMetadata = "handfast_key"

// unnamed says why an order leads to no payment.
func (c *Connector) unnamed() error {
	const want = "a payment's ID (pi_..., ch_... or py_...)"
	if c.paymentFact == "" {
		return errors.New("stripe: the resource is not " + want)
	}
	return fmt.Errorf("stripe: the fact %q, which payment_fact names, is missing or is not %s", c.paymentFact, want)
}

// plan returns the payment to refund and the amount in Stripe's units, or why the order can never be carried out.
func (c *Connector) plan(o connect.Order) (paymentID, int64, error) {
	id, ok := c.paymentOf(o.Proposal.ResourceRef, o.Facts)
	if !ok {
		return "", 0, c.unnamed()
	}
	amount, err := c.approvedAmount(o.Proposal)
	return id, amount, err
}

// Vet finds what would make Execute fail before any call.
func (c *Connector) Vet(o connect.Order) error {
	_, _, err := c.plan(o)
	return err
}

// Executes reports whether Stripe can carry out an action type.
func (c *Connector) Executes(actionType string) bool { return actionType == "refund" }

// Execute refunds exactly what was approved, or fails having changed nothing.
// It looks for the order's refund first, so that a repeat is harmless even after Stripe has forgotten the key.
func (c *Connector) Execute(ctx context.Context, o connect.Order) (connect.Outcome, error) {
	id, amount, err := c.plan(o)
	if err != nil {
		return failed(err), nil
	}
	p, err := c.payment(ctx, id)
	if err != nil {
		return connect.Outcome{}, outbound.NotSent(err)
	}
	if !sameCurrency(o.Proposal.Financial.Currency, p.currency) {
		return failed(errors.New("a Stripe refund can only be in the payment's currency")), nil
	}
	if earlier, err := c.Lookup(ctx, o); err != nil {
		return connect.Outcome{}, outbound.NotSent(err)
	} else if earlier.State != connect.Absent {
		return earlier, nil
	}
	if p.usesConnect() { // after the look-up, since a refund that exists must never be called failed
		return failed(errConnect), nil
	}
	refund, err := c.api.V1Refunds.Create(ctx, refundParams(o, id, amount))
	switch {
	case err == nil:
		return outcome(refund)
	case refused(err):
		return failed(explain(err)), nil
	}
	return connect.Outcome{}, explain(err)
}

func refundParams(o connect.Order, id paymentID, amount int64) *sdk.RefundCreateParams {
	params := &sdk.RefundCreateParams{Amount: &amount, Metadata: map[string]string{keyMetadata: o.Key, "handfast_case": o.CaseID}}
	params.PaymentIntent, params.Charge = id.params()
	params.SetIdempotencyKey(o.Key)
	return params
}

// Preview implements connect.Previewer.
func (c *Connector) Preview(_ context.Context, o connect.Order) (connect.Preview, error) {
	id, amount, err := c.plan(o)
	if err != nil {
		return connect.Preview{}, err
	}
	var body form.Values
	form.AppendTo(&body, refundParams(o, id, amount))
	return connect.Preview{Calls: []connect.Call{{Target: "POST /v1/refunds", Body: connect.AsJSON([]byte(body.Encode()))}}}, nil
}

// Lookup finds the order's refund by its metadata.
func (c *Connector) Lookup(ctx context.Context, o connect.Order) (connect.Outcome, error) {
	id, ok := c.paymentOf(o.Proposal.ResourceRef, o.Facts)
	if !ok {
		return connect.Outcome{}, c.unnamed()
	}
	refunds, err := c.refunds(ctx, id)
	if err != nil {
		return connect.Outcome{}, err
	}
	var found *sdk.Refund
	for _, refund := range refunds {
		if refund.Metadata[keyMetadata] == o.Key && (found == nil || returned(found)) {
			found = refund
		}
	}
	if found == nil {
		return connect.Outcome{State: connect.Absent}, nil
	}
	return outcome(found)
}

// approvedAmount returns the amount in Stripe's units, or why Stripe cannot honour the proposal.
func (c *Connector) approvedAmount(p sh.Proposal) (int64, error) {
	charges, stated := p.Terms["charges_minor"].Int()
	switch {
	case !c.Executes(p.ActionType):
		return 0, errors.New("the Stripe connector only makes refunds")
	case p.Financial == nil || p.Financial.Recurrence != nil:
		return 0, errors.New("a Stripe refund needs one amount, paid once")
	case p.Terms["destination"] != sh.Text("original_payment_method"):
		return 0, errors.New("a Stripe refund can only go to the original payment method")
	case !stated || charges != 0:
		return 0, errors.New("a Stripe refund cannot collect charges; offer the net amount, with charges_minor 0")
	}
	return toStripe(p.Financial.AmountMinor, p.Financial.Exponent, p.Financial.Currency)
}

// refused reports whether Stripe considered the request and made no refund. A clash of keys, a lock and a
// rate limit say nothing about an earlier attempt.
func refused(err error) bool {
	refusal, ok := errors.AsType[*sdk.Error](err)
	if ok && barred(refusal) {
		return true
	}
	if !ok || refusal.Type != sdk.ErrorTypeInvalidRequest && refusal.Type != sdk.ErrorTypeCard {
		return false
	}
	switch refusal.Code {
	case sdk.ErrorCodeRateLimit, sdk.ErrorCodeLockTimeout, sdk.ErrorCodeIdempotencyKeyInUse:
		return false
	}
	return refusal.HTTPStatusCode == http.StatusBadRequest || refusal.HTTPStatusCode == http.StatusPaymentRequired
}

func outcome(r *sdk.Refund) (connect.Outcome, error) {
	switch {
	case r.ID == "":
		return connect.Outcome{}, errors.New("stripe: the answer names no refund")
	case r.Status == sdk.RefundStatusSucceeded:
		return connect.Outcome{State: connect.Completed, Receipt: r.ID}, nil
	case r.Status == sdk.RefundStatusRequiresAction:
		return connect.Outcome{State: connect.Pending, Receipt: r.ID, Detail: awaited(r)}, nil
	case r.Status == sdk.RefundStatusPending:
		return connect.Outcome{State: connect.Pending, Receipt: r.ID, Detail: string(r.Status)}, nil
	case returned(r):
		detail := strings.TrimSpace(fmt.Sprintf("%s %s", r.Status, r.FailureReason))
		return connect.Outcome{State: connect.Failed, Receipt: r.ID, Detail: detail}, nil
	}
	return connect.Outcome{}, fmt.Errorf("stripe: the refund's status, %q, is not one that Handfast knows", r.Status)
}

// awaited says what a refund waits for when its payment method, such as a bank transfer, cannot take money back by itself.
func awaited(r *sdk.Refund) string {
	detail := "requires_action: the customer must give Stripe their bank details, by the link that Stripe emails to them"
	if next := r.NextAction; next != nil && next.DisplayDetails != nil && next.DisplayDetails.ExpiresAt != 0 {
		detail += ", before " + time.Unix(next.DisplayDetails.ExpiresAt, 0).UTC().Format("2 January 2006")
	}
	return detail
}

func failed(why error) connect.Outcome {
	return connect.Outcome{State: connect.Failed, Detail: why.Error()}
}

func sameCurrency(code string, theirs sdk.Currency) bool {
	return strings.EqualFold(code, string(theirs))
}
