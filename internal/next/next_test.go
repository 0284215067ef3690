package next

import (
	"regexp"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/say"
)

var known = regexp.MustCompile(`\{(what|second|reference|route|hours|url|receipt|why|advice)\}`)

func TestEveryRowIsWhole(t *testing.T) {
	for _, state := range States() {
		row := Of(state)
		if row.Agent.Step == "" || row.Agent.Next == "" || row.Staff.Step == "" || (row.Staff.Step == Wait || row.Staff.Step == MendPolicy) != (row.Staff.Why != "") ||
			row.Person.Step == "" || row.Person.Badge.Word == "" || row.Person.Title == "" {
			t.Errorf("%s lacks something: %+v", state, row)
		}
		if (row.Person.Badge == needsYou) != row.Person.Step.Acts() {
			t.Errorf("%s is listed as %q, and the person's step is %q", state, row.Person.Badge.Word, row.Person.Step)
		}
		for _, m := range []say.Message{say.Message(row.Agent.Next), row.Agent.Tell, row.Person.Text} {
			if strings.ContainsAny(known.ReplaceAllString(string(m), "")+string(row.Person.Title)+string(row.Staff.Why), "{}") {
				t.Errorf("%s names an argument that does not exist: %s", state, m)
			}
		}
	}
}

func TestAnArgumentIsNeverReadAsAMessage(t *testing.T) {
	if got := Advice("{what}: {receipt}.").With("what", "{url}", "receipt", "}{", "url", "leaked"); got != "{url}: }{." {
		t.Error(got)
	}
}
