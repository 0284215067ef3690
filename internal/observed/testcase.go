package observed

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/values"
)

// TestCase returns the call as one entry for the cases of a policy test, which expects what the policy said at the time.
// Its values are written as JSON, which is also YAML.
func (c Call) TestCase() (string, error) {
	if c.Arguments == nil {
		return "", fmt.Errorf("the arguments of %s were too long to keep, or were not JSON", c.ID)
	}
	var b strings.Builder
	line := func(key string, value any) { fmt.Fprintf(&b, "    %s: %s\n", key, ident.Encode(value)) }
	fmt.Fprintf(&b, "  - name: %s\n", ident.Encode(fmt.Sprintf("%s, as observed in %s", c.Tool, c.ID)))
	line("now", c.At.Format(time.RFC3339))
	// A case always has an account, so a customer who had not been identified is given one that owns nothing.
	line("account", cmp.Or(c.Account, "not identified"))
	if how := c.Inputs.Context.IdentifiedBy; how != "" {
		line("identified_by", how)
	}
	fmt.Fprintf(&b, "    call: {tool: %s, arguments: %s}\n", ident.Encode(c.Tool), ident.Encode(c.Arguments))
	facts := maps.Clone(c.Inputs.Facts)
	// The result was not kept, so the case is told whose it was.
	switch told := c.Inputs.Owned != nil && c.Inputs.ByResult; {
	case told && *c.Inputs.Owned:
		values.Set(&facts, "owner", jsontext.Value(ident.Encode(c.Account)))
	case told, c.Account == "":
		values.Set(&facts, "owner", jsontext.Value(`"somebody else"`))
	}
	if len(facts) > 0 {
		line("facts", facts)
	}
	if history := c.Inputs.Context.History; len(history) > 0 {
		line("history", history)
	}
	if spent := c.Inputs.Context.Spent; len(spent) > 0 {
		line("spent", spent)
	}
	if c.Would == Unchecked {
		return b.String() + "    expect: {decision: allow}   # it could not be checked at the time: write what you expect\n", nil
	}
	return b.String() + fmt.Sprintf("    expect: {decision: %s}%s\n", c.Decision, comment(c.Reasons)), nil
}

func comment(reasons []string) string {
	if len(reasons) == 0 {
		return ""
	}
	return "   # " + strings.Join(reasons, ", ")
}
