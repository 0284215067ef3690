package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence/proof"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/sh"
)

// These are corners that few seeds reach. A change to the gate can change every seed's run, so each has a test of its own.

func TestWhatTheBackOfficeHasInHandStaysWithItWhenThePolicyGivesTheActionToStaff(t *testing.T) {
	s := newScene(t, shop{}).declare().refund().approveWhile(gatetest.Slow)
	s.Must(s.Gate.SetPolicy(s.ctx, gatetest.Policy(t, "executor: shop", "executor: "+gate.ByHand), "the test"))
	if r := s.forStaff(); r.Status != casefile.Pending || r.ByHand {
		t.Errorf("it is %s, and by hand: %v", r.Status, r.ByHand)
	}
}

// silentIssuer signs any mandate, and never says whether one still stands.
type silentIssuer struct{ gate.Issuers }

func (silentIssuer) Verify(_ context.Context, token, _ string, now time.Time) (standing.Mandate, error) {
	key, err := proof.Thumbprint(keyOf(gatetest.Holder).Public())
	return standing.Mandate{ID: token, Issuer: "issuer", Subject: gatetest.Holder, Agent: gatetest.AgentID, Key: key,
		ValidFrom: now, ValidTo: now.Add(day), Scope: standing.Scope{Actions: actions}}, err
}

func (silentIssuer) Active(context.Context, string, string) (bool, error) { return false, errNoAnswer }

func TestWhatIsReadyToBeDoneByHandIsQueuedWhileAnIssuerIsSilent(t *testing.T) {
	s := newScene(t, shop{byHand: true, issuers: silentIssuer{}}).declare().prove(gate.Proof{MandateToken: "mandate"}).refund().approve()
	if need := s.forStaff().Need; need != casefile.NeedCarryingOut {
		t.Errorf("its need is %q", need)
	}
}

func TestThePersonIsNotLeftToWaitForStaffWhoHaveOnlySomethingElseInTheCase(t *testing.T) {
	for name, somethingElse := range map[string]func(*scene){
		"a hold on another action": func(*scene) {},
		"another request":          func(s *scene) { s.ask("voucher", "order-1042") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop{}).declare()
			somethingElse(s)
			s.Must(errorOf(s.refund().Gate.RaiseConcern(s.ctx, s.agent, s.id, casefile.Concern{Kind: "understanding", Actions: []string{"voucher"}})))
			s.inAnotherCase(func() {
				s.Must(errorOf(s.Gate.RaiseConcern(s.ctx, s.holder(), s.id, casefile.Concern{Kind: privateKind})))
			})
			if need, step := s.forStaff().Need, s.onPage().Progress.Step; need != "" || step != next.Link {
				t.Errorf("staff's need is %q, and the person's step is %q", need, step)
			}
		})
	}
}

func TestAReadCanBeApprovedAgainOnceARevisionHasNarrowedTheDeclaration(t *testing.T) {
	s := newScene(t, shop{}).declare(noVouchers).ask(gatetest.OrderStatus, "order-1042").approve()
	s.declare(func(d *sh.Declaration) { d.Revision, d.Goals.NonGoals = 2, []string{"No replacement"} }).ask(gatetest.OrderStatus, "order-2000")
	if r := s.forStaff(); !r.CanApprove {
		t.Errorf("nobody can approve it, and it waits for %+v", r.Reasons)
	}
}

func TestADisownedAgentsDeniedRequestDoesNotComeBackToLife(t *testing.T) {
	s := newScene(t, shop{}).linked().refundOf(4100, "order-1042")
	s.Must(s.Gate.Disown(s.ctx, s.holder(), s.id))
	s.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder, Refundable: 5000})
	if r := s.onPage(); r.CanApprove || r.Decision != sh.Deny {
		t.Errorf("it is %s, and can be approved: %v", r.Decision, r.CanApprove)
	}
}

func TestADenialThatOnlyThePageHasFoundCanBePassedOn(t *testing.T) {
	for name, ask := range map[string]func(*scene){
		"under a concern from another case": func(s *scene) {
			s.declare().refundOf(4100, "order-1042").inAnotherCase(func() {
				s.Must(errorOf(s.Gate.RaiseConcern(s.ctx, s.agent, s.id, casefile.Concern{Kind: "understanding"})))
			})
		},
		"in a case that has no token": func(s *scene) {
			opened, err := s.Gate.Open(s.ctx, companyAgent)
			s.id, s.agent = opened.CaseID, companyAgent
			s.Must(cmp.Or(err, errorOf(s.Gate.Answer(s.ctx, s.agent, s.id, allAnswers(intake.Answers{})))))
			s.refundOf(4100, "order-1042")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop{})
			if ask(s); s.onPage().Progress.Step != next.Link {
				t.Fatalf("the page gives %+v", s.onPage().Progress)
			}
			if s.Link(s.at); unfinished(s.forStaff()) {
				t.Errorf("the request still waits for %+v", s.forStaff().Reasons)
			}
		})
	}
}

