package audit

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

// Assessments returns each decision in a case that is still kept, oldest first, with the latest outcome of what it allowed.
func Assessments(ctx context.Context, s *store.Store, caseID string) ([]sh.Assessment, error) {
	events, err := s.Stream(ctx, caseID, 1<<20)
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, casefile.ErrNoCase
	}
	assessments, latest := []sh.Assessment{}, map[string]sh.Assessment{} // by request
	for _, e := range slices.Backward(events) {
		switch {
		case e.Body == nil:
		case e.Kind == string(event.Assessed):
			n, err := event.Read[casefile.Bundle](e.Body)
			if err != nil {
				return nil, err
			}
			assessments, latest[n.Request] = append(assessments, n.Data.Assessment), n.Data.Assessment
		case e.Kind == string(event.Previewed):
			n, err := event.Read[*sh.Assessment](e.Body)
			if err != nil {
				return nil, err
			}
			if n.Data != nil { // format 1 logged only a sentence
				assessments, latest[n.Request] = append(assessments, *n.Data), *n.Data
			}
		case e.Kind == string(event.Reviewed) && e.Ref == "": // a review that passes has its request as its ref
			n, err := event.Read[struct{}](e.Body)
			if err != nil {
				return nil, err
			}
			if last, ok := latest[n.Request]; ok {
				assessments = append(assessments, refusal(last, e.At))
			}
		case e.Kind == string(event.Execution):
			n, err := event.Read[casefile.LoggedOutcome](e.Body)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(assessments, func(a sh.Assessment) bool { return a.ID == n.Data.Assessment && a.Decision == sh.Allow })
			if i >= 0 {
				assessments[i].Execution = sh.Execution{Status: n.Data.Status.Standard(), ReceiptRef: n.Data.Receipt}
			}
		}
	}
	return assessments, nil
}

// refusal makes an assessment of a refusal by staff, from the request's last assessment. The log has none of its own for it.
func refusal(a sh.Assessment, at time.Time) sh.Assessment {
	a.ID, a.AssessedAt, a.Profile, a.ExpiresAt, a.ReplayControlRef = a.ID+"-refused", at.UTC(), sh.Participation, nil, ""
	a.Decision, a.Reasons = sh.Deny, []sh.Reason{casefile.Refused.Reason()}
	return a
}

// StoredDecision is a past decision with its inputs. Input.Policy is left for the caller to choose.
type StoredDecision struct {
	Assessment   sh.Assessment
	PolicySHA256 string
	Input        assess.Input

	request  string
	position int64
}

// StoredDecisions yields every decision whose inputs are still kept, oldest first.
func StoredDecisions(ctx context.Context, s *store.Store) iter.Seq2[StoredDecision, error] {
	return func(yield func(StoredDecision, error) bool) {
		for e, err := range entries(ctx, s, 0, math.MaxInt64) {
			if err != nil {
				yield(StoredDecision{}, err)
				return
			}
			if e.Kind != string(event.Assessed) || e.Body == nil {
				continue
			}
			// A declaration that is not found was erased since the event was read.
			if d, err := readDecision(ctx, s, e); !errors.Is(err, store.ErrNotFound) && !yield(d, err) {
				return
			}
		}
	}
}

func readDecision(ctx context.Context, s *store.Store, e store.Event) (StoredDecision, error) {
	n, err := event.Read[casefile.Bundle](e.Body)
	if err != nil {
		return StoredDecision{}, err
	}
	b := n.Data
	consumer, err := Declaration(ctx, s, e.Stream, b.Consumer)
	return StoredDecision{Assessment: b.Assessment, PolicySHA256: b.Policy, request: n.Request, position: e.Position,
		Input: assess.Input{Consumer: consumer, Proposal: b.Assessment.Action.Proposal, Record: b.Record, Context: b.Context}}, err
}
