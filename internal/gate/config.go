package gate

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/brand"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

// ByHand is the executor name that means staff carry the action out themselves.
const ByHand = "staff"

// Config is what one tenant's gate is made from. Store, Policy and BaseURL are required.
type Config struct {
	Store      *store.Store
	Policy     *policy.Policy
	Languages  *lang.Set   // nil for those that ship
	Brand      brand.Brand // for the pages
	BaseURL    string      // where people and agents reach this tenant
	OtherNames []string    // further host names, at which the company's own programs reach it
	// SessionKey is mixed into every Key, so that a copy of the database is not enough to forge a session.
	SessionKey string

	Facts       connect.FactSource            // nil if staff attest facts
	FactsFor    map[string]connect.FactSource // by action type, in place of Facts
	Executors   map[string]connect.Executor
	Subscribers map[string]connect.Subscriber
	HelpDesk    connect.HelpDesk
	Proxy       *Proxy // nil if the company has no MCP server of its own behind the gate
	toolFacts   connect.FactSource

	SignIn *view.SignIn // nil if account holders have no online sign-in
	// PasskeysAtLocalhost is for a BaseURL on a loopback address, which can have none, if browsers are sent on to localhost.
	PasskeysAtLocalhost bool
	Issuers             Issuers
	AccessTokens        AccessTokens // nil if customers cannot connect an assistant
	Credentials         []Credential

	PolicyAuthor      string        // who the log says loaded Policy
	MaxAnonymousCases int64         // open cases that nobody known stands behind; default 50,000
	CallTimeout       time.Duration // for one call to another system; default 20 seconds
	Workers           int           // default 8; with 1, Work is deterministic

	Now     func() time.Time
	Random  io.Reader // for IDs and tokens; it must be safe for concurrent use
	Log     *slog.Logger
	Observe func(tally string, n int64) // told of each tally once it is committed
	Monitor Monitor                     // may be nil

	// Ration is asked before each costly thing that a stranger can start, through any door. False refuses it.
	Ration func(ctx context.Context, what Costly) bool
	// Origin names where a call came from, so that a flood from one place can be told from other reports. It is never stored.
	Origin   func(context.Context) string
	Stopping context.Context // once it ends, Await waits no more
}

// Costly is something that a stranger should not be able to do very often.
type Costly int

// The costly things.
const (
	OpeningCase Costly = iota
	TryingPassword
)

// Issuers verifies mandates that trusted issuers have signed.
type Issuers interface {
	Verify(ctx context.Context, token, audience string, now time.Time) (standing.Mandate, error)
	Active(ctx context.Context, issuer, token string) (bool, error)
	Names() []string
}

func (c *Config) fillDefaults() {
	if c.Origin == nil {
		c.Origin = func(context.Context) string { return "" }
	}
	c.BaseURL = strings.TrimSuffix(c.BaseURL, "/")
	if c.MaxAnonymousCases == 0 {
		c.MaxAnonymousCases = 50_000
	}
	if c.CallTimeout == 0 {
		c.CallTimeout = 20 * time.Second
	}
	if c.Workers == 0 {
		c.Workers = 8
	}
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Random == nil {
		c.Random = rand.Reader
	}
	if c.Log == nil {
		c.Log = slog.New(slog.DiscardHandler)
	}
	c.Log = c.Log.With("tenant", c.Store.Name())
}

func (c *Config) hasPasskeys() bool { return c.SignIn != nil && passkey.Possible(c.passkeyURL()) }

func (c *Config) passkeyURL() string {
	if c.PasskeysAtLocalhost {
		return passkey.AtLocalhost(c.BaseURL)
	}
	return c.BaseURL
}

func (c *Config) simulated() bool { return c.SignIn != nil && c.SignIn.Simulated }

func (c *Config) factSource(actionType string) connect.FactSource {
	if c.toolFacts != nil && policy.IsTool(actionType) {
		return c.toolFacts
	}
	if source, ok := c.FactsFor[actionType]; ok {
		return source
	}
	return c.Facts
}

// setup tells a case's rules what is connected, without giving them the connectors.
func (c *Config) setup() *casefile.Setup {
	s := &casefile.Setup{
		SignIn: c.SignIn != nil && !c.SignIn.OnlyIdentifies || c.hasPasskeys(), Issuers: c.Issuers != nil,
		CompanyAgent: slices.ContainsFunc(c.Credentials, func(c Credential) bool { return c.Role != RoleDryRun }),
		CallTimeout:  c.CallTimeout, AssessorRef: "handfast:" + c.Store.Name(),
		HasFacts: func(actionType string) bool { return c.factSource(actionType) != nil },
		Lists: func(actionType string) bool {
			lister, ok := c.Facts.(connect.Lister)
			return ok && !policy.IsTool(actionType) && lister.Lists(actionType)
		},
		Executor: func(name string) (casefile.Promises, bool) {
			if executor := c.Executors[name]; executor != nil {
				return casefile.Promises(executor.Promises()), true
			}
			return casefile.Promises{}, false
		},
	}
	if c.simulated() {
		s.AssessorRef += " (demo: sign-in is simulated)"
	}
	return s
}
