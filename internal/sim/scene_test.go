package sim

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/evidence/proof"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/store/storetest"
	"github.com/handfast/handfast/sh"
)

// scene is the test shop with one case, which a recipe brings to some state.
type scene struct {
	*gatetest.Env
	walked
	ctx     context.Context
	at      gate.RequestRef // the latest request
	crashes bool            // the gate dies while it sends
}

// shop is how a recipe's company differs from the test shop.
type shop struct {
	edits                            []string // to its policy
	noSignIn, attests, lists, byHand bool
	issuers                          gate.Issuers
	proxies                          bool               // it has an MCP server with one tool
	tool                             *connect.ToolReply // what that answers; nil for no answer
}

// spelling is a back office that gives each order's own reference.
type spelling struct {
	*gatetest.Office
	s *scene
}

func (o spelling) Facts(ctx context.Context, q connect.Query) (jsontext.Value, error) {
	q.ResourceRef = canonical(q.ResourceRef)
	facts, err := o.Office.Facts(ctx, q)
	return jsontext.Value(strings.Replace(string(facts), `{"`, fmt.Sprintf(`{"resource_ref":%q,"`, q.ResourceRef), 1)), err
}

func (o spelling) Execute(ctx context.Context, order connect.Order) (connect.Outcome, error) {
	if o.s.crashes {
		runtime.Goexit()
	}
	return o.Office.Execute(ctx, order)
}

func newScene(t *testing.T, company shop) *scene {
	s := &scene{ctx: t.Context(), walked: walked{customer: gatetest.Holder, hasAgent: true}}
	s.Env = gatetest.New(t, func(c *gate.Config) {
		office, edits := spelling{c.Facts.(*gatetest.Office), s}, company.edits
		office.Listed, office.Promised.Reversible = company.lists, day
		if company.byHand {
			edits = append(slices.Clone(edits), "executor: shop", "executor: "+gate.ByHand)
		}
		if company.proxies {
			edits, c.Proxy = withTool, &gate.Proxy{Server: toolServer{reply: company.tool}}
		}
		if len(edits) > 0 {
			c.Policy = gatetest.Policy(t, edits...)
		}
		c.Store, c.Facts, c.Executors["shop"] = storetest.Open(t, databasePath(t), "shop"), office, office
		if c.Issuers = company.issuers; company.noSignIn {
			c.SignIn = nil
		}
		if company.attests {
			c.FactsFor = map[string]connect.FactSource{"refund": nil}
		}
	})
	return s
}

func (s *scene) facts(ref string) jsontext.Value {
	facts, err := s.Office.Facts(s.ctx, connect.Query{ResourceRef: ref})
	s.Must(err)
	return facts
}

func (s *scene) staff() gate.Caller { return s.Staff("stagehand", "admin", "Team Lead") }

func (s *scene) holder() gate.Caller { return s.Person(gatetest.Holder) }

func (s *scene) open() *scene {
	opened, err := s.Gate.Open(s.ctx, gate.Caller{})
	s.Must(err)
	s.id, s.agent = opened.CaseID, gate.Bearer(opened.Token)
	return s
}

// declare opens the case if need be. Unless an edit says otherwise, the customer accepts any action.
func (s *scene) declare(edits ...func(*sh.Declaration)) *scene {
	if s.id == "" {
		s.open()
	}
	anything := func(d *sh.Declaration) {
		roles := append([]string{"accept_voucher"}, d.Authority.Scope...)
		d.Goals.NonGoals, d.Options.AllowedActions, d.Authority.Scope = []string{}, roles, roles
	}
	s.Must(errorOf(s.Gate.Declare(s.ctx, s.agent, s.id, gatetest.Declaration(append([]func(*sh.Declaration){anything}, edits...)...))))
	return s
}

func noVouchers(d *sh.Declaration) { d.Goals.NonGoals = []string{"No vouchers"} }

func (s *scene) link() *scene {
	s.Must(s.Gate.LinkAccount(s.ctx, s.staff(), s.id, gatetest.Holder, privateWords))
	return s
}

func (s *scene) linked() *scene { return s.declare().link() }

// converse opens a conversation, with its card open or with none.
func (s *scene) converse(account string, card bool) *scene {
	talk, err := s.Gate.Converse(s.ctx, gate.Bearer(gatetest.AppToken), gate.LoggedIn{Account: account, DataPermission: account != ""})
	s.Must(err)
	s.id, s.agent = talk.CaseID, gate.Bearer(talk.Token)
	if card {
		s.Must(s.Gate.OpenChat(s.ctx, gate.InChat(path.Base(talk.ConfirmURL), "their browser")))
	}
	return s
}

// call is a refund's own tool.
func (s *scene) call(claims casefile.Claims) {
	b, err := s.Gate.Act(s.ctx, s.agent, s.id, gate.Ask{ActionType: "refund", ResourceRef: "order-1042"}, claims)
	if s.Must(err); s.id == "" {
		s.id, s.agent = b.CaseID, gate.Bearer(b.Token)
	}
	s.at = gate.RequestRef{CaseID: s.id, RequestID: b.RequestID}
}

func (s *scene) request(a gate.Ask) *scene {
	v, err := s.Gate.Request(s.ctx, s.agent, s.id, a)
	s.Must(err)
	s.at = gate.RequestRef{CaseID: s.id, RequestID: v.RequestID}
	return s
}

func (s *scene) ask(action, ref string) *scene {
	return s.request(gate.Ask{ActionType: action, ResourceRef: ref})
}

func (s *scene) refund() *scene { return s.ask("refund", "order-1042") }

func (s *scene) refundOf(pence int64, ref string) *scene {
	return s.request(gate.Ask{ActionType: "refund", ResourceRef: ref, Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: &pence, Currency: "GBP"}}})
}

func (s *scene) approve() *scene {
	s.Approve(s.at)
	return s
}

// approveWhile has the back office misbehave for as long as the approval takes.
func (s *scene) approveWhile(fault gatetest.Fault) *scene {
	s.Office.SetFault(fault)
	defer s.Office.SetFault(gatetest.Healthy)
	return s.approve()
}

func (s *scene) key() string { return s.told().Proposal.ID }

func (s *scene) turnDown(reply casefile.Reply) *scene {
	s.Must(errorOf(s.Gate.TurnDown(s.ctx, s.holder(), s.at, reply)))
	return s
}

// restore is as if a backup of this moment had been loaded, and staff had resumed.
func (s *scene) restore() *scene {
	s.Must(gate.Restored(s.ctx, s.Config.Store, "the test"))
	s.Work()
	s.Must(s.Gate.SetPaused(s.ctx, s.staff(), false, privateWords))
	return s
}

// prove shows the agent's key, and presents whatever mandate p names.
func (s *scene) prove(p gate.Proof) *scene {
	signed, err := proof.Sign(keyOf(gatetest.Holder), proof.Claim{Audience: baseURL, CaseID: s.id}, s.Gate.Now())
	s.Must(err)
	p.Proof = signed
	s.Must(errorOf(s.Gate.Prove(s.ctx, s.agent, s.id, p)))
	return s
}

func (s *scene) grantMandate() {
	s.prove(gate.Proof{})
	thumbprint, err := proof.Thumbprint(keyOf(gatetest.Holder).Public())
	s.Must(err)
	scope := standing.Scope{Actions: actions, Currency: "GBP", MaxAmountMinor: 5000, MaxTotalMinor: 5000}
	s.Must(s.Gate.GrantMandate(s.ctx, s.holder(), s.at, thumbprint, scope, s.Gate.Now().Add(day)))
}
