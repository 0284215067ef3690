package policy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

// ProxyExecutor is the executor of every proxied tool.
const ProxyExecutor = "the MCP proxy"

// toolPrefix starts the action type of a proxied tool.
const toolPrefix = "mcp.tool:"

// Proxied is what makes an action one of the company's own MCP tools. Its arguments are its terms record.
type Proxied struct {
	Arguments []string // those that may be sent; address.city is a member of address
	Observed  bool     // its calls go through whatever the policy says
	Transfers bool     // it passes the conversation to a person
	Owner     string   // the expression that says whose a call is, as it was written
	Line      int

	sealedProxied
}

type sealedProxied = compiled.Sealed[compiled.Proxied]

// ProxiedTool returns the action of one of the company's own tools, or nil if the policy does not list it.
func (p *Policy) ProxiedTool(name string) *Action { return p.proxied[name] }

// ProxiedTools returns the actions of the company's own tools, by name.
func (p *Policy) ProxiedTools() []*Action {
	return slices.SortedFunc(maps.Values(p.proxied), func(a, b *Action) int { return cmp.Compare(a.Tool, b.Tool) })
}

// ObservedTools returns the names of the tools that are only observed, sorted.
func (p *Policy) ObservedTools() (names []string) {
	for _, a := range p.ProxiedTools() {
		if a.Proxy.Observed {
			names = append(names, a.Tool)
		}
	}
	return names
}

// IsTool reports whether an action type is of the kind that the company's own tools have.
func IsTool(actionType string) bool { return strings.HasPrefix(actionType, toolPrefix) }

type toolSpec struct {
	Arguments []text                 `yaml:"arguments" doc:"The arguments that may be sent. address.city names one member of an object."`
	Observe   bool                   `yaml:"observe" doc:"Let every call through, and record what would have been decided."`
	Read      bool                   `yaml:"read" doc:"It changes nothing."`
	Owner     source                 `yaml:"owner" doc:"The account that a call is about, or a condition that is true if it is the conversation's."`
	Public    source                 `yaml:"public" doc:"For a read: true, or a condition, if what it shows is nobody's."`
	Transfer  bool                   `yaml:"transfer" doc:"It passes the conversation to a person."`
	Resource  source                 `yaml:"resource" doc:"The order or line that a call is about. Default: the account."`
	Uses      []text                 `yaml:"uses" doc:"The shared parts that it starts from, in order."`
	Title     string                 `yaml:"title" doc:"Its name for people."`
	Meaning   string                 `yaml:"meaning" doc:"What it does, for the customer who confirms it."`
	Effects   []text                 `yaml:"effects" doc:"What it does that a boundary can forbid, such as refund."`
	Data      yamldoc.At[dataSpec]   `yaml:"data" doc:"What it uses, and why. Default: account_reference, for service_management."`
	Facts     objectSpec             `yaml:"facts" doc:"Facts that the server's facts connector gives, beside the lookups."`
	Let       yamldoc.Map[source]    `yaml:"let" doc:"Named values for the offer and the rules."`
	Rules     []yamldoc.At[ruleSpec] `yaml:"rules"`
	Show      yamldoc.Map[showSpec]  `yaml:"show" doc:"How people see an argument, or the resource, in this order."`

	Offer      yamldoc.Map[source]     `yaml:"offer" doc:"amount_minor and currency, as expressions, if it moves money."`
	PaidBy     text                    `yaml:"paid_by" enum:"company,customer" doc:"Who pays its amount."`
	Refundable source                  `yaml:"refundable_minor" doc:"What is left to refund, from the facts."`
	Limits     []yamldoc.At[limitSpec] `yaml:"limits" doc:"Private limits on its amount."`
	FailedWhen source                  `yaml:"failed_when" doc:"Which errors prove that nothing was done. Default: all, unless it moves money."`

	Irreversible  flag                     `yaml:"irreversible"`
	ConfirmInChat yamldoc.FlagOr[chatSpec] `yaml:"confirm_in_chat" doc:"The customer may confirm it in chat. Default: true."`
	Waive         flag                     `yaml:"waive_confirmation" doc:"Nobody confirms it. It must be undoable, move no money and give nothing up."`
	SafeToResend  flag                     `yaml:"safe_to_resend" doc:"Sending it twice does no harm, so a lost answer blocks nothing."`
}

