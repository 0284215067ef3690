package audit_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/store/storetest"
)

func wantFault(t *testing.T, r audit.Report, kind audit.FaultKind) {
	t.Helper()
	if r.Intact || !slices.ContainsFunc(r.Faults, func(f audit.Fault) bool { return f.Kind == kind }) {
		t.Errorf("want a fault of kind %s, got %+v", kind, r)
	}
}

func wantIntact(t *testing.T, r audit.Report) {
	t.Helper()
	if !r.Intact {
		t.Fatalf("faults in an honest log: %+v", r.Faults)
	}
}

func TestVerifyFindsTampering(t *testing.T) {
	const (
		last        = `(SELECT max(position) FROM events)`
		middle      = ` WHERE position = (SELECT max(position) FROM events WHERE position < ` + last + `)`
		copyOfFirst = `INSERT INTO events SELECT tenant, %d, stream, ref, kind, at, digest, hash, erase_at, salt, body
		FROM events WHERE position = 0`
	)
	for name, c := range map[string]struct {
		query string
		want  audit.FaultKind
	}{
		"body":            {`UPDATE events SET body = digest` + middle, audit.Edited},
		"salt":            {`UPDATE events SET salt = NULL` + middle, audit.Edited},
		"entry added":     {"UPDATE events SET ref = ref || '\n'" + middle, audit.Added},
		"kind":            {`UPDATE events SET kind = 'process.noted'` + middle, audit.Edited},
		"stream":          {`UPDATE events SET stream = 'tenant'` + middle, audit.Edited},
		"ref":             {`UPDATE events SET ref = 'x' || ref` + middle, audit.Edited},
		"time":            {`UPDATE events SET at = at + 1` + middle, audit.Edited},
		"last hash":       {`UPDATE events SET hash = digest WHERE position = ` + last, audit.Edited},
		"head":            {`UPDATE tenants SET log_hash = secret`, audit.Edited},
		"first removed":   {`DELETE FROM events WHERE position = 0`, audit.Removed},
		"some removed":    {`DELETE FROM events` + middle, audit.Removed},
		"last removed":    {`DELETE FROM events WHERE position = ` + last, audit.Truncated},
		"all removed":     {`DELETE FROM events`, audit.Truncated},
		"blanked":         {`UPDATE events SET body = NULL, salt = NULL` + middle, audit.Blanked},
		"half blanked":    {`UPDATE events SET body = NULL` + middle, audit.Blanked},
		"before":          {fmt.Sprintf(copyOfFirst, -1), audit.Added},
		"beyond":          {fmt.Sprintf(copyOfFirst, 9999), audit.Added},
		"ledger amount":   {`UPDATE ledger SET amount_minor = 1`, audit.Ledger},
		"ledger state":    {`UPDATE ledger SET state = 'released'`, audit.Ledger},
		"ledger account":  {`UPDATE ledger SET account = 'acct-8'`, audit.Ledger},
		"ledger resource": {`UPDATE ledger SET resource = 'order-2'`, audit.Ledger},
		"ledger receipt":  {`UPDATE ledger SET receipt = 'other'`, audit.Ledger},
		"ledger case":     {`UPDATE ledger SET case_id = 'other'`, audit.Ledger},
		"ledger removed":  {`DELETE FROM ledger`, audit.Ledger},
	} {
		for _, format := range []int{1, 2} {
			// In format 2 most of an entry lies inside its row's body, which another test edits.
			if slices.Contains(map[int][]string{1: {"entry added"}, 2: {"salt", "kind", "blanked", "half blanked"}}[format], name) {
				continue
			}
			t.Run(fmt.Sprint(name, " in format ", format), func(t *testing.T) {
				t.Parallel()
				database := storetest.SQLite
				if name == "blanked" || name == "before" { // where NULL and extreme numbers pass through the driver
					database = storetest.Postgres
				}
				s := newShop(t, database(t))
				if s.refund("order-1", 4000); format == 1 {
					storetest.ForgeLog(t, s.location, "shop", s.log())
				}
				wantIntact(t, s.verify())
				s.tamper(c.query)
				wantFault(t, s.verify(), c.want)
			})
		}
	}
}

func TestBytesMovedFromBodyToSaltAreAnEdit(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	e := s.log()[0]
	storetest.ForgeLog(t, s.location, "shop", s.log())
	s.tamper(`UPDATE events SET salt = $1, body = $2`, slices.Concat(e.Salt, e.Body[:5]), e.Body[5:])
	wantFault(t, s.verify(), audit.Edited)
}

