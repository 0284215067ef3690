package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/sh"
)

// Values that fit in lineWidth stay on one line. Of an answer, only the first maxLines are printed.
const (
	lineWidth = 120
	maxLines  = 40
)

type triedPrinter struct{ line func(string, ...any) }

func printTried(out io.Writer, account string, t gate.Tried) {
	p := triedPrinter{linesTo(out)}
	if len(t.Calls) > 0 {
		p.heading("Calls")
	}
	for _, e := range t.Calls {
		p.exchange(e)
	}
	if t.Listing != nil {
		p.listing(account, t.Listing)
	} else if t.WouldDecide != "" {
		p.decided(account, t)
		p.preview(t)
	}
	if t.Fault != "" {
		p.heading("Fault, which would stop this from being carried out")
		p.text("  ", t.Fault)
	}
	p.heading("Nothing was changed.")
}

func (p triedPrinter) heading(format string, args ...any) {
	p.line("")
	p.line(format, args...)
}

func (p triedPrinter) text(indent, text string) {
	for line := range strings.Lines(text) {
		p.line("%s%s", indent, strings.TrimRight(line, "\r\n"))
	}
}

func (p triedPrinter) exchange(e connect.Exchange) {
	p.call(e.Call)
	switch {
	case e.Error != "":
		p.line("    no usable answer: %s", e.Error)
	case e.Status != 0:
		p.line("    answer: HTTP %d", e.Status)
	default:
		p.line("    answer:")
	}
	lines := layOut(e.Answer, "      ")
	p.text("", strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	if len(lines) > maxLines {
		p.line("      ... and %d more lines, which --json shows", len(lines)-maxLines)
	}
}

// call prints a GraphQL operation by its first line, since the whole of it is in the configuration.
func (p triedPrinter) call(c connect.Call) {
	var graphQL struct {
		Query     string         `json:"query"`
		Variables jsontext.Value `json:"variables"`
	}
	if json.Unmarshal(c.Body, &graphQL) == nil && graphQL.Query != "" && graphQL.Variables != nil {
		first, _, _ := strings.Cut(graphQL.Query, "\n")
		c.Target, c.Body = c.Target+" "+strings.TrimSuffix(first, " {"), graphQL.Variables
	}
	if c.Place != "" {
		c.Target += "  (" + c.Place + ")"
	}
	p.line("  %s", c.Target)
	p.value("    ", c.Body)
}

func (p triedPrinter) value(indent string, v jsontext.Value) {
	p.text("", strings.Join(layOut(v, indent), "\n"))
}

// layOut writes JSON in as few lines as fit: an object or a list that is too long has a line for each member.
func layOut(v jsontext.Value, indent string) []string {
	if len(v) == 0 {
		return nil
	}
	return layOutAfter(indent, "", v, 0)
}

func layOutAfter(indent, label string, v jsontext.Value, depth int) []string {
	const maxDepth = 8
	v = v.Clone()
	_ = v.Compact(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // it has been found valid
	whole, kind := indent+label+string(v), v.Kind()
	if len(whole) <= lineWidth || kind != '{' && kind != '[' || depth == maxDepth {
		return []string{fmt.Sprintf("%.2000s", whole)}
	}
	lines, dec := []string{indent + label + string(v[:1])}, jsontext.NewDecoder(strings.NewReader(string(v)))
	for _, _ = dec.ReadToken(); dec.PeekKind() != '}' && dec.PeekKind() != ']'; {
		name := ""
		if kind == '{' {
			key, _ := dec.ReadValue()
			name = string(key) + ": "
		}
		member, _ := dec.ReadValue()
		lines = append(lines, layOutAfter(indent+"  ", name, member, depth+1)...)
		if next := dec.PeekKind(); next != '}' && next != ']' {
			lines[len(lines)-1] += ","
		}
	}
	return append(lines, indent+string(v[len(v)-1:]))
}

func (p triedPrinter) listing(account string, resources []connect.Resource) {
	p.heading("Listing for the account %s", account)
	for _, r := range resources {
		parts := []string{r.Ref, r.Label}
		if !r.Date.IsZero() {
			parts = append(parts, r.Date.Format(time.DateOnly))
		}
		if r.Amount.Currency != "" {
			refunded := r.Amount
			refunded.AmountMinor = r.RefundedMinor
			parts = append(parts, fmt.Sprintf("%s, of which %s is refunded", r.Amount, refunded))
		}
		p.line("  %s", strings.Join(parts, "  "))
	}
	if len(resources) == 0 {
		p.line("  It is empty.")
	}
}

func (p triedPrinter) decided(account string, t gate.Tried) {
	if t.Facts != nil {
		p.heading("Facts")
		p.value("  ", t.Facts)
	}
	if t.Financial != nil || len(t.Terms) > 0 {
		p.heading("Offer")
	}
	if t.Financial != nil {
		p.line("  amount: %s", t.Financial)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Terms)) {
		p.line("  %s: %s", name, t.Terms[name])
	}
	p.value("  ", t.Record)
	p.heading("Decision, once the account holder has approved: %s", t.WouldDecide)
	for _, r := range t.Reasons {
		if r.Code == reason.AuthorityRequired && len(t.Reasons) > 1 { // the others are why there was nothing to approve
			continue
		}
		p.line("  %s: %s", r.Code, r.Explanation)
		if why := explainToOperator(r.Code, account, t.Facts); why != "" {
			p.line("    %s", why)
		}
	}
	if t.Observed {
		p.line("  The tool is only observed, so the proxy passes its calls on whatever the decision.")
	}
	for _, note := range t.Notes {
		if !slices.ContainsFunc(t.Reasons, func(r sh.Reason) bool { return r.Explanation == note }) {
			p.line("  For staff: %s", note)
		}
	}
}

// explainToOperator gives the cause behind a reason whose own words are vague, so that an agent learns nothing from them.
func explainToOperator(code, account string, facts jsontext.Value) string {
	var named struct {
		Owner string `json:"owner"`
		Ref   string `json:"resource_ref"`
	}
	_ = json.Unmarshal(facts, &named) // without facts there is nothing to add
	switch {
	case code == reason.LimitUnclear:
		return "If the policy has no limit in this currency, add one under the action's limits."
	case code == reason.ResourceAlias:
		return fmt.Sprintf("The back office writes it as %q. Try that.", named.Ref)
	case code != reason.AccessRequired || facts == nil:
		return ""
	case named.Owner == "":
		return "The back office has no such resource."
	}
	return fmt.Sprintf("It belongs to the account %q, and not to %q.", named.Owner, account)
}

func (p triedPrinter) preview(t gate.Tried) {
	switch {
	case len(t.Preview.Calls) > 0 && t.WouldDecide == sh.Allow:
		p.heading("Would send")
	case len(t.Preview.Calls) > 0:
		p.heading("Would send, but only if it came to be allowed")
	case t.Data != nil:
		p.heading("The agent would be given")
		p.value("  ", t.Data)
	case t.Executor == gate.ByHand && t.WouldDecide != sh.Deny:
		p.heading("Staff would carry it out by hand.")
	}
	for _, c := range t.Preview.Calls {
		p.call(c)
	}
	if t.LookUp != "" {
		p.heading("The look-up, which should find nothing yet, says: %s", t.LookUp)
	}
	if len(t.Preview.Calls) > 0 && t.Preview.Calls[0].Place != "" {
		p.heading("Not tried: failed_when, state and receipt on a real answer, and whether the look-up then finds what was sent.")
	}
}