var notInActionType = regexp.MustCompile(`^[^A-Za-z0-9]|[^A-Za-z0-9._-]`)

// ownActions returns the actions that were written under actions, without those that toolsAsActions has appended.
func (c *compiler) ownActions() yamldoc.Map[actionSpec] {
	return c.file.Actions[:len(c.file.Actions)-len(c.file.Tools)]
}

// proxiedTools makes an action of each of the company's own tools.
func (c *compiler) proxiedTools() {
	p, lookups := c.policy, c.lookups()
	p.proxied = map[string]*Action{}
	for i, entry := range c.file.Actions[len(c.ownActions()):] {
		tool := c.file.Tools[i]
		c.proxy = &Proxied{Observed: tool.V.Observe, Transfers: tool.V.Transfer, Owner: string(tool.V.Owner.V), Line: tool.Line}
		compiled.Of(c.proxy).Lookups = lookups
		for _, argument := range tool.V.Arguments {
			c.proxy.Arguments = append(c.proxy.Arguments, argument.V)
		}
		if p.Actions[entry.Key] != nil {
			c.Add(tool.Line, "the tool %s would be the action %s, which is taken: rename one", tool.Key, entry.Key)
		}
		a := c.action(entry.Key, entry.Line, c.withLookups(entry.V, tool))
		a.Tool = tool.Key
		c.whose(a, tool.V)
		c.checkArguments(a)
		p.Actions[entry.Key], p.proxied[tool.Key] = a, a
	}
	c.proxy = nil
}

// toolsAsActions adds each tool to the file's actions, as its author would otherwise have had to write it.
func (c *compiler) toolsAsActions() {
	if c.file.Actions == nil && len(c.file.Tools) == 0 {
		c.Add(1, `"actions" is missing: a policy needs actions, tools or both`)
	}
	for _, entry := range c.file.Tools {
		t := entry.V
		spec := actionSpec{
			Uses: t.Uses, Title: cmp.Or(t.Title, titleOf(entry.Key)), Meaning: t.Meaning, Version: 1, Category: string(sh.ServiceAction),
			Executor: ProxyExecutor, Effects: t.Effects, Irreversible: t.Irreversible, PaidBy: t.PaidBy, Refundable: t.Refundable,
			ConfirmInChat: t.ConfirmInChat, Waive: t.Waive, SafeToResend: t.SafeToResend,
			Data: t.Data, Facts: t.Facts, Let: t.Let, Offer: t.Offer, Rules: t.Rules, Limits: t.Limits,
			Record: objectSpec{Line: entry.Line},
		}
		if t.Public.V == "true" || t.Transfer {
			spec.Category = string(sh.PublicInformation)
		} else if t.Read {
			spec.Category = string(sh.ProtectedInformation)
		}
		for _, argument := range t.Arguments {
			name, _, _ := strings.Cut(argument.V, ".")
			spec.Record.V = byName(spec.Record.V, untyped(argument.Line, name))
		}
		for _, shown := range t.Show {
			if shown.Key == "resource" {
				shown.Key = ResourceRef
			} else {
				shown.Key = recordPrefix + shown.Key
			}
			spec.Show = append(spec.Show, shown)
		}
		actionType := toolPrefix + notInActionType.ReplaceAllString(entry.Key, "x")
		c.file.Actions = append(c.file.Actions, yamldoc.Entry[actionSpec]{Key: actionType, Line: entry.Line, V: spec})
	}
}

// untyped is an optional member of any type.
func untyped(line int, name string) yamldoc.Map[yamldoc.TextOr[fieldSpec]] {
	return yamldoc.Map[yamldoc.TextOr[fieldSpec]]{{Key: name, Line: line, V: yamldoc.TextOr[fieldSpec]{Text: "any?", Line: line}}}
}

// withLookups fills in what neither the tool nor a shared part has said, and declares every lookup as a fact.
func (c *compiler) withLookups(spec actionSpec, tool yamldoc.Entry[toolSpec]) actionSpec {
	if spec.Data.Line == 0 {
		spec.Data.V = dataSpec{Sources: []string{"account_reference"}, Purpose: "service_management"}
	}
	if spec.ConfirmInChat.Line == 0 && spec.Category == string(sh.ServiceAction) {
		spec.ConfirmInChat.On, spec.ConfirmInChat.Line = true, tool.Line
	}
	compiled.Of(c.proxy).Connected = spec.Facts.Line != 0
	facts := c.members(spec.Facts)
	for _, lookup := range c.file.Lookups {
		facts = byName(facts, untyped(lookup.Line, lookup.Key))
	}
	spec.Facts = objectSpec{Line: tool.Line, V: facts}
	return spec
}

