package console

import (
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/handfast/handfast/internal/board"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
)

type queuePage struct {
	listPage
	Calls       []page.Anchor
	Whose, Kind field
	Filtered    bool
	Flood       int64 // how many urgent reports are grouped, unless they are what is listed
	Script      string
}

func (v *visit) queueScreen() (screen, error) {
	query := v.r.URL.Query()
	n, _ := strconv.Atoi(query.Get("page")) // anything else is the first page
	f := board.Filter{Page: min(max(n, 0), 1<<20)}
	if need := casefile.Need(query.Get("kind")); needWords[need] != "" {
		f.Need = need
	}
	switch query.Get("whose") {
	case "mine":
		f.Assignee = v.staff.ID
	case "role":
		// An empty list would match every case. Admin matches none, and keeps the list of somebody with no role from being empty.
		f.Roles = append([]string{staff.Admin}, v.staff.Roles...)
	}
	cases, total, err := v.gate.Queue(v.ctx, v.caller, f)
	if err != nil {
		return screen{}, err
	}
	p := queuePage{listPage: listPage{Rows: v.caseRows(cases), Total: total, Open: v.openForm(), Next: v.nextCaseForm()},
		Calls: v.callAnchors(), Filtered: f.Need != "" || f.Assignee != "" || f.Roles != nil, Script: queueScript.URL,
		Whose: field{Options: []option{{"", "Everybody’s"}, {"mine", "Mine"}, {"role", "For my roles"}}, Values: query["whose"]},
		Kind:  field{Options: []option{{"", "Every kind"}}, Values: query["kind"]}}
	if f.Need != casefile.NeedSifting {
		if p.Flood, err = v.gate.CountQueue(v.ctx, v.caller, casefile.NeedSifting); err != nil {
			return screen{}, err
		}
	}
	for _, need := range slices.Sorted(maps.Keys(needWords)) {
		p.Kind.Options = append(p.Kind.Options, option{string(need), needWords[need]})
	}
	turn := func(text string, by int) {
		query.Set("page", strconv.Itoa(f.Page+by))
		p.Pages = append(p.Pages, page.Anchor{Text: text, Href: homePath + "?" + query.Encode()})
	}
	if f.Page > 0 {
		turn("Previous page", -1)
	}
	if int64(f.Page+1)*board.PageSize < total {
		turn("Next page", 1)
	}
	page.AllowScript(v.w) // which keeps the list current
	return screen{"queue", "Queue", p}, nil
}

func (v *visit) nextCaseForm() *form {
	if !v.staff.Has(staff.Care) {
		return nil
	}
	return v.add(form{ID: "next", Button: "Take the next case", looksOnly: true, submit: func(url.Values) error {
		id, err := v.gate.TakeNext(v.ctx, v.caller)
		v.notice = "Nothing is waiting that is free and for your roles."
		if id != "" {
			v.then, v.notice = casePath(id), "The case is with you."
		}
		return err
	}})
}
