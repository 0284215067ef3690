package guard

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/sh"
)

// theirs is a company's text, made fit for a model to read. It goes only in a field named company_says.
type theirs = jsontext.Value

var anyURL = regexp.MustCompile(`(?i)([a-z][a-z0-9+.-]*://|www\.)\S*`)

// quote writes a value with its hidden characters shown and its URLs taken out,
// so that an approval URL which the client has held back does not arrive in a sentence.
func quote(value any) theirs {
	unreadable := theirs(`{"unreadable":true}`)
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return unreadable
	}
	var out bytes.Buffer
	dec, enc := jsontext.NewDecoder(bytes.NewReader(data)), jsontext.NewEncoder(&out)
	for {
		token, err := dec.ReadToken()
		if token.Kind() == '"' {
			token = jsontext.String(sh.Printable(anyURL.ReplaceAllString(token.String(), "[address removed]")))
		}
		if err != nil || enc.WriteToken(token) != nil {
			return unreadable
		}
		if dec.StackDepth() == 0 {
			return bytes.TrimSpace(out.Bytes())
		}
	}
}