func TestWhatOnlyTheCompanyCanMendGoesToStaff(t *testing.T) {
	for name, c := range map[string]struct {
		edits []string
		note  string
	}{
		"a currency with no limit":             {[]string{`"'GBP'"`, `"'EUR'"`}, "in EUR: it needs one for one payment, and one for a period"},
		"data that the company has not listed": {[]string{`["order_reference"]`, `["postcode"]`}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop{edits: c.edits}).linked().refund()
			if r, told := s.forStaff(), s.told(); r.Need == "" || told.State != next.PolicyLacks || !strings.Contains(strings.Join(r.Notes, " "), c.note) {
				t.Errorf("its agent has %s, and staff the need %q with the notes %q", told.State, r.Need, r.Notes)
			}
		})
	}
}

func TestABackupThatWasTakenWhileARestoreHadPausedExecutionIsRestoredLikeAnyOther(t *testing.T) {
	s := newScene(t, shop{})
	s.Must(gate.Restored(s.ctx, s.Config.Store, "the test"))
	s.Must(s.Gate.EndRecovery(s.ctx, s.staff(), allRecorded))
	if s.declare().refund().approve().restore().Work(); len(s.Office.Done()) > 0 || !s.forStaff().CanApprove {
		t.Errorf("the approval in the backup still counts, and the request is %s", s.forStaff().Status)
	}
}

func TestAMandateThatIsGrantedAfterADisowningWorksUntilTheNextOne(t *testing.T) {
	s := newScene(t, shop{})
	first := s.linked().prove(gate.Proof{}).refund().id
	s.Must(s.Gate.Disown(s.ctx, s.holder(), first))
	s.open().declare().refundOf(100, "order-2000").grantMandate()

	s.open().declare().prove(gate.Proof{MandateID: s.mandate().ID}).refundOf(200, "order-2000")
	if !s.forStaff().Standing {
		t.Errorf("in a later case, the request waits for %+v", s.forStaff().Reasons)
	}
	s.Must(s.Gate.Disown(s.ctx, s.holder(), first))
	if _, err := s.Gate.Case(s.ctx, s.agent, s.id); s.mandate().Active || !errors.Is(err, casefile.ErrNoCase) {
		t.Errorf("the mandate stands: %v; the agent's case gives %v", s.mandate().Active, err)
	}
}

func TestAnApprovalThatNoLongerCountsIsExplainedAndStaysInTheQueue(t *testing.T) {
	for name, void := range map[string]func(*scene){
		"a concern, since closed": func(s *scene) {
			s.Must(errorOf(s.Gate.RaiseConcern(s.ctx, s.holder(), s.id, casefile.Concern{Kind: "understanding"})))
			s.Must(s.Gate.CloseHold(s.ctx, s.Staff("lead", "Safeguarding Lead", "Care Lead"), s.id, s.forStaff().HeldBy[0], privateWords))
		},
		"a payment in another case": func(s *scene) {
			s.inAnotherCase(func() { s.refundOf(100, "order-2000").approve() })
			s.Work()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop{}).linked().ask("refund", "order-2000").approve()
			void(s)
			s.Must(s.Review(s.at, "Team Lead"))
			if r := s.forStaff(); r.Need != casefile.NeedChecks || r.Progress.Step != next.Approve {
				t.Errorf("staff have the need %q and the step %q, for %+v", r.Need, r.Progress.Step, r.Reasons)
			}
			for _, text := range []string{s.told().TellPerson, s.onPage().Progress.Text} {
				if !strings.Contains(text, "no longer counts") {
					t.Errorf("the person is told %q", text)
				}
			}
		})
	}
}

func TestAMandatesOwnBoundaryIsNotTakenForOneThatCanBeLifted(t *testing.T) {
	s := newScene(t, shop{})
	s.declare(func(d *sh.Declaration) { d.Goals.NonGoals = []string{"No replacements"} }).refund().Link(s.at)
	s.open().declare(noVouchers).refund().grantMandate()
	s.declare(func(d *sh.Declaration) { d.Revision = 2 }).ask("voucher", "order-1042")
	page, err := s.Gate.PersonPage(s.ctx, s.holder(), s.at)
	s.Must(err)
	s.Must(s.Gate.AnswerRevision(s.ctx, s.holder(), s.at, gate.RevisionAnswer{SHA256: page.Declaration.Pending.SHA256, Accept: true}))
	if r := s.forStaff(); r.Progress.State != next.Forbidden {
		t.Errorf("it is %s, for %+v", r.Progress.State, r.Reasons)
	}
}

func TestTheAgentSaysDuringAReviewThatTheApprovalNoLongerCounts(t *testing.T) {
	s := newScene(t, shop{}).linked().ask("refund", "order-2000").approve()
	s.inAnotherCase(func() { s.refundOf(100, "order-2000").approve() })
	s.Work()
	if v := s.told(); !strings.Contains(v.TellPerson, "no longer counts") || strings.Contains(v.TellPerson, v.ApprovalURL) {
		t.Errorf("the person is told %q", v.TellPerson)
	}
}

