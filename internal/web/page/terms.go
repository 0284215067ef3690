package page

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// termsLayout is a proposal with each value written for people.
type termsLayout struct {
	*view.Terms
	Payments []payment
	Rows     []termRow // the terms record, and then the terms
	Changes  []termChange
	Waiver   bool
}

// termRow is a term, or a part of a terms record.
type termRow struct {
	Label, Text string
	Theirs      bool   // the requester chose the text
	Brief       string // a sentence that can stand for the row
	Rows        []termRow

	place      int
	inHeadline bool
}

// termChange is a term that is not as it was asked for.
type termChange struct{ Label, Asked, Offered string }

// Briefly returns the rows that must be shown in full, and a short sentence for each row that asks nothing of the customer.
func (t termsLayout) Briefly() (parts struct {
	Rows []termRow
	Rest []string
}) {
	for _, row := range t.Rows {
		if row.Brief != "" {
			parts.Rest = append(parts.Rest, row.Brief)
		} else if !row.inHeadline {
			parts.Rows = append(parts.Rows, row)
		}
	}
	return parts
}

func (w writer) layTerms(v *view.Terms) (t termsLayout, err error) {
	t.Terms, t.Payments = v, w.paymentsOf(v)
	c, defined, record := w.clockOf(v), map[string]policy.Term{}, policy.Column{Columns: v.Columns}
	labelled := func(term policy.Term, value sh.Value, in *sh.Financial) (text string, ours bool) {
		id, _ := value.Text()
		label := v.Labels[term.Name][id]
		return cmp.Or(label, c.termValue(term, value, in)), label != "" || slices.Contains(term.Values, id)
	}
	for _, line := range v.Lines {
		defined[line.Name] = line.Term
		if line.Name == policy.RecordRef && len(v.Record) > 0 {
			if line.Asked {
				record.SetBy = policy.ByRequester
			}
			continue // the record's digest; the record itself is shown
		}
		text, ours := labelled(line.Term, line.Value, v.Financial)
		_, isText := line.Value.Text()
		t.Waiver = t.Waiver || line.Name == waiverTerm && line.Value == sh.Bool(true)
		requesters := isText && line.Asked && !ours && line.SetBy != policy.ByPolicy && line.SetBy != policy.ByCompany
		if !requesters {
			text = w.Own(text)
		}
		if !line.Hidden {
			t.Rows = append(t.Rows, termRow{Label: w.Own(lang.Words(cmp.Or(line.Title, line.Name))), Text: text, Theirs: requesters,
				Brief: w.Text(inBrief(line, v.Payment)), inHeadline: inHeadline(line, v.Payment)})
		}
	}
	asked := askedCurrency(v)
	for _, d := range v.Differences {
		term := defined[d.Term]
		term.Name = d.Term
		offered, _ := labelled(term, d.Offered, v.Financial)
		t.Changes = append(t.Changes, termChange{Label: w.Own(cmp.Or(term.Title, Label(d.Term))), Asked: c.termValue(term, d.Asked, asked), Offered: w.Own(offered)})
	}
	if len(v.Record) > 0 {
		var laid termRow
		laid, err = recordReader{jsontext.NewDecoder(bytes.NewReader(v.Record)), v.Financial, c, v.Labels}.row(record)
		t.Rows = append(laid.Rows, t.Rows...)
	}
	return t, err
}

// askedCurrency returns the currency of the amounts that were asked for, which may not be the offer's.
func askedCurrency(v *view.Terms) *sh.Financial {
	var f sh.Financial
	if v.Financial != nil {
		f = *v.Financial
	}
	for _, d := range v.Differences {
		if code, ok := d.Asked.Text(); ok && d.Term == "currency" {
			f.Currency = code
		}
		if exponent, ok := d.Asked.Int(); ok && d.Term == "currency_exponent" {
			f.Exponent = int(exponent)
		}
	}
	return &f
}

// Label writes the name of a term or a fact for people.
func Label(name string) string { return lang.Words(strings.TrimSuffix(name, "_minor")) }

// termValue writes a term's value for people. in gives the currency of a term in minor units, and may be nil.
func (c clock) termValue(term policy.Term, v sh.Value, in *sh.Financial) string {
	if v.IsNull() {
		return c.Text("Not given")
	}
	if yes, ok := v.Bool(); ok {
		return c.Text(map[bool]say.Message{true: "Yes", false: "No"}[yes])
	}
	if n, ok := v.Int(); ok && policy.IsMoney(term.Name) {
		return c.minorUnits(n, in)
	}
	text, ok := v.Text()
	if !ok {
		return c.Decimal(v.String())
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return c.When(c.place(at))
	}
	if at, err := time.Parse(time.DateOnly, text); err == nil {
		return c.Day(at)
	}
	if strings.HasSuffix(term.Name, "_ref") || strings.HasSuffix(term.Name, "_id") {
		return text
	}
	return lang.Words(text)
}

func (w writer) minorUnits(n int64, in *sh.Financial) string {
	switch {
	case in != nil && in.Currency != "":
		return w.Money(sh.Financial{AmountMinor: n, Currency: in.Currency, Exponent: in.Exponent})
	case n == 0:
		return w.Text("None")
	}
	return w.Say("{number} minor units", "number", n)
}

// Respects returns the sentences that were ticked in the "unclear" part, for gate.Consent. The form holds them
// escaped, since a browser rewrites line breaks.
func Respects(form url.Values) (sentences []string) {
	for _, value := range form["respects"] {
		if sentence, err := url.QueryUnescape(value); err == nil {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}
