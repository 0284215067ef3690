package policy_test

import (
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/policy"
)

const (
	toolsHeading = "policy: p\ndeclaration: c.json\ncomplete_declaration: true\nresponsible_role: Lead\nsafeguarding_role: Lead\n"
	toolsCompany = `{"protocol_version": "SH-1.2", "principal_id": "shop", "agent_id": "a", "goals": {"primary_goal": "Help", "non_goals": []}}`
)

func TestWhatWouldLeaveAToolUnguardedDoesNotLoad(t *testing.T) {
	const priced = `owner: account, offer: {amount_minor: 1, currency: "'GBP'"}, paid_by: customer`
	const confirmable = priced + ", confirm_in_chat: {max_amount_minor: 1, currency: GBP}"
	for source, want := range map[string]string{
		"tools: {t: {}}":                                                  "to enforce t, say whose each call is",
		"tools: {t: {owner: result.customer}}":                            "would have run before its result",
		"tools: {t: {public: true}}":                                      "only a read can be public",
		"tools: {t: {read: true, public: true, owner: account}}":          "has no owner",
		"tools: {t: {read: true, public: account == '', owner: account}}": "can read only args",
		"tools: {t: {transfer: true, owner: account}}":                    "always allowed",
		"tools: {t: {arguments: [id], owner: args.di}}":                   "undefined field 'di'",
		"tools: {t: {owner: facts.order.customer}}":                       "undefined field 'order'",
		"tools: {t: {" + priced + "}}":                                    "how much can be confirmed in chat",
		"tools: {t: {" + confirmable + ", waive_confirmation: true}}":     "moves money: remove waive_confirmation",
		"tools: {t: {" + confirmable + ", safe_to_resend: true}}":         "remove safe_to_resend",

		"tools: {t: {owner: account, arguments: [fee_minor], waive_confirmation: true}}":                   "moves money",
		"tools: {t: {owner: account, irreversible: true, waive_confirmation: true}}":                       "cannot be undone",
		"tools: {t: {owner: account, effects: [cancellation], waive_confirmation: true}}":                  "gives something up",
		"tools: {t: {read: true, owner: account, rules: [{code: X, require: 'true', review_by: Lead}]}}":   "cannot wait for staff",
		"lookups: {x: {tool: t}}\ntools: {t: {owner: account}}":                                            "a lookup must change nothing",
		"lookups: {x: {tool: u, arguments: {id: facts.x}}}\ntools: {t: {owner: account}}":                  "undefined field 'x'",
		"lookups: {x: {tool: u, arguments: {id: args.id}}}\ntools: {t: {owner: facts.x.c}}":                "reads args.id",
		"tools: {a/b: {owner: account}, axb: {owner: account}}":                                            "rename one",
		"actions: {'mcp.tool:t': {version: 1, meaning: M, category: public_information}}":                  "give mcp.tool:t your own",
		"actions: {repair: {executor: staff, data: {sources: [a], purpose: b}, waive_confirmation: true}}": "moves money",
	} {
		if _, err := policy.Compile("p.yaml", []byte(toolsHeading+source), []byte(toolsCompany)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", source, err, want)
		}
	}
}

func TestAnObjectSentAsTextCannotCarryAnUnlistedMember(t *testing.T) {
	p := must(policy.Compile("p.yaml", []byte(toolsHeading+"tools: {t: {owner: account, arguments: [note, address.city]}}"), []byte(toolsCompany)))
	for arguments, want := range map[string]string{
		`{"address": {"city": "York"}, "note": "{}"}`: "",
		`{"address": "York"}`:                         "",
		`{"address": null}`:                           "",
		`{"address": {"street": "Elm"}}`:              "address.street",
		`{"address": " {\"street\": \"Elm\"}"}`:       "address",
		`{"address": "[{\"street\": \"Elm\"}]"}`:      "address",
	} {
		if got := p.ProxiedTool("t").Proxy.Unlisted(must(expr.ParseObject([]byte(arguments)))); got != want {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}
}
