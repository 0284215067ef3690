package sim

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/values"
)

// settledOffice is the back office once nothing more goes wrong. It takes nothing from the run's randomness.
type settledOffice struct{ *office }

func (o settledOffice) Facts(_ context.Context, q connect.Query) (jsontext.Value, error) {
	return o.facts(q.ResourceRef), nil
}

func (o settledOffice) Execute(_ context.Context, order connect.Order) (connect.Outcome, error) {
	return connect.Outcome{State: connect.Completed, Receipt: "receipt-" + order.Key}, nil
}

func (o settledOffice) Lookup(ctx context.Context, order connect.Order) (connect.Outcome, error) {
	switch {
	case o.job(order.Key) == nil:
		return connect.Outcome{State: connect.Absent}, nil
	case !o.done(order.Key):
		return connect.Outcome{State: connect.Failed}, nil
	}
	return o.Execute(ctx, order)
}

func (o settledOffice) done(key string) bool {
	return o.job(key) != nil && o.job(key).state != connect.Failed
}

// walkAll walks every open or queued case to its end, on a copy of the database, so that the run itself goes on as it was.
func (w *world) walkAll() {
	path := databasePath(w.t)
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(w.path + suffix)
		w.must(err)
		w.must(os.WriteFile(path+suffix, data, 0o600))
	}
	db, err := store.Open(w.ctx, path)
	if w.must(err); err != nil {
		return
	}
	defer os.RemoveAll(filepath.Dir(path))
	defer db.Close()
	office, calm := settledOffice{w.office}, w.calm
	w.calm = true // for the issuer
	k := newWalker(gatetest.New(w.t, func(c *gate.Config) {
		clock, began, start := c.Now, c.Now(), w.now
		c.Store, err = db.Tenant(w.ctx, "shop")
		w.must(err)
		c.Policy, c.Facts, c.FactsFor, c.Issuers = w.rules.compile(w.t), office, map[string]connect.FactSource{w.attested: nil}, issuer{w}
		c.Executors, c.Workers, c.Random = map[string]connect.Executor{"shop": office}, 1, rand.NewChaCha8([32]byte{0: 1, 1: byte(w.steps), 2: byte(w.steps >> 8)})
		c.Now = func() time.Time { return start.Add(clock().Sub(began)) }
		c.Log = slog.New(slog.NewTextHandler(errorLog{w}, &slog.HandlerOptions{Level: slog.LevelError}))
	}), uint64(w.steps), unbent)
	k.facts, k.done, k.wholePolicy = office.facts, office.done, w.rules.compile(w.t)
	queued := map[string]bool{}
	for _, c := range w.queue() {
		queued[c.ID] = true
	}
	var cases []walked
	for _, c := range w.cases {
		if c.id != "" && (!c.closed || queued[c.id]) {
			// "Not mine" ends a case token, and not the credential of the company's own agent.
			cases = append(cases, walked{id: c.id, customer: c.customer, agent: c.caller, hasAgent: c.assisted || !c.disowned && !c.own})
		}
	}
	if err := k.walk(cases); err != nil {
		ofRequest := values.Filter(k.trail, func(step string) bool { return strings.Contains(err.Error(), strings.Fields(step)[0]) })
		w.fail("%v\nthe walk's last steps on it were:\n%s", err, strings.Join(last(ofRequest, 12), "\n"))
	}
	k.Gate.Drain()
	w.calm = calm
	for state := range k.seen {
		w.reach("walked from " + string(state))
	}
}
