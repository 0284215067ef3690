package policy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/sh"
)

// maxFactsBytes is the most that the facts about one resource may take as JSON.
const maxFactsBytes = 4 << 20

// The facts that the engine itself reads.
const (
	ownerFact     = "owner"
	essentialFact = "essential_service"
)

// Fact declares something that the company knows about a resource.
type Fact struct {
	Name    string
	Meaning string
	// Type is a term's type, any, object, list<...> or map<...>.
	Type     string
	Values   []string
	Optional bool
}

// Facts are what the company knows about one resource. {} means that there is no such resource.
// They are never changed, so they are safe to share.
type Facts struct {
	raw jsontext.Value
	sealedFacts
	owner string
	owned bool // it has an owner member, even one that is not text
}

// ParseFacts reads a JSON object.
func ParseFacts(data []byte) (*Facts, error) {
	if len(data) > maxFactsBytes {
		return nil, fmt.Errorf("facts: over the limit of %d MiB", maxFactsBytes>>20)
	}
	members, err := expr.ParseObject(data)
	if err != nil {
		return nil, fmt.Errorf("facts: %w", err)
	}
	owner, scalar := expr.Member(members, ownerFact)
	facts := &Facts{raw: slices.Clone(data), owned: !scalar || !owner.IsNull()}
	compiled.Of(facts).Members = members
	facts.owner, _ = owner.Text()
	return facts, nil
}

// Owner returns the account that owns the resource, or "" if none does.
func (f *Facts) Owner() string {
	if f == nil {
		return ""
	}
	return f.owner
}

// ResourceRef returns the company's own reference for the resource, if the facts give one. It is not ok unless it is text.
func (f *Facts) ResourceRef() (ref string, ok bool) {
	v, scalar := expr.Member(compiled.Of(f).Members, ResourceRef)
	ref, isText := v.Text()
	return ref, scalar && (isText || v.IsNull())
}

// JSON returns the facts as they were given. Do not change the result.
func (f *Facts) JSON() jsontext.Value {
	if f == nil || f.raw == nil {
		return jsontext.Value("{}")
	}
	return f.raw
}

// MarshalJSON writes the facts as they were given.
func (f *Facts) MarshalJSON() ([]byte, error) { return slices.Clone(f.JSON()), nil }

// UnmarshalJSON reads the facts with ParseFacts.
func (f *Facts) UnmarshalJSON(data []byte) error {
	parsed, err := ParseFacts(data)
	if err == nil {
		*f = *parsed
	}
	return err
}

// Essential reports whether the resource is an essential service.
func (f *Facts) Essential() (bool, error) {
	v, scalar := expr.Member(compiled.Of(f).Members, essentialFact)
	essential, isBool := v.Bool()
	if !scalar || !isBool && !v.IsNull() {
		return false, errors.New("the fact essential_service must be true or false")
	}
	return essential, nil
}

// Admits reports whether the facts let an account act on the resource. Its owner may.
// So may anyone who is creating one, unless the facts name somebody else.
func (a *Action) Admits(account string, f *Facts) bool {
	return account != "" && f != nil && (f.owner == account || a.Creates && !f.owned)
}

// CheckFacts reports the first way in which facts differ from what the action declares. Other facts do no harm.
func (a *Action) CheckFacts(f *Facts) error {
	if f == nil {
		return errors.New("there are no facts")
	}
	if _, err := f.Essential(); err != nil && slices.Contains(a.Effects, sh.Cancellation) {
		return err
	}
	_, err := compiled.Of(a).ReadFacts(compiled.Of(f))
	return err
}
