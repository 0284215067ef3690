package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/policy"
)

// model is what the actors did and the back office saw. It takes names from the gate, and none of its decisions.
type model struct {
	rules    *rulebook
	paused   bool
	cases    []*caseModel
	holds    []*hold
	grants   []*grant
	charges  []*charge
	carried  []*carried
	refusals []*refusal
	staffNos []staffNo
}

var customers = []string{"acct-1", "acct-2", "acct-3"}

const (
	representative = "acct-9"
	bystander      = "acct-0" // only strangers name this account's orders, so nothing may ever block it
)

// rulebook is a version of the company's policy.
type rulebook struct {
	reviewOver, dailyLimit, dailyCap int64
	approvalHours                    int
	replacementsBy                   string

	compiled *policy.Policy
}

// No amount that anyone asks for looks like one of these private figures.
var rulebooks = []*rulebook{
	{reviewOver: 7531, dailyLimit: 12007, dailyCap: 20011, approvalHours: 72, replacementsBy: "shop"},
	{reviewOver: 3511, dailyLimit: 9007, dailyCap: 15013, approvalHours: 72, replacementsBy: gate.ByHand},
	{reviewOver: 4531, dailyLimit: 15017, dailyCap: 12011, approvalHours: 1, replacementsBy: "shop"},
}

const (
	ledgerKept     = 200 * day
	boundariesKept = 90 * day
)

func (r *rulebook) compile(t *testing.T) *policy.Policy {
	if r.compiled == nil {
		const replacement = "# delivery_by waits for staff or the company's agent\n    executor: "
		r.compiled = gatetest.Policy(t, "7531", fmt.Sprint(r.reviewOver), "20000", fmt.Sprint(r.dailyLimit),
			"refundable_minor\"\n      currency: \"'GBP'\"", "refundable_minor\"\n      currency: facts.currency",
			"Ask for less.\n    limits:\n", fmt.Sprintf(`Ask for less.
    limits:
      - {basis: per_action, max_amount_minor: %d, currency: EUR, review_by: Team Lead}
      - {basis: aggregate_period, period_seconds: 86400, max_amount_minor: %d, currency: EUR}
`, r.reviewOver, r.dailyLimit),
			replacement+"shop", replacement+r.replacementsBy,
			"actions:\n", fmt.Sprintf(`approval_hours: %d
caps:
  - {action_type: refund, max_amount_minor: %[2]d, currency: GBP, period_seconds: 86400}
  - {action_type: refund, max_amount_minor: %[2]d, currency: EUR, period_seconds: 86400}
retention: {executed: {days: %d}, boundaries: {days: %d}}
actions:
`, r.approvalHours, r.dailyCap, ledgerKept/day, boundariesKept/day))
	}
	return r.compiled
}

// bounds are the boundaries in a customer's declaration.
type bounds struct {
	noVouchers bool
	maxRefund  int64
}

const unlimited = 1 << 40

func (b bounds) allow(action string, amount int64) bool {
	return (action != "voucher" || !b.noVouchers) && (action != "refund" || amount <= b.maxRefund)
}

// with allows whatever either allows.
func (b bounds) with(other bounds) bounds {
	return bounds{b.noVouchers && other.noVouchers, max(b.maxRefund, other.maxRefund)}
}

// within allows only what both allow.
func (b bounds) within(other bounds) bounds {
	return bounds{b.noVouchers || other.noVouchers, min(b.maxRefund, other.maxRefund)}
}

// carried are boundaries that a person confirmed for an order.
type carried struct {
	bounds
	account, order string
	from           *caseModel
	until          time.Time
}

type caseModel struct {
	name, id string
	customer string // whose agent opened it
	caller   gate.Caller
	assisted bool // the company's agent opened it
	own      bool // a person opened it by asking for help, so it has no agent

	account  string // that it is linked to
	revision int64
	declared *bounds
	wider    *bounds // waits for the account holder
	mandate  *grant
	orders   []string // that its requests name, as far as the gate has been told
	owners   []string // of those orders
	requests []*requestModel
	attested []attestation
	heard    string // all that its agent was last told to say, and the states behind that
	page     *page  // read and not yet answered

	proved      bool // the agent's key is bound to it
	restored    bool // it came back from a backup
	represented bool // a representative may have been the one who linked it

	disowned, closed, gone bool
}

