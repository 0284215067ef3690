package observed

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/store"
)

// Tool is what was observed of one tool.
type Tool struct {
	Tool      string `json:"tool"`
	Calls     int64  `json:"calls"`
	Allowed   int64  `json:"allowed"`
	Confirmed int64  `json:"confirmed"`
	Reviewed  int64  `json:"reviewed"`
	Denied    int64  `json:"denied"`
	Unchecked int64  `json:"unchecked"`

	Reasons  []Reason `json:"reasons"`  // commonest first
	Examples []Call   `json:"examples"` // the latest for each verdict, without their inputs
}

// Reason counts the calls that had one reason for one verdict.
type Reason struct {
	Would Would  `json:"would_be"`
	Code  string `json:"code"`
	Calls int64  `json:"calls"`
}

func (t *Tool) count(would Would) *int64 {
	return map[Would]*int64{Allowed: &t.Allowed, Confirmed: &t.Confirmed, Reviewed: &t.Reviewed, Denied: &t.Denied, Unchecked: &t.Unchecked}[would]
}

func (t *Tool) countReason(more Reason) {
	if i := slices.IndexFunc(t.Reasons, func(r Reason) bool { return r.Would == more.Would && r.Code == more.Code }); i >= 0 {
		t.Reasons[i].Calls += more.Calls
	} else {
		t.Reasons = append(t.Reasons, more)
	}
}

// searched is how many of a stream's latest calls are looked through for examples of each reason.
const searched = 200

// Report counts the calls of each tool from a day on, and gives so many examples for each set of reasons.
func Report(ctx context.Context, s *store.Store, since time.Time, examples int) ([]*Tool, error) {
	tools, err := counts(ctx, s, since)
	for _, t := range tools {
		for _, would := range woulds {
			if *t.count(would) == 0 || examples <= 0 {
				continue
			}
			limit := max(examples, searched)
			if would == Allowed || would == Confirmed { // these have no reasons
				limit = examples
			}
			calls, err := latest(ctx, s, t.Tool, would, limit)
			if err != nil {
				return nil, err
			}
			shown := map[string]int{}
			for _, c := range calls {
				key := strings.Join(c.Reasons, " ")
				if shown[key]++; shown[key] <= examples && !c.At.Before(since.Truncate(24*time.Hour)) {
					c.Inputs = Inputs{}
					t.Examples = append(t.Examples, c)
				}
			}
		}
	}
	return tools, err
}

func counts(ctx context.Context, s *store.Store, since time.Time) ([]*Tool, error) {
	tallies, err := s.Tallies(ctx, since)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Tool{}
	tool := func(name string) *Tool {
		if byName[name] == nil {
			byName[name] = &Tool{Tool: name, Reasons: []Reason{}, Examples: []Call{}}
		}
		return byName[name]
	}
	for _, tally := range tallies {
		if rest, ok := strings.CutPrefix(tally.Name, countPrefix); ok {
			would, name, _ := strings.Cut(rest, ".")
			tool(name).Calls += tally.Total
			*tool(name).count(Would(would)) += tally.Total
		} else if rest, ok := strings.CutPrefix(tally.Name, reasonPrefix); ok {
			would, rest, _ := strings.Cut(rest, ".")
			code, name, _ := strings.Cut(rest, " ")
			tool(name).countReason(Reason{Would(would), code, tally.Total})
		}
	}
	for _, t := range byName {
		slices.SortFunc(t.Reasons, func(a, b Reason) int {
			return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Would, b.Would))
		})
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Tool) int { return cmp.Compare(a.Tool, b.Tool) }), nil
}

// latest returns the calls of one tool and verdict that have not been erased, newest first.
func latest(ctx context.Context, s *store.Store, tool string, would Would, limit int) (calls []Call, err error) {
	events, err := s.Stream(ctx, nameOf(tool, would), limit)
	for _, e := range events {
		if e.Body == nil {
			continue
		}
		n, err := event.Read[Call](e.Body)
		if err != nil {
			return nil, err
		}
		calls = append(calls, n.Data)
	}
	return calls, err
}

// Find returns one call by its ID.
func Find(ctx context.Context, s *store.Store, id string) (Call, error) {
	tools, err := counts(ctx, s, time.Unix(0, 0))
	for _, t := range tools {
		for _, would := range woulds {
			e, err := s.Event(ctx, nameOf(t.Tool, would), id)
			if errors.Is(err, store.ErrNotFound) {
				continue
			} else if err != nil {
				return Call{}, err
			}
			n, err := event.Read[Call](e.Body)
			return n.Data, err
		}
	}
	return Call{}, cmp.Or(err, errors.New("no observed call has that ID, or it has been erased"))
}