func TestSayingThatItIsAlreadyDoneEndsTheRequest(t *testing.T) {
	s := newScene(t, shop{})
	recipes[next.DeclinedAsDone].reach(s)
	if v := s.told(); v.State != next.DeclinedAsDone || !v.Reply.AlreadyDone || len(v.Earlier) != 1 || !strings.Contains(v.TellPerson, v.Earlier[0].ReceiptRef) {
		t.Errorf("the agent has %s, and is to say %q", v.State, v.TellPerson)
	}
}

func TestTheCustomersMinimumIsNotBlamedWhenNothingIsLeft(t *testing.T) {
	s := newScene(t, shop{})
	s.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder})
	s.declare(func(d *sh.Declaration) { d.Goals.NonGoals = []string{"At least £10"} }).link().refund()
	if len(s.forStaff().Crossed) == 0 {
		t.Fatal("the offer of nothing does not break the minimum")
	}
	if v, page := s.told(), s.onPage(); v.State != next.Forbidden || s.forStaff().Progress.Step != next.Nothing ||
		!strings.Contains(v.TellPerson, "not left") || page.Crossed != nil || page.Financial != nil {
		t.Errorf("the agent has %s and is to say %q; the page has %q and %v", v.State, v.TellPerson, page.Crossed, page.Financial)
	}
}

func TestStaffWhoFollowARefusalUpSeeWhatHasBeenPaidSince(t *testing.T) {
	s := overReviewLimit(newScene(t, shop{})).approve()
	s.Must(s.Gate.Review(s.ctx, s.staff(), s.at, casefile.Review{Role: "Team Lead", Note: privateWords}))
	s.inAnotherCase(func() { s.Must(s.refundOf(500, "order-2000").approve().Review(s.at, "Team Lead")) })
	if booked := s.forStaff().OnResource; len(booked) != 1 || booked[0].AmountMinor != 500 {
		t.Errorf("they see %+v", booked)
	}
}

func TestARequestForAPersonKeepsItsOrderWhenTheCaseIsErased(t *testing.T) {
	s := newScene(t, shop{}).open().refund()
	s.Must(cmp.Or(errorOf(s.Gate.Handover(s.ctx, s.agent, s.id, "")), errorOf(s.Gate.Close(s.ctx, s.agent, s.id))))
	if v, err := s.Gate.StaffCase(s.ctx, s.staff(), s.id); err != nil || !v.Closure.Erased || !slices.Equal(v.HeldOnly, []string{"order-1042"}) {
		t.Errorf("staff see %q, with the error %v", v.HeldOnly, err)
	}
}

func TestAMistypedRequestIsNotOfferedAsTheNextToDecide(t *testing.T) {
	s := newScene(t, shop{}).declare().ask("refund", "order-9").refund()
	if page, err := s.Gate.PersonPage(s.ctx, s.holder(), s.at); err != nil || page.Others[0].ForHolder() {
		t.Errorf("the page lists %+v, with the error %v", page.Others, err)
	}
}

func TestTheAgentNamesAnOrderThatThePersonPicked(t *testing.T) {
	s := newScene(t, shop{lists: true}).linked().ask("refund", "")
	s.Must(s.Gate.Pick(s.ctx, s.holder(), s.at, "order-1042"))
	if told := s.approve().told().TellPerson; !strings.Contains(told, "£40.00 for order-1042") {
		t.Errorf("it is to say %q", told)
	}
}

func TestWhatAClerkHadInHandAtTheBackupIsUnknownAfterARestore(t *testing.T) {
	s := newScene(t, shop{byHand: true}).declare().refund().approve()
	s.Must(s.Gate.StartByHand(s.ctx, s.staff(), s.at))
	if r := s.restore().forStaff(); r.Status != casefile.Unknown || r.Need != casefile.NeedSettling {
		t.Errorf("it is %s, with the need %q", r.Status, r.Need)
	}
}

func TestAnOrderThatWasAskedAboutBeforeARestoreIsReviewedAfterIt(t *testing.T) {
	for name, c := range map[string]struct {
		spelling  string
		withdrawn bool
	}{"under another spelling": {"1,042", false}, "once the first request is withdrawn": {"order-1042", true}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop{attests: true}).linked().refund().restore()
			if c.withdrawn {
				s.Must(errorOf(s.Gate.Withdraw(s.ctx, s.agent, s.at)))
			}
			s.Must(s.Gate.EndRecovery(s.ctx, s.staff(), allRecorded))
			s.open().linked().ask("refund", c.spelling)
			s.Must(s.Gate.Attest(s.ctx, s.staff(), s.at, s.facts("order-1042"), privateWords))
			if notes := strings.Join(s.forStaff().Notes, " "); !strings.Contains(notes, "asked for on this resource before a restore") {
				t.Errorf("staff are told %q", notes)
			}
		})
	}
}
