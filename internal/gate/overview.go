package gate

import (
	"context"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

// Overview names one of the lists that an agent can be shown of an account.
type Overview int

// The lists.
const (
	OfRequests Overview = iota
	OfResources
)

// Offers reports whether an agent could ever be shown a list here.
func (g *Gate) Offers(list Overview) bool {
	return (g.setup.SignIn || g.cfg.AccessTokens != nil) && (list == OfRequests || len(g.listings(g.Policy())) > 0)
}

// AdviceOnLostCase follows the refusal of an agent that cannot reach its case. It is empty if there is no other way to learn the outcome.
func (g *Gate) AdviceOnLostCase() string {
	if !g.setup.SignIn {
		return ""
	}
	return " If you have lost a case, my_requests gives its outcome, and the account holder can see it at " + view.Reader{BaseURL: g.cfg.BaseURL}.AccountURL()
}

// listings returns the action types whose listings together make up an account's resources. "" is the one that serves them all.
func (g *Gate) listings(p *policy.Policy) []string {
	if g.Lists("") {
		return []string{""}
	}
	return values.Filter(view.Supported(p), g.Lists)
}

// Overview shows an agent one of the account's lists: at once to a connected assistant, and to any other once the account
// holder has allowed it in the agent's case. It opens that case if need be, and waits a while for them if asked to.
func (g *Gate) Overview(ctx context.Context, caller Caller, caseID string, list Overview, wait time.Duration) (v view.Overview, err error) {
	if access, ok := AccessOf(ctx); ok {
		err = g.read(ctx, Caller{}, agentOnly, func(s *step) error {
			if err := g.needReach(access, standing.Reach{Read: true}); err != nil {
				return err
			}
			v, err = s.overview(access.Account, list)
			return err
		})
		return v, err
	}
	if !g.setup.SignIn {
		return v, ErrNotConnected
	}
	if caller, caseID, err = g.askToShare(ctx, caller, caseID); err != nil {
		return v, err
	}
	g.watch(ctx, caseID, wait, func() bool {
		v, err = readCase(ctx, g, caller, caseID, agentOnly, func(s *step) (view.Overview, error) {
			if !s.Shares() {
				return s.reader().OverviewAsked(), nil
			}
			return s.overview(s.Case.Account(), list)
		})
		return err != nil || wait <= 0 || v.ApprovalURL == ""
	})
	v.Token = caller.token
	return v, err
}

// askToShare returns the case in which the account holder is asked, and its agent. That is a new one if the agent's own has
// ended or is still unlinked after a request: a mistyped reference there would keep its owner from answering.
func (g *Gate) askToShare(ctx context.Context, caller Caller, caseID string) (Caller, string, error) {
	ask := func(s *step) error {
		s.AskToShare()
		return nil
	}
	if caseID != "" {
		c, err := readCase(ctx, g, caller, caseID, agentOnly, func(s *step) (*casefile.Case, error) { return s.Case, nil })
		switch {
		case err != nil:
			return caller, caseID, err
		case c.Closure == nil && c.Sharing != nil:
			return caller, caseID, nil
		case c.Closure == nil && (c.Link != nil || len(c.Requests) == 0):
			return caller, caseID, g.do(ctx, caller, inCase(caseID), agentOnly, ask)
		}
	}
	s, err := g.run(ctx, Caller{}, "", agentOnly, (*step).open, ask)
	if err != nil {
		return caller, caseID, err
	}
	return Bearer(s.token), s.Case.ID, nil
}

// overviewCases is how many of an account's cases are searched for requests. Most of an assistant's cases hold only a read.
const overviewCases = 300

func (s *step) overview(account string, list Overview) (view.Overview, error) {
	if s.Records.Account(account).Suspended() {
		return s.reader().OverviewUnderReview(), nil
	}
	if list == OfResources {
		listed, err := s.resourcesOf(account)
		return view.ResourcesOverview(listed), err
	}
	rows, err := s.gate.store.CasesOf(s.tx.Ctx, account, overviewCases)
	access, _ := AccessOf(s.tx.Ctx)
	return s.reader().RequestsOverview(access, func(yield func(*casefile.Case) bool) {
		for _, row := range rows {
			// A damaged case must not hide the others. One that only names the account's order is some unknown agent's.
			if c, err := casefile.Decode(row.ID, row.Body); err == nil && c.Account() == account && !yield(c) {
				return
			}
		}
	}), err
}

func (s *step) resourcesOf(account string) (all []connect.Resource, _ error) {
	for _, actionType := range s.gate.listings(s.Policy) {
		listing := s.listing(account, actionType)
		if listing.NoAnswer {
			return nil, casefile.ErrNoAnswer
		}
		for _, found := range listing.Resources {
			if !slices.ContainsFunc(all, func(r connect.Resource) bool { return r.Ref == found.Ref }) {
				all = append(all, found)
			}
		}
	}
	return all, nil
}

// SharePage shows a signed-in person what an agent has asked to see. It has nothing else of the case, which may not be theirs.
func (g *Gate) SharePage(ctx context.Context, caller Caller, caseID string) (view.Share, error) {
	return readCase(ctx, g, caller, caseID, personOnly, func(s *step) (view.Share, error) {
		if c := s.Case; c.Sharing == nil || c.TokenDigest == "" || c.Closure != nil {
			return view.Share{}, casefile.ErrNoCase
		}
		v := s.reader().Share(g.Offers(OfResources))
		s.sayMeans(&v.Person)
		return v, nil
	})
}

// Share lets the case's agent see the lists of the signed-in person's account, and read from it.
func (g *Gate) Share(ctx context.Context, caller Caller, caseID string) error {
	_, err := g.run(ctx, caller, caseID, personOnly.permittingLookUp(), func(s *step) error {
		if err := s.load(caseID); err != nil {
			return err
		}
		if s.Case.Closure != nil {
			return casefile.ErrClosed
		}
		err := s.Share(s.way(approver.Procedure{}, "share"))
		s.access.permitsLookUp = false // so that an agent's browser is barred, as it is from approving
		return err
	})
	return err
}

// StopSharing ends what Share gave.
func (g *Gate) StopSharing(ctx context.Context, caller Caller, caseID string) error {
	return g.do(ctx, caller, inCase(caseID), personOnly.toStop(), func(s *step) error {
		s.StopSharing()
		return nil
	})
}