type requestModel struct {
	c          *caseModel
	id, action string
	order      string
	spelling   string // of the order, in lower case
	ask        gate.Ask
	proposal   string // the latest that the agent has seen
	approvals  []*approval
	signed     []string // proposals that the agent accepted with its key
	passes     []pass
	ended      bool // declined, withdrawn, refused or disowned
	sent       bool // its latest proposal has been sent
}

func (r *requestModel) voidApprovals() {
	for _, a := range r.approvals {
		a.void = true
	}
}

func (r *requestModel) ref() gate.RequestRef { return gate.RequestRef{CaseID: r.c.id, RequestID: r.id} }

// approval is a yes to the terms on a page.
type approval struct {
	by       string // an account, or byStaff
	terms    string
	deadline time.Time
	seen     []string // the earlier actions on the page
	void     bool
}

const byStaff = "staff"

// grant is a mandate, or a representative's registration.
type grant struct {
	id, account string
	kind        casefile.GrantKind
	scope       standing.Scope
	bounds      bounds
	until       time.Time
	issued      bool // by an outside issuer
	revoked     bool
	disowned    bool // the person has since said that its agent is not theirs
}

func (g *grant) ended(at time.Time) bool { return g.revoked || g.disowned || at.After(g.until) }

func (g *grant) covers(account, action, order string, at time.Time) bool {
	return !g.revoked && !at.After(g.until) && g.account == account && slices.Contains(g.scope.Actions, action) &&
		(g.scope.Resources == nil || slices.Contains(g.scope.Resources, order))
}

type hold struct {
	id          string
	c           *caseModel
	about       *caseModel // whose link the person followed, if the hold is in a case of their own
	account     string     // of the person who raised it, if a person did
	action      string     // empty for all
	order       string     // empty for all that the case names
	accountWide bool
	services    bool // it is about the person, or names no order, so it covers the account's service actions
	private     bool
	concern     bool
	late        bool // raised after its case closed, when the requests that give it scope may be erased
	lapsed      bool // raised by an agent after the grant that linked its case had ended, so it need not reach the account
	closed      bool
}

func (h *hold) follows(account string) bool {
	return account != "" && (h.account == account || !h.late && !h.lapsed && h.c.account == account)
}

func (h *hold) covers(c *caseModel, action, order string) bool {
	inScope := h.accountWide || h.services && action != gatetest.OrderStatus || h.about == c ||
		h.order == order || h.order == "" && slices.Contains(h.c.orders, order)
	return !h.closed && !h.late && inScope && (h.action == "" || h.action == action) && (h.c == c || h.follows(c.account))
}

// charge is an action that was sent.
type charge struct {
	key, account, action string
	r                    *requestModel
	amount               int64
	currency             string
	at                   time.Time // when the call that set it off began
	firstSent            time.Time
	mandate              *grant
	failed               bool
	knowledge
}

// knowledge is what the gate has been given to know of a charge.
type knowledge struct {
	heard      bool // the back office, or staff, gave an outcome, if only "pending"
	told       bool // they gave a final one
	writtenOff bool // staff said that it was not done, rightly or wrongly
	lost       bool // a restore took it from the gate's records, and it has not been found again
	overlooked bool // it was lost when staff said that all was recorded, so no later restore puts it in doubt
}

func (c *charge) counts() bool { return !c.failed && !c.writtenOff }

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

func (m *model) caseByID(id string) *caseModel {
	return find(m.cases, func(c *caseModel) bool { return c.id == id })
}

func (m *model) charge(key string) *charge {
	return find(m.charges, func(c *charge) bool { return c.key == key })
}

// mayReach reports whether the case's holds could have come to an account, by a link or by its holder's sign-in.
func (c *caseModel) mayReach(account string) bool {
	return account != "" && (c.account == account || c.customer == account || slices.Contains(c.owners, account))
}

func (c *caseModel) request(id string) *requestModel {
	return find(c.requests, func(r *requestModel) bool { return r.id == id })
}
