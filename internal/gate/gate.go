// Package gate is the shell around a case. For each step it authorises the caller, loads the case, applies a transition
// from package casefile, asks the back office, assesses what that has changed, commits, and sends what it started.
// Read step.go first; docs/architecture.md follows a refund through.
package gate

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/handfast/handfast/internal/brand"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/outbox"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// Gate is one tenant's gate. Any number of them may share a database.
type Gate struct {
	cfg    Config
	store  *store.Store
	runner *txn.Runner
	setup  *casefile.Setup
	staff  *staff.Directory
	outbox *outbox.Outbox

	policy         atomic.Pointer[policy.Policy]
	languages      atomic.Pointer[lang.Set]
	following      sync.Mutex
	unusablePolicy string // the digest of one that is in force and cannot be used here

	credentials   map[string]Credential                // by digest of the secret
	conversations *lru.Cache[string, readConversation] // by case
	declarations  *lru.Cache[string, *sh.Document]
	reports       *allowances
	crowd         crowd
	sending       sync.WaitGroup
	tools         atomic.Pointer[toolList]
	health        connect.Health
	work
}

// New checks the configuration against the policy, and logs the policy if it has changed.
func New(ctx context.Context, cfg Config) (*Gate, error) {
	g, err := assemble(cfg)
	if err != nil {
		return nil, err
	}
	if err := g.SetPolicy(ctx, cfg.Policy, cfg.PolicyAuthor); err != nil {
		return nil, err
	}
	_, _, err = g.countCrowd(ctx)
	return g, err
}

func assemble(cfg Config) (g *Gate, err error) {
	cfg.fillDefaults()
	g = &Gate{cfg: cfg, store: cfg.Store, work: newWork(cfg.Workers), crowd: crowd{most: cfg.MaxAnonymousCases}}
	g.SetLanguages(cmp.Or(cfg.Languages, lang.Shipped))
	g.connectProxy()
	g.setup = g.cfg.setup()
	g.runner = &txn.Runner{Source: ident.Source{Clock: cfg.Now, Random: cfg.Random}, Store: cfg.Store, Workers: cfg.Workers, Committed: g.announce}
	g.staff = &staff.Directory{Runner: g.runner, Policy: g.Policy, Simulated: cfg.simulated(),
		Ration:        func(ctx context.Context) error { return g.ration(ctx, TryingPassword) },
		AccessChanged: func(ctx context.Context) { g.logFailure(ctx, g.releaseStranded(ctx)) }}
	g.outbox = &outbox.Outbox{Runner: g.runner, Subscribers: cfg.Subscribers, HelpDesk: cfg.HelpDesk, Ticket: g.ticket,
		Timeout: cfg.CallTimeout, Log: cfg.Log}
	if g.conversations, err = lru.New[string, readConversation](keptConversations); err != nil {
		return nil, err
	}
	g.declarations, err = lru.New[string, *sh.Document](cachedDeclarations)
	if err != nil {
		return nil, err
	}
	if g.reports, err = lru.New[likeness, *rate.Limiter](maxAllowances); err != nil {
		return nil, err
	}
	g.credentials, err = indexCredentials(cfg.Credentials)
	return g, err
}

func (g *Gate) ration(ctx context.Context, what Costly) error {
	if g.cfg.Ration == nil || g.cfg.Ration(ctx, what) {
		return nil
	}
	return refuse.TooMany.Tell("There have been too many attempts from your address. Try later. {route}", "route", say.Own(g.Policy().HumanRoute))
}

// Staff returns the tenant's staff accounts.
func (g *Gate) Staff() *staff.Directory { return g.staff }

// Discovery describes the service as it is configured now.
func (g *Gate) Discovery() view.Discovery {
	service := view.Service{BaseURL: g.cfg.BaseURL, SignIn: g.cfg.SignIn, Connected: g.setup.Connected,
		CompanyAgent: g.setup.CompanyAgent, AccessTokens: g.cfg.AccessTokens != nil}
	if g.cfg.Issuers != nil {
		service.Issuers = g.cfg.Issuers.Names()
	}
	return service.Describe(g.Policy())
}

// Policy returns the policy in force.
func (g *Gate) Policy() *policy.Policy { return g.policy.Load() }

// Brand returns the company's own look.
func (g *Gate) Brand() brand.Brand { return g.cfg.Brand }

// Tenant returns the tenant's name.
func (g *Gate) Tenant() string { return g.store.Name() }

// BaseURL returns where this tenant is reached, with no final slash. It is the audience of proofs of a key.
func (g *Gate) BaseURL() string { return g.cfg.BaseURL }

// OtherNames returns the host names that the tenant has beside that of its BaseURL.
func (g *Gate) OtherNames() []string { return g.cfg.OtherNames }

// Now returns the gate's time, at the store's precision.
func (g *Gate) Now() time.Time { return g.runner.Now() }

// Key returns 32 secret bytes for one purpose, the same on each of this tenant's replicas.
func (g *Gate) Key(purpose string) []byte {
	mac := hmac.New(sha256.New, slices.Concat(g.store.Secret(), []byte(g.cfg.SessionKey)))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Ready reports whether the database takes writes.
func (g *Gate) Ready(ctx context.Context) error { return g.store.Writable(ctx) }
