package audit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/store/storetest"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

func (s *shop) replay(draft *policy.Policy) audit.Replayed {
	s.T.Helper()
	r, err := audit.Replay(s.T.Context(), s.store, draft, 100)
	s.Must(err)
	return r
}

// allowed describes what becomes of the decisions that were allows.
func allowed(r audit.Replayed) (described []string) {
	for _, c := range r.Changes {
		if c.Was.Decision == sh.Allow {
			described = append(described, fmt.Sprintf("%s %v %v %v", c.Now.Decision, c.Now.Reasons, c.Terms, c.Lacks))
		}
	}
	return described
}

func TestReplayUnderADraft(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	s.refund("order-1", 4000)
	s.refund("order-2", 1000)
	s.refund("order-3", 9000) // waits for a review
	const rule = "require: proposal.financial.amount_minor > 0"
	for name, c := range map[string]struct {
		oldNew []string
		want   []string
	}{
		"a new name":         {[]string{"test-shop-1", "test-shop-2"}, nil},
		"a shorter approval": {[]string{"actions:", "approval_hours: 1\nactions:"}, nil},
		"a lower review":     {[]string{"7531", "2000"}, []string{"hold [REVIEW_REQUIRED] [] []"}},
		"a lower total":      {[]string{"20000", "4500"}, []string{"deny [LIMIT_EXCEEDED] [] []"}},
		"another amount": {[]string{": facts.refundable_minor\"", ": (facts.refundable_minor > 2000 ? 2000 : facts.refundable_minor)\""},
			[]string{"allow [] [{amount_minor 4000 2000}] []"}},
		"a new fact": {[]string{rule, rule + " && facts.delivered"}, slices.Repeat([]string{" [] [] [the fact delivered]"}, 2)},
		"a longer window": {[]string{"86400", "604800"},
			slices.Repeat([]string{"allow [] [] [the account's spending over 604800 seconds, of which 86400 were stored]"}, 2)},
	} {
		r := s.replay(gatetest.Policy(t, c.oldNew...))
		if got := allowed(r); !slices.Equal(got, c.want) || r.TermsUnknown != 0 || c.want == nil && r.Same != r.Decisions {
			t.Errorf("%s: got %q, want %q in %+v", name, got, c.want, r)
		}
	}
	capped := gatetest.Policy(t, "actions:", "caps: [{max_amount_minor: 1, currency: GBP, period_seconds: 60}]\nactions:")
	if !s.replay(capped).CapsDiffer {
		t.Error("a new cap went unmentioned")
	}
}

func TestAChangedDeclarationLeavesApprovalsStanding(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	s.refund("order-1", 4000)
	own := s.Gate.Policy()
	revised := func(old, with string) *policy.Policy {
		p, err := policy.Compile("draft.yaml", own.Source, bytes.ReplaceAll(own.Company.Bytes(), []byte(old), []byte(with)))
		s.Must(err)
		return p
	}
	if r := s.replay(revised(`_revision": 1`, `_revision": 2`)); r.Decisions == 0 || r.Same != r.Decisions {
		t.Errorf("a new revision: %+v", r)
	}
	if got := allowed(s.replay(revised(`"offer_refund", `, ""))); len(got) != 1 || !strings.Contains(got[0], "SCOPE_MISSING") {
		t.Errorf("a declaration without refunds: %q", got)
	}
}

func TestReplayUsesTheTermsThatStaffSupplied(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	a := s.refund("order-3", 9000)
	_, err := s.Gate.Offer(t.Context(), s.Admin(), a.RequestRef,
		gate.Terms{Financial: &gate.Amount{AmountMinor: new(int64(500)), Currency: "GBP"}})
	s.Must(err)
	s.Approve(a.RequestRef)
	if r := s.replay(s.Gate.Policy()); len(s.Office.Done()) != 1 || r.Same != r.Decisions || r.TermsUnknown != 0 {
		t.Errorf("%+v", r)
	}
}

func TestReplayOfARequestThatNamedASecondChoice(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	s.Office.Put("order-1", gatetest.Order{Owner: gatetest.Holder, Refundable: 4000})
	brief, err := s.Gate.Act(t.Context(), gate.Bearer(""), "", gate.Ask{ActionType: "refund", ResourceRef: "order-1"},
		casefile.Claims{AIStatus: sh.AI, ActsFor: "Sam", OrElse: "voucher"})
	s.Must(err)
	at := gate.RequestRef{CaseID: brief.CaseID, RequestID: brief.RequestID}
	s.Must(s.Gate.CheckOwner(t.Context(), s.Person(gatetest.Holder), at))
	s.Approve(at)
	if r := s.replay(s.Gate.Policy()); r.Decisions == 0 || r.Same != r.Decisions || r.TermsUnknown != 0 {
		t.Errorf("%+v", r)
	}
}

func TestEachDecisionIsRepeatedUnderItsOwnPolicy(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		s := newShop(t, location)
		s.close(s.refund("order-1", 4000))
		s.Must(s.Gate.SetPolicy(t.Context(), gatetest.Policy(t, "7531", "2000"), "test"))
		s.refund("order-2", 4000)
		if r := s.replay(nil); r.Decisions < 2 || r.Same != r.Decisions {
			t.Fatalf("%+v", r)
		}
		if r := s.replay(s.Gate.Policy()); r.Changed != 1 || r.TermsUnknown != 1 {
			t.Errorf("with the request erased: %+v", r)
		}
		storetest.EditLog(t, location, "shop", `"refundable_minor":4000`, `"refundable_minor":1`)
		if r := s.replay(nil); r.Same != 0 {
			t.Errorf("decisions that their inputs do not support: %+v", r)
		}
	})
}
