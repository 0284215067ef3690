// Package gatetest runs a real gate on a real database for tests, before a small shop.
package gatetest

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/store/storetest"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

var (
	//go:embed policy.yaml
	policySource string
	//go:embed company.json
	company []byte
)

// Names in the test shop.
const (
	Holder        = "acct-7"
	Other         = "acct-8"
	AgentID       = "agent-7"
	OrderStatus   = "test.shop:order_status"
	ReturnsPolicy = "test.shop:returns_policy"
	CompanyToken  = "company-agent-secret-for-tests-0123456789"
	AppToken      = "company-app-secret-for-tests-0123456789ab"
	DryRunToken   = "dry-run-secret-for-tests-0123456789abcdef"
	StaffPassword = "a password for tests"
)

// Env is a gate with what surrounds it. No worker runs unless the test calls Work or Gate.Run.
type Env struct {
	T      testing.TB
	Gate   *gate.Gate
	Office *Office
	Config gate.Config

	ahead atomic.Int64
	admin *staff.Member
}

// Policy compiles the test shop's policy, after replacing each old text with the new one that follows it.
// An old text that the policy lacks is replaced in the company's declaration.
func Policy(t testing.TB, oldNew ...string) *policy.Policy {
	t.Helper()
	var inPolicy, inCompany []string
	for edit := range slices.Chunk(oldNew, 2) {
		switch {
		case strings.Contains(policySource, edit[0]):
			inPolicy = append(inPolicy, edit...)
		case bytes.Contains(company, []byte(edit[0])):
			inCompany = append(inCompany, edit...)
		default:
			t.Fatalf("the policy has no %q", edit[0])
		}
	}
	p, err := policy.Compile("policy.yaml", []byte(strings.NewReplacer(inPolicy...).Replace(policySource)),
		[]byte(strings.NewReplacer(inCompany...).Replace(string(company))))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// New starts a gate on a new SQLite file, unless an option gives it a store. Its clock is the real one plus Advance.
func New(t testing.TB, options ...func(*gate.Config)) *Env {
	t.Helper()
	e := &Env{T: t, Office: newOffice()}
	e.Config = gate.Config{
		Policy: Policy(t), BaseURL: "https://shop.test", SignIn: &view.SignIn{Description: "a test provider"},
		Facts: e.Office, Executors: map[string]connect.Executor{"shop": e.Office},
		Now: func() time.Time { return time.Now().Add(time.Duration(e.ahead.Load())) },
		Credentials: []gate.Credential{
			{Name: "assistant", Secret: CompanyToken, Role: gate.RoleCompanyAgent},
			{Name: "site", Secret: AppToken, Role: gate.RoleCompanyApp, Origins: []string{"https://www.shop.test"}},
			{Name: "shadow", Secret: DryRunToken, Role: gate.RoleDryRun},
		},
	}
	for _, option := range options {
		option(&e.Config)
	}
	if e.Config.Store == nil {
		e.Config.Store = storetest.Open(t, storetest.SQLite(t), "shop")
	}
	var err error
	e.Gate, err = gate.New(t.Context(), e.Config)
	e.Must(err)
	t.Cleanup(e.Gate.Drain)
	return e
}

// Must ends the test on an error.
func (e *Env) Must(err error) {
	e.T.Helper()
	if err != nil {
		e.T.Fatal(err)
	}
}

// Advance moves the clock on, and does the work that falls due.
func (e *Env) Advance(d time.Duration) {
	e.T.Helper()
	e.ahead.Add(int64(d))
	e.Work()
}

// Work does all that is due.
func (e *Env) Work() {
	e.T.Helper()
	for range 100 {
		n, err := e.Gate.Work(e.T.Context())
		if e.Must(err); n == 0 {
			return
		}
	}
	e.T.Fatal("the work never ends")
}

// Person is an account holder who has just signed in.
func (e *Env) Person(account string) gate.Caller {
	return gate.AsPerson(evidence.Person{Subject: account, Issuer: "https://id.test", AuthTime: e.Gate.Now(),
		Strong: !e.Config.SignIn.Simulated, Simulated: e.Config.SignIn.Simulated})
}

// Admin is AdminMember as a caller.
func (e *Env) Admin() gate.Caller { return gate.AsStaff(e.AdminMember()) }

// AdminMember is the first member of staff, who holds every role. Their password is StaffPassword.
func (e *Env) AdminMember() staff.Member {
	e.T.Helper()
	if e.admin == nil {
		token, err := e.Gate.Staff().Bootstrap(e.T.Context(), true)
		e.Must(err)
		admin, err := e.Gate.Staff().Enrol(e.T.Context(), token, "", StaffPassword)
		e.Must(err)
		e.admin = &admin
	}
	return *e.admin
}

// Staff signs in a member of staff through the staff provider, with the care role and any others.
func (e *Env) Staff(name string, roles ...string) gate.Caller {
	e.T.Helper()
	s, err := e.Gate.Staff().FromProvider(e.T.Context(), evidence.Person{Subject: name, Roles: append(roles, staff.Care)})
	e.Must(err)
	return gate.AsStaff(s)
}

// TryApprove is the account holder's visit: they read the page, tick each box and approve.
func (e *Env) TryApprove(account string, at gate.RequestRef) error {
	page, err := e.Gate.PersonPage(e.T.Context(), e.Person(account), at)
	if err != nil {
		return err
	}
	var consent gate.Consent
	if r := page.Request; r != nil {
		if consent.Shown = r.Shown; r.Terms != nil {
			consent.Respects = r.Terms.Unclear
		}
	}
	return e.Gate.Approve(e.T.Context(), e.Person(account), at, consent)
}

// Approve has Holder approve a request.
func (e *Env) Approve(at gate.RequestRef) {
	e.T.Helper()
	e.Must(e.TryApprove(Holder, at))
}

// Review has a member of staff in a role pass a request, on the grounds that the console shows them.
func (e *Env) Review(at gate.RequestRef, role string) error {
	reviewer := e.Staff("reviewer", role)
	c, err := e.Gate.StaffCase(e.T.Context(), reviewer, at.CaseID)
	if err != nil {
		return err
	}
	r := c.Details[slices.IndexFunc(c.Details, func(r view.StaffRequest) bool { return r.ID == at.RequestID })]
	return e.Gate.Review(e.T.Context(), reviewer, at,
		casefile.Review{Grounds: r.Grounds, ProposalID: r.Terms.ProposalID, Role: role, Pass: true, Note: "Checked."})
}

// Link has Holder say that the case is theirs, without approving anything.
func (e *Env) Link(at gate.RequestRef) {
	e.T.Helper()
	page, err := e.Gate.PersonPage(e.T.Context(), e.Person(Holder), at)
	e.Must(err)
	e.Must(e.Gate.Link(e.T.Context(), e.Person(Holder), at, page.Request.Shown))
}

// Declaration is a customer's declaration that accepts refunds and replacements and refuses vouchers.
func Declaration(edits ...func(*sh.Declaration)) []byte {
	roles := []string{"accept_refund", "accept_replacement", OrderStatus}
	d := sh.Declaration{
		ProtocolVersion: sh.Version, ID: "customer-terms", Revision: 1, PrincipalID: "customer-7", AgentID: AgentID,
		Provenance: sh.SelfDeclared, Disclosure: &sh.Disclosure{AIStatus: sh.AI, RepresentativeRole: "customer_representative"},
		Goals:   sh.Goals{Primary: "Get the money back for a lost parcel", NonGoals: []string{"No vouchers"}},
		Options: &sh.OptionsConstraints{AllowedActions: roles, Hard: map[string]sh.Value{}},
		Data: &sh.DataPermissions{Sources: []string{"order_reference"}, Uses: []string{"problem_resolution"},
			Retention: sh.Retention{Policy: sh.NoRetentionBeyondCase}},
		Authority: &sh.AuthorityLevel{Scope: roles, Limits: []string{}},
	}
	for _, edit := range edits {
		edit(&d)
	}
	doc, err := d.Seal()
	if err != nil {
		panic(err)
	}
	return doc.Bytes()
}
