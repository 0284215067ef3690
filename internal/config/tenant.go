package config

import (
	"cmp"
	"errors"
	"reflect"
	"regexp"

	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/connect/stripe"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/policy"
)

// Tenant is one company's part of the server.
type Tenant struct {
	Name       string
	Host       string // of Gate.BaseURL; both are empty if the tenant is reached wherever the server listens
	PolicyFile string // empty for a policy that is built in

	// Gate lacks what only a running server has: the store, the log and the hooks.
	Gate gate.Config

	SignIn      *evidence.SignIn // each of these may be nil
	StaffSignIn *evidence.SignIn
	Operators   *evidence.Operators
	Stripe      *stripe.Connector

	plain outbound.PlainHosts
}

// LoadPolicy reads the tenant's policy and the language files beside it afresh, and checks that the connectors can do
// what the policy asks of them. A policy that compiles is returned even with an error.
func (t *Tenant) LoadPolicy() (p *policy.Policy, languages *lang.Set, err error) {
	if t.PolicyFile == "" {
		p, err = policy.Load(starter.Files(), starter.PolicyFile)
	} else {
		p, err = policy.LoadFile(t.PolicyFile)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := t.checkActions(p); err != nil {
		return p, nil, err
	}
	if t.PolicyFile == "" {
		languages, err = lang.Load(p, starter.Files(), starter.PolicyFile)
	} else {
		languages, err = lang.LoadBeside(p, t.PolicyFile)
	}
	return p, languages, err
}

var tenantName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// tenantFiles returns the listed tenants, or the one that the top of the file describes.
func (l *loader) tenantFiles() yamldoc.Map[tenantFile] {
	listed := l.file.Tenants
	if listed.Line == 0 {
		return yamldoc.Map[tenantFile]{{Key: DefaultTenant, Line: 1, V: l.file.Only}}
	}
	if len(listed.V) == 0 {
		l.Add(listed.Line, `"tenants" is empty: list one, or remove it`)
	}
	for field, value := range reflect.ValueOf(l.file.Only).Fields() {
		if !value.IsZero() {
			l.Add(listed.Line, "tenants share nothing: move %q from the top of the file into each tenant", field.Tag.Get("yaml"))
		}
	}
	for _, entry := range listed.V {
		if !tenantName.MatchString(entry.Key) {
			l.Add(entry.Line, "a tenant's name has 1 to 63 lower-case letters, digits, hyphens and underscores")
		}
		if entry.V.BaseURL.Line == 0 {
			l.Add(entry.Line, "the tenant %q needs a base_url, since tenants are told apart by host name", entry.Key)
		}
	}
	return listed.V
}

func (l *loader) tenant(entry yamldoc.Entry[tenantFile]) *Tenant {
	limits := l.file.Limits
	t := &Tenant{Name: entry.Key, Gate: gate.Config{
		MaxAnonymousCases: limits.AnonymousCases, Workers: limits.Workers, CallTimeout: limits.CallTimeout.V,
	}}
	l.baseURL(t, entry.V.BaseURL)
	l.otherNames(t, entry.V.OtherNames)
	t.plain = l.plainHosts(entry.V.PlainHTTP)
	l.brand(t, entry.V.Brand)
	l.connectors(t, entry.V)
	l.proxy(t, entry.V.Proxy)
	l.notices(t, entry.V)
	l.verifiers(t, entry.V)
	l.credentials(t, entry.V.Credentials)
	if entry.V.Policy.Line == 0 {
		l.Add(entry.Line, `"policy" is missing: give the path of the policy file`)
	} else if entry.V.Policy.V != "" {
		l.policy(t, entry.V.Policy)
		l.checkFilters(t, entry.V.Webhooks)
	}
	return t
}

func (l *loader) baseURL(t *Tenant, raw text) {
	if raw.V == "" {
		return
	}
	var err error
	if t.Gate.BaseURL, t.Host, err = origin(raw.V); !l.blame(raw.Line, "base_url: ", err) {
		return
	}
	if other, taken := l.hosts[t.Host]; taken {
		l.Add(raw.Line, "base_url: the tenant %q has this host name: give each tenant its own", other)
	}
	l.hosts[t.Host] = t.Name
}

func (l *loader) policy(t *Tenant, named text) {
	if !l.builtIn {
		t.PolicyFile = l.path(named.V)
	}
	var err error
	t.Gate.Policy, t.Gate.Languages, err = t.LoadPolicy()
	if faults, ok := errors.AsType[yamldoc.Faults](err); ok {
		l.Faults = append(l.Faults, faults...)
		return
	}
	l.blame(named.Line, "policy: ", err)
}

func (l *loader) verifiers(t *Tenant, f tenantFile) {
	t.SignIn = l.signIn("sign_in.", f.SignIn, evidence.NewSignIn)
	t.StaffSignIn = l.signIn("staff_sign_in.", f.StaffSignIn, evidence.NewStaffSignIn)
	if t.SignIn != nil {
		t.Gate.SignIn = &view.SignIn{Description: t.SignIn.Describe(), OnlyIdentifies: !t.SignIn.CanApprove()}
	}
	if f.StaffSignIn.Line != 0 && f.StaffSignIn.V.RolesClaim == "" {
		l.Add(f.StaffSignIn.Line, "staff_sign_in.roles_claim: required, since someone with no role is not staff")
	}
	if f.AgentAccess.Line != 0 {
		l.agentAccess(t, f.AgentAccess, f.SignIn.V)
	}
	if len(f.Issuers.V) > 0 {
		issuers, err := evidence.NewIssuers(f.Issuers.V)
		l.blame(f.Issuers.Line, "", err)
		t.Gate.Issuers = issuers
	}
	if len(f.Operators.V) > 0 {
		operators, err := evidence.NewOperators(f.Operators.V)
		l.blame(f.Operators.Line, "", err)
		t.Operators = operators
	}
}

func (l *loader) agentAccess(t *Tenant, access yamldoc.At[evidence.AccessConfig], signIn evidence.SignInConfig) {
	if signIn.Issuer == "" {
		l.Add(access.Line, "agent_access needs sign_in as well, so that account holders can approve, and disconnect an assistant")
	}
	// A token must name an account as a sign-in does, or one customer's subject could be another's number.
	access.V.AccountClaim = cmp.Or(access.V.AccountClaim, signIn.AccountClaim)
	if tokens, err := evidence.NewAccessTokens(access.V); l.blame(access.Line, "agent_access.", err) {
		t.Gate.AccessTokens = tokens
	}
}

func (l *loader) signIn(key string, provider yamldoc.At[evidence.SignInConfig], build func(evidence.SignInConfig) (*evidence.SignIn, error)) *evidence.SignIn {
	if provider.Line == 0 {
		return nil
	}
	signIn, err := build(provider.V)
	if !l.blame(provider.Line, key, err) {
		return nil
	}
	return signIn
}

func (l *loader) credentials(t *Tenant, listed yamldoc.At[[]gate.Credential]) {
	t.Gate.Credentials = listed.V
	l.blame(listed.Line, "", gate.CheckCredentials(listed.V))
	for _, c := range listed.V {
		if other := l.secrets[c.Secret]; c.Secret != "" && other != "" && other != t.Name {
			l.Add(listed.Line, "credential %q: the tenant %q has the same secret: give each tenant its own", c.Name, other)
		}
		l.secrets[c.Secret] = t.Name
	}
}