// whose compiles the expressions that say what a call is about. They run before its facts have been gathered.
func (c *compiler) whose(a *Action, spec toolSpec) {
	parts, line := compiled.Of(a.Proxy), a.Proxy.Line
	args := expr.Field{Name: "args", Type: compiled.Of(a).RecordType}
	env := c.lookupEnv(c.file.Lookups, args)
	parts.Public, parts.Resource = c.compile(env, spec.Public, expr.Condition), c.compile(env, spec.Resource, expr.Any)
	answered := env.With(expr.Field{Name: "result", Type: anyType})
	parts.Owner = c.compile(answered, spec.Owner, expr.Any)
	parts.FailedWhen = c.compile(expr.NewEnv(args, expr.Field{Name: "error", Type: scalarType(expr.String)}), spec.FailedWhen, expr.Condition)

	switch open := a.Category == sh.PublicInformation; {
	case spec.Transfer && (spec.Read || spec.Owner.V != "" || spec.Public.V != "" || len(spec.Rules) > 0):
		c.Add(line, "%s transfers to a person, which is always allowed: remove its read, owner, public and rules", a.Tool)
	case spec.Public.V != "" && !spec.Read:
		c.Add(spec.Public.Line, "only a read can be public: add read: true if %s changes nothing, or else give its owner", a.Tool)
	case open && spec.Owner.V != "":
		c.Add(spec.Owner.Line, "%s is always public, so it has no owner: remove one of the two", a.Tool)
	case !open && spec.Owner.V == "" && !spec.Observe:
		c.Add(line, "to enforce %s, say whose each call is: owner: args.customer_id names an argument, owner: result.customer_id reads "+
			"a read's result, and public: true is for a read that is nobody's", a.Tool)
	case parts.Owner != nil && parts.Owner.Uses("result") && !spec.Read:
		c.Add(spec.Owner.Line, "%s would have run before its result could say whose it is: use an argument or a lookup, "+
			"or add read: true if it changes nothing", a.Tool)
	case parts.Public != nil && (parts.Public.Uses("facts") || parts.Public.Uses("account")):
		c.Add(spec.Public.Line, "public is decided before anybody is identified, so it can read only args and tables")
	}
	for _, rule := range a.Rules {
		if spec.Read && (rule.ReviewBy != "" || rule.Else == sh.Escalate) {
			c.Add(rule.Line, "a read is answered at once, so it cannot wait for staff: give the rule %s else: deny", rule.Code)
		}
	}
	for _, program := range slices.Concat(a.programs(), programsOf(compiled.Of(a).Labels)) {
		parts.Needs = append(parts.Needs, membersRead(program, "facts")...)
	}
	if len(a.Effects) > 0 || a.needsFinancial {
		parts.Needs = append(parts.Needs, refundableFact, essentialFact) // the engine itself reads these
	}
	parts.Needs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(parts.Needs))), func(name string) bool { return parts.Lookups[name] == nil })
	a.Facts = slices.DeleteFunc(a.Facts, func(f Fact) bool { return parts.Lookups[f.Name] != nil && !slices.Contains(parts.Needs, f.Name) })
}

// Unlisted returns the path of an argument that the policy does not list, or "" if there is none.
func (t *Proxied) Unlisted(arguments map[string]any) string { return t.unlisted("", arguments) }

func (t *Proxied) unlisted(prefix string, value any) (first string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			first = cmp.Or(first, t.unlisted(prefix, item))
		}
	case map[string]any:
		for name, member := range value {
			path := prefix + name
			switch {
			case slices.Contains(t.Arguments, path):
				continue
			case slices.ContainsFunc(t.Arguments, func(listed string) bool { return strings.HasPrefix(listed, path+".") }):
				// Some servers, such as the Python SDK's, parse text where they expect an object, so text could carry any member.
				scalar, _ := expr.Member(value, name)
				if text, _ := scalar.Text(); !strings.Contains(text, "{") {
					path = t.unlisted(path+".", member)
				}
			default:
				path = cmp.Or(path, `""`)
			}
			if path != "" && (first == "" || path < first) {
				first = path
			}
		}
	}
	return first
}
