package sim

import (
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/sh"
)

// recipe is a short way to one state. A seed's run has no conversations, tools or lists, and meets some states rarely.
type recipe struct {
	shop
	reach func(*scene)
}

var introduced = casefile.Claims{AIStatus: sh.AI, ActsFor: "the account holder"}

func failedRefund(s *scene) { s.declare().refund().approveWhile(gatetest.Rejects) }

func overReviewLimit(s *scene) *scene { return s.linked().refundOf(9000, "order-2000") }

var recipes = map[next.State]recipe{
	next.UnknownAction:  {reach: func(s *scene) { s.linked().ask("test.shop:teleport", "order-1042") }},
	next.OtherReference: {reach: func(s *scene) { s.linked().ask("refund", alias("order-1042")) }},
	next.NotFound:       {reach: func(s *scene) { s.linked().ask("refund", "order-9") }},
	next.NotFoundInList: {shop{lists: true}, func(s *scene) { s.linked().ask("refund", "1042") }},
	next.Unidentified:   {reach: func(s *scene) { s.converse("", false).call(casefile.Claims{}) }},
	next.WhoIsAsking:    {reach: func(s *scene) { s.call(casefile.Claims{}) }},
	next.NeedsAnswers:   {reach: func(s *scene) { s.open().refund() }},
	next.NeedsRevision: {reach: func(s *scene) {
		s.Must(errorOf(s.open().Gate.Answer(s.ctx, s.agent, s.id, intake.Answers{Decline: true})))
		s.refund()
	}},
	next.NeedsPermission:  {reach: func(s *scene) { s.call(introduced) }},
	next.NeedsSignIn:      {reach: func(s *scene) { s.declare().ask("replacement", "order-1042") }},
	next.NeedsPick:        {shop{lists: true}, func(s *scene) { s.linked().ask("refund", "") }},
	next.NeedsIdentifying: {shop{noSignIn: true}, func(s *scene) { s.declare().refund() }},
	next.NeedsFacts:       {shop{attests: true}, func(s *scene) { s.linked().refund() }},
	next.RecordsDown: {reach: func(s *scene) {
		s.linked().Office.SetFault(gatetest.Down)
		s.refund().Office.SetFault(gatetest.Healthy)
	}},
	next.NeedsTerms: {reach: func(s *scene) {
		s.linked().request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{Material: sh.Terms{"items": sh.Bool(true)}, Typed: "5"}})
	}},
	next.NeedsCompanyTerms: {reach: func(s *scene) { s.linked().ask("replacement", "order-1042") }},
	next.OursToOffer: {reach: func(s *scene) {
		s.linked().ask("replacement", "order-1042").agent = companyAgent
	}},
	next.Unmeasurable: {reach: func(s *scene) {
		s.declare(func(d *sh.Declaration) {
			d.Authority.FinancialLimits = []sh.FinancialLimit{{ActionType: "refund", MaxAmountMinor: 9000, Currency: "EUR", Exponent: 2,
				Basis: sh.PerAction, PolicyRef: "customer-limit"}}
		}).link().refund()
	}},
	next.UnclearLimit: {reach: func(s *scene) {
		s.declare(func(d *sh.Declaration) { d.Options.Hard = map[string]sh.Value{"gift_wrapped": sh.Bool(true)} }).link().refund()
	}},
	next.Tracing: {reach: func(s *scene) {
		first := s.declare().refundOf(500, "order-1042").approveWhile(gatetest.Slow).key()
		s.Office.SetOutcome(s.refundOf(600, "order-1042").key(), connect.Outcome{State: connect.Completed, Receipt: "receipt-2"})
		s.restore()
		s.Must(s.Review(s.at, "Care Lead"))
		s.Office.SetOutcome(first, connect.Outcome{State: connect.Completed, Receipt: "receipt-1"})
	}},
	next.PolicyLacks: {shop{edits: []string{"7531, currency: GBP", "7531, currency: EUR"}}, func(s *scene) { s.linked().refund() }},
	next.Stuck:       {shop{edits: []string{"<= facts.refundable_minor", "<= facts.no_such_fact"}}, func(s *scene) { s.linked().refund() }},

	next.Held:              {reach: func(s *scene) { s.Must(errorOf(s.linked().refund().Gate.Handover(s.ctx, s.agent, s.id, ""))) }},
	next.InReview:          {reach: func(s *scene) { s.Must(errorOf(s.linked().refund().Gate.Handover(s.ctx, s.holder(), s.id, ""))) }},
	next.ReviewAndApproval: {reach: func(s *scene) { overReviewLimit(s) }},
	next.ApprovedInReview:  {reach: func(s *scene) { overReviewLimit(s).approve() }},
	next.Superseded:        {reach: func(s *scene) { s.linked().refund().ask("voucher", "order-1042").approve() }},
	next.FeeToGive: {shop{noSignIn: true, edits: []string{"requester_sets: [items]", "company_sets: [charges_minor]"}},
		func(s *scene) { s.linked().refund() }},
	next.NeedsApproval:        {reach: func(s *scene) { s.linked().refund() }},
	next.NeedsConfirming:      {reach: func(s *scene) { s.converse(gatetest.Holder, true).call(casefile.Claims{}) }},
	next.NeedsConfirmingAloud: {reach: func(s *scene) { s.converse(gatetest.Holder, false).call(casefile.Claims{}) }},
	next.NeedsCall:            {shop{noSignIn: true}, func(s *scene) { s.linked().refund() }},
	next.NeedsAccepting:       {reach: func(s *scene) { s.declare().refund().grantMandate() }},
	next.Paused: {reach: func(s *scene) {
		s.Must(s.Gate.SetPaused(s.ctx, s.staff(), true, privateWords))
		s.declare().refund().approve()
	}},
	next.Busy: {reach: func(s *scene) {
		first := s.declare().refundOf(500, "order-1042").approveWhile(gatetest.Slow).key()
		s.refundOf(600, "order-1042").approve().Office.SetOutcome(first, connect.Outcome{State: connect.Completed, Receipt: "receipt-1"})
	}},
	next.Delayed:    {reach: func(s *scene) { s.declare().refund().approveWhile(gatetest.Unreachable) }},
	next.ToCarryOut: {shop{byHand: true}, func(s *scene) { s.declare().refund().approve() }},

	next.Expired: {reach: func(s *scene) { overReviewLimit(s).approve().Advance(4 * day) }},
	next.Referred: {shop{edits: []string{"actions:\n", "loop_budget: 1\nactions:\n"}}, func(s *scene) {
		s.linked().refundOf(4100, "order-1042").refundOf(4200, "order-1042").refundOf(4300, "order-1042")
	}},
	next.WiderTerms: {reach: func(s *scene) {
		s.declare(noVouchers).link().declare(func(d *sh.Declaration) { d.Revision = 2 }).ask("voucher", "order-1042")
	}},
	next.DeniedByRule: {reach: func(s *scene) { s.linked().refundOf(4100, "order-1042") }},
	next.DeniedOnFacts: {shop{attests: true}, func(s *scene) {
		s.linked().refundOf(4000, "order-1042")
		s.Must(s.Gate.Attest(s.ctx, s.staff(), s.at, []byte(`{"owner": "acct-7", "refundable_minor": 400}`), privateWords))
	}},
	next.OverLimit: {shop{edits: []string{"max_amount_minor: 1000,", "max_amount_minor: 100,"}}, func(s *scene) { s.linked().ask("voucher", "order-1042") }},
	next.EarlierLimits: {reach: func(s *scene) {
		s.declare(noVouchers).refund().Link(s.at)
		s.open().linked().ask("voucher", "order-1042")
	}},
	next.OwnLimits: {reach: func(s *scene) {
		s.call(casefile.Claims{AIStatus: sh.AI, ActsFor: "the account holder", OtherLimits: []string{"No refund"}})
	}},
	next.DeniedUnheard: {reach: func(s *scene) { s.declare().refundOf(4100, "order-1042") }},
	next.Forbidden:     {reach: func(s *scene) { s.declare(noVouchers).link().ask("voucher", "order-1042") }},

	next.Sending: {reach: func(s *scene) {
		s.crashes = true
		s.declare().refund().approve().crashes = false
	}},
	next.InHand: {shop{byHand: true}, func(s *scene) { s.Must(s.declare().refund().approve().Gate.StartByHand(s.ctx, s.staff(), s.at)) }},
	next.Pending: {reach: func(s *scene) {
		s.declare().refund().approveWhile(gatetest.Slow).Office.SetOutcome(s.key(), connect.Outcome{State: connect.Completed, Receipt: "receipt-1"})
	}},
	next.Unknown:     {reach: func(s *scene) { s.declare().refund().approveWhile(gatetest.LosesCall) }},
	next.Done:        {reach: func(s *scene) { s.declare().refund().approve() }},
	next.Shared:      {reach: func(s *scene) { s.declare().ask(gatetest.OrderStatus, "order-1042").approve() }},
	next.Answered:    {reach: func(s *scene) { s.open().ask("test.shop:returns_policy", "") }},
	next.NothingRead: {reach: func(s *scene) { s.declare().ask(gatetest.OrderStatus, "order-1042").approveWhile(gatetest.Rejects) }},
	next.FailedOwed:  {reach: failedRefund},
	next.ReversedOwed: {reach: func(s *scene) {
		s.declare().refund().approve().Office.SetOutcome(s.key(), connect.Outcome{State: connect.Failed})
		s.Advance(day)
	}},
	next.OwedInClosed: {reach: func(s *scene) {
		failedRefund(s)
		s.Must(errorOf(s.Gate.Close(s.ctx, s.staff(), s.id)))
	}},
	next.Failed: {reach: func(s *scene) {
		failedRefund(s)
		s.Must(s.Gate.MarkHandled(s.ctx, s.staff(), s.at, privateWords))
	}},
	next.TurnedDown: {shop{tool: &connect.ToolReply{JSON: []byte(`{"content": [], "isError": true}`), IsError: true}, proxies: true}, (*scene).callTool},
	next.Unanswered: {shop{proxies: true}, (*scene).callTool},
	next.TriedAgain: {reach: func(s *scene) {
		failedRefund(s)
		s.Must(s.Gate.CorrectRequest(s.ctx, s.staff(), s.at, gate.Ask{ResourceRef: "order-1042"}))
	}},

	next.Declined:    {reach: func(s *scene) { s.linked().refund().turnDown(casefile.Reply{}) }},
	next.DeclinedWhy: {reach: func(s *scene) { s.linked().refund().turnDown(casefile.Reply{Why: "It came after all."}) }},
	next.DeclinedAsDone: {reach: func(s *scene) {
		s.declare().refundOf(500, "order-1042").inAnotherCase(func() { s.refundOf(500, "order-1042").approve() })
		s.Must(s.Gate.DeclineAsDone(s.ctx, s.holder(), s.at, s.onPage().Shown))
	}},
	next.Withdrawn: {reach: func(s *scene) { overReviewLimit(s).approve().turnDown(casefile.Reply{}) }},
	next.Retracted: {reach: func(s *scene) { s.Must(errorOf(s.linked().refund().Gate.Withdraw(s.ctx, s.agent, s.at))) }},
	next.Refused: {reach: func(s *scene) {
		s.Must(overReviewLimit(s).approve().Gate.Review(s.ctx, s.staff(), s.at, casefile.Review{Role: "Team Lead", Note: privateWords}))
	}},
	next.Closed:         {reach: func(s *scene) { s.Must(errorOf(s.linked().refund().Gate.Close(s.ctx, s.agent, s.id))) }},
	next.Replaced:       {reach: func(s *scene) { s.linked().refund().refundOf(500, "order-1042") }},
	next.ChoseAnother:   {reach: func(s *scene) { s.linked().refund().turnDown(casefile.Reply{Instead: "voucher"}) }},
	next.ChoseOwnFigure: {reach: func(s *scene) { s.linked().refundOf(4100, "order-1042").turnDown(casefile.Reply{Instead: "refund"}) }},
	next.SecondChoice: {reach: func(s *scene) {
		s.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder}) // so that nothing is left to refund
		s.linked().call(casefile.Claims{OrElse: "voucher"})
	}},
	next.AskedAgain: {reach: func(s *scene) {
		s.linked().refund().turnDown(casefile.Reply{}).request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", IdempotencyKey: "again"})
	}},
}
