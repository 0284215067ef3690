package outbox

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/txn"
)

// Failure is a delivery that was given up on.
type Failure struct {
	ID          string    `json:"id"`
	Destination string    `json:"destination"`
	What        string    `json:"what"`
	CaseID      string    `json:"case_id"`
	At          time.Time `json:"at"`
	Error       string    `json:"error"`
	Delivery    delivery  `json:"delivery"`
}

// Tidy implements txn.Record.
func (f *Failure) Tidy(now time.Time) (time.Time, bool) {
	until := f.At.Add(90 * 24 * time.Hour)
	return until, f.ID != "" && now.Before(until)
}

// retryDelays are the waits after each failed attempt: about a day in all.
var retryDelays = []time.Duration{5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 16 * time.Hour}

func (o *Outbox) failed(tx *txn.Tx, d *delivery, cause error) {
	if d.Attempts < len(retryDelays) {
		delay := retryDelays[d.Attempts]
		if busy, ok := errors.AsType[*connect.BusyError](cause); ok {
			delay = max(delay, min(busy.RetryAfter, time.Hour))
		}
		d.Attempts, d.NextAt = d.Attempts+1, tx.Now.Add(delay)
		tx.Count("deliveries_put_off", 1)
		o.Log.Warn("a delivery failed, and will be tried again", "destination", cmp.Or(d.Subscriber, "help desk"), "case", d.CaseID,
			"attempt", d.Attempts, "next_in", delay, "error", cause)
		return
	}
	f := &Failure{ID: o.Runner.NewID("fail"), Destination: d.Subscriber, What: d.Notice.Type, CaseID: d.CaseID, At: tx.Now,
		Error: strings.ToValidUTF8(cause.Error(), "?"), Delivery: *d}
	// A failure is kept after its case has been erased, so it may hold only those particulars that the ledger keeps as long:
	// those of an action that was sent.
	if n := &f.Delivery.Notice; !strings.HasPrefix(n.Type, "execution.") || n.Data.Read {
		n.Data.Particulars = connect.Particulars{}
	}
	if d.Subscriber == "" {
		f.Destination, f.What = "help desk", "ticket"
	}
	tx.Create(kindFailure, f.ID, f)
	tx.Count("deliveries_failed", 1)
	o.Log.Error("a delivery was given up on", "destination", f.Destination, "case", d.CaseID, "error", cause)
	d.Message, d.Attempts = "", 0
}

// Failures lists the first deliveries that were given up on.
func Failures(tx *txn.Tx) []*Failure { return txn.List[Failure](tx, kindFailure, 200) }

// Retry takes a delivery off the list of failures and tries it again.
func (o *Outbox) Retry(tx *txn.Tx, id string) {
	f := txn.Load[Failure](tx, kindFailure, id)
	if f.ID == "" {
		return
	}
	again := f.Delivery
	*f = Failure{}
	tx.Save(f)
	if again.Subscriber == "" {
		o.QueueTicket(tx, again.CaseID)
		return
	}
	again.Attempts, again.NextAt = 0, tx.Now
	tx.Create(kindDelivery, again.Message, &again)
}