func TestVerifyFindsAnyChangedByteOfARow(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	s.refund("order-1", 4000)
	honest := s.log()
	db, err := sql.Open("sqlite", s.location)
	s.Must(err)
	defer db.Close()
	var position int64
	var body []byte
	s.Must(db.QueryRow(`SELECT position, body FROM events ORDER BY length(body) DESC LIMIT 1`).Scan(&position, &body))
	if honest[position-1].Hash != nil {
		t.Fatal("the largest row has only one entry")
	}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		edited := bytes.Clone(body)
		edited[random.IntN(len(edited))] ^= 1 << random.IntN(8)
		s.tamper(`UPDATE events SET body = $1 WHERE position = $2`, edited, position)
		// Some text can be packed in two ways.
		if !reflect.DeepEqual(s.log(), honest) {
			wantFault(t, s.verify(), audit.Edited)
			found++
		}
	}
	if found < 90 {
		t.Errorf("only %d edits changed what is read", found)
	}
}

func TestOnlyACheckpointShowsAForgeryThatAgreesWithItself(t *testing.T) {
	for kind, edit := range map[audit.FaultKind]func([]store.Event) []store.Event{
		audit.Truncated: func(log []store.Event) []store.Event { return log[:len(log)-1] },
		audit.Rewritten: func(log []store.Event) []store.Event {
			log[1].Body = bytes.ToUpper(log[1].Body)
			return log
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			s := newShop(t, storetest.SQLite(t))
			s.askIn(s.open(), "order-1042")
			s.checkpoint()
			storetest.ForgeLog(t, s.location, "shop", edit(s.log()))
			wantFault(t, s.verify(), kind)
			if _, err := s.folder.Checkpoint(t.Context(), s.store, time.Now()); !errors.Is(err, audit.ErrTampered) {
				t.Errorf("signing the forgery gave %v", err)
			}

			alone, err := audit.Verify(t.Context(), s.store, nil, time.Now())
			s.Must(err)
			if !alone.Intact || !strings.HasPrefix(alone.Unproved[0], "With no checkpoint") {
				t.Errorf("with no checkpoint: %+v", alone)
			}
		})
	}
}

func TestVerifyPassesThroughErasure(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		s := newShop(t, location)
		s.close(s.refund("order-1", 4000))
		s.Office.SetFault(gatetest.Rejects)
		failed := s.refund("order-2", 1000)
		s.Must(s.Gate.MarkHandled(t.Context(), s.Staff("clerk"), failed.RequestRef, "The customer was told."))
		s.close(failed)
		s.Office.SetFault(gatetest.Unreachable)
		s.refund("order-3", 1000)
		s.Office.SetFault(gatetest.LosesCall)
		s.refund("order-4", 1000)
		signed := s.checkpoint()
		r := s.verify()
		if wantIntact(t, r); r.Erased == 0 || r.LedgerChecked != 4 || r.Covered != r.Entries {
			t.Errorf("after closing: %+v", r)
		}

		s.Advance(20 * 365 * 24 * time.Hour)
		s.Advance(time.Hour)
		later := s.verify()
		if wantIntact(t, later); later.Erased <= r.Erased || later.LedgerChecked != 1 || later.Covered != signed.Size {
			t.Errorf("after retention has ended: %+v", later)
		}
	})
}

func TestVerifyWhileTheGateWritesAndErases(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		s := newShop(t, location)
		var open []asked
		for i := range 25 {
			open = append(open, s.refund(fmt.Sprint("order-", i), 100))
		}
		done := make(chan struct{})
		go func() {
			defer close(done)
			for i, a := range slices.Backward(open) {
				s.close(a)
				s.refund(fmt.Sprint("later-", i), 100)
			}
		}()
		for running := true; running; {
			select {
			case <-done:
				running = false
			default:
			}
			s.checkpoint()
			if r := s.verify(); !r.Intact {
				t.Errorf("faults in an honest log: %+v", r.Faults)
			}
		}
	})
}

func TestALedgerLineIsCheckedThoughALaterReadInItsCaseIsErased(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	a := s.refund("order-1", 4000)
	read, err := s.Gate.Request(t.Context(), a.agent, a.CaseID, gate.Ask{ActionType: "test.shop:order_status", ResourceRef: "order-1"})
	s.Must(err)
	s.Approve(gate.RequestRef{CaseID: a.CaseID, RequestID: read.RequestID})
	s.close(a)
	r := s.verify()
	if wantIntact(t, r); r.Erased == 0 || r.LedgerChecked != 1 || r.LedgerErased != 0 {
		t.Errorf("%+v", r)
	}
	s.tamper(`UPDATE ledger SET amount_minor = 1`)
	wantFault(t, s.verify(), audit.Ledger)
}
