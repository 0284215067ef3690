package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

// maxToolName is the longest name, and toolName the form of name, that MCP and the model vendors all accept.
const maxToolName = 64

var (
	toolName = regexp.MustCompile(fmt.Sprintf(`^[A-Za-z0-9_-]{1,%d}$`, maxToolName))
	ownTools = strings.Fields(`describe_service open_case request_action declare draft_declaration accept_offer offer_terms
		prove_key check_case get_help close_case withdraw_request my_requests my_orders`)
)

// nameTools names each action's tool. The names that the policy gives come first, then core actions, then the file's order.
func (c *compiler) nameTools() {
	taken := map[string]string{}
	for _, name := range ownTools {
		taken[name] = "one of Handfast's own tools"
	}
	for _, entry := range c.ownActions() {
		name := entry.V.Tool
		switch {
		case name.V == "":
			continue
		case !toolName.MatchString(name.V):
			c.Add(name.Line, "%q cannot be a tool's name: use at most %d letters, digits, underscores and hyphens", name.V, maxToolName)
		case taken[name.V] != "":
			c.Add(name.Line, "%q is already %s: choose another name", name.V, taken[name.V])
		}
		c.policy.Actions[entry.Key].Tool, taken[name.V] = name.V, "the tool of "+entry.Key
	}
	for _, core := range []bool{true, false} {
		for _, entry := range c.ownActions() {
			if a := c.policy.Actions[entry.Key]; a.Tool == "" && sh.IsCore(a.Type) == core {
				a.Tool = freeToolName(a.Type, taken)
				taken[a.Tool] = a.Type
			}
		}
	}
	for _, entry := range c.ownActions() {
		c.arguments(c.policy.Actions[entry.Key], entry)
	}
	c.shareExamples()
}

// shareExamples gives an action with no resource_example that of the first action whose argument has the same name.
func (c *compiler) shareExamples() {
	examples := map[string]string{}
	for _, entry := range c.ownActions() {
		a := c.policy.Actions[entry.Key]
		examples[a.ResourceArgument] = cmp.Or(examples[a.ResourceArgument], a.ResourceExample)
	}
	for _, a := range c.policy.Actions {
		a.ResourceExample = cmp.Or(a.ResourceExample, examples[a.ResourceArgument])
	}
}

// freeToolName is the action's own name, with as much of its namespace in front as it takes to be free.
func freeToolName(actionType string, taken map[string]string) string {
	namespace, name, _ := strings.Cut(actionType, ":")
	name = strings.ReplaceAll(cmp.Or(name, actionType), ".", "_")
	longer := name
	for _, part := range slices.Backward(strings.Split(namespace, ".")) {
		if taken[longer] == "" {
			break
		}
		longer = part + "_" + longer
	}
	if taken[longer] == "" && toolName.MatchString(longer) {
		return longer
	}
	digest := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(actionType)))
	return name[:min(len(name), maxToolName-len(digest))] + digest
}

// arguments names the resource's argument, and checks that no two of a tool's flat arguments share a name.
func (c *compiler) arguments(a *Action, entry yamldoc.Entry[actionSpec]) {
	var names []string
	for _, term := range a.Terms {
		if term.SetBy == ByRequester {
			names = append(names, term.Name)
		}
	}
	// An action whose author has not asked for a tool still works without one.
	report := &c.warnings
	if entry.V.Tool.V != "" || entry.V.ResourceArgument.V != "" {
		report = &c.Report
	}
	if record := compiled.Of(a).RecordType; record != nil {
		for _, member := range record.Fields {
			if slices.Contains(names, member.Name) {
				report.Add(entry.Line, "%s can have no tool, because %s is both a term and in its record: rename one", a.Type, member.Name)
				a.Tool = ""
			}
			names = append(names, member.Name)
		}
	}
	given := entry.V.ResourceArgument
	a.ResourceArgument, a.ResourceExample = cmp.Or(given.V, ResourceRef), entry.V.ResourceExample.V
	a.ResourceMeaning = entry.V.ResourceMeaning.V
	c.checkName(given.Line, a.ResourceArgument)
	if slices.Contains(names, given.V) {
		c.Add(given.Line, "the tool of %s would have two arguments called %s: choose another resource_argument", a.Type, given.V)
	}
	for slices.Contains(names, a.ResourceArgument) {
		a.ResourceArgument = "target_" + a.ResourceArgument
	}
}
