package casefile

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Cases are too many to rewrite in an upgrade, so what formats 1 and 2 stored in another way is converted as it is read.

// UnmarshalJSONFrom also reads a hold whose reach is stored as flags.
func (h *Hold) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	type Plain Hold
	stored := struct {
		*Plain
		Case     bool `json:"whole_case"`
		Services bool `json:"services"`
		Account  bool `json:"account_wide"`
	}{Plain: (*Plain)(h)}
	err := json.UnmarshalDecode(from, &stored)
	switch {
	case stored.Account:
		h.Reach = WholeAccount
	case stored.Services:
		h.Reach = AllServices
	case stored.Case:
		h.Reach = WholeCase
	}
	return err
}

// UnmarshalJSONFrom also reads an approval of reads from before that was a grant.
func (g *Grant) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	type Plain Grant
	stored := struct {
		*Plain
		Ref string `json:"ref"`
	}{Plain: (*Plain)(g)}
	err := json.UnmarshalDecode(from, &stored)
	g.ID, g.Kind = cmp.Or(g.ID, stored.Ref), cmp.Or(g.Kind, readingGrant)
	if g.Mechanism == byLogin.Name {
		g.Definitions = ""
	}
	return err
}
