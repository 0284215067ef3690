package casefile

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Request is one thing that was asked for, and all that has become of it.
type Request struct {
	ID    string         `json:"id"`
	Key   string         `json:"key,omitzero"` // the caller's idempotency key
	At    time.Time      `json:"at"`
	Trace string         `json:"trace,omitzero"` // the traceparent of the call that made it
	Asked assess.Request `json:"asked"`
	// CompanyRef is the back office's own reference for the resource, if the request spelt it another way.
	CompanyRef string       `json:"canonical,omitzero"`
	Picked     bool         `json:"picked,omitzero"`   // it named no resource, and the account holder chose this one
	Mistaken   bool         `json:"mistaken,omitzero"` // staff have corrected it, to name another resource
	OrElse     string       `json:"or_else,omitzero"`  // the action type to ask for if this is refused
	Visits     []*Visit     `json:"visits,omitzero"`
	Usage      assess.Usage `json:"usage,omitzero"`

	Supplied assess.Request `json:"supplied,omitzero"` // by staff or the company's agent
	Zone     string         `json:"zone,omitzero"`     // the time zone that staff gave its times in, which are stored with only an offset
	Authors  []string       `json:"authors,omitzero"`  // staff who shaped the offer, and so may not review it

	Call       *Call           `json:"call,omitzero"` // if it came through the proxy
	Offer      *Offer          `json:"offer,omitzero"`
	Acceptance *Acceptance     `json:"acceptance,omitzero"`
	Approval   *Approval       `json:"approval,omitzero"`
	Reviews    []assess.Review `json:"reviews,omitzero"`
	Reviewed   []string        `json:"reviewed,omitzero"` // the verdict's Grounds when the reviews were given
	Verdict    Verdict         `json:"verdict"`
	Execution  *Execution      `json:"execution,omitzero"`

	Answer    string     `json:"answer,omitzero"` // public information
	Published *Published `json:"published,omitzero"`
	Ended     Ending     `json:"ended,omitzero"`
	Disowned  bool       `json:"disowned,omitzero"` // it ended because its agent was shut out
	Refusal   *Refusal   `json:"refusal,omitzero"`
	Reply     Reply      `json:"reply,omitzero"`
	// FollowedBy is the request that took its place, or that asked for the same again after it came to nothing.
	FollowedBy string `json:"followed_by,omitzero"`
	// Promised is set once the customer has agreed to it, or to one that it follows. Staff are told if it then stops.
	Promised     bool      `json:"promised,omitzero"`
	EndedInDoubt bool      `json:"ended_in_doubt,omitzero"` // it was InDoubt when it ended
	Rechecked    bool      `json:"rechecked,omitzero"`      // staff have attested its facts again since they first ruled it out
	Attention    Need      `json:"attention,omitzero"`      // stays in the queue until staff say that it is handled
	Referred     bool      `json:"referred,omitzero"`       // its denial has been queued for staff, which happens only once
	Counted      []string  `json:"counted,omitzero"`        // the tallies that have it already
	Sends        int       `json:"sends,omitzero"`
	Retries      int       `json:"retries,omitzero"`
	RetryAt      time.Time `json:"retry_at,omitzero"`
	NotBefore    time.Time `json:"not_before,omitzero"` // the executor could not be reached

	stale    bool // this step has changed something that its verdict rests on
	repeated bool // it was asked for again in this step, when it was already over
	renewed  bool // it was asked for in this step, so an expired proposal is made afresh
}

// Reply is what a person who declined a request has for its agent.
type Reply struct {
	Why         string `json:"why,omitzero" jsonschema:"The account holder's own words."`
	AlreadyDone bool   `json:"already_done,omitzero"`
	Instead     string `json:"instead,omitzero" jsonschema:"The action type that they chose in its place."`
	RequestID   string `json:"request_id,omitzero" jsonschema:"The request that they made for that."`
}

// Live reports whether the request can still be decided.
func (r *Request) Live() bool { return r.Execution == nil && r.Ended == "" && r.Answer == "" }

// Waiting reports whether the request could yet be carried out as it stands.
func (r *Request) Waiting() bool { return r.Live() && !r.Verdict.Denied() }

// Stale reports whether the request must be assessed before the step commits.
func (r *Request) Stale() bool { return r.stale && r.Live() && !r.denialStands() }

// StatedAmount is the amount that a request is known by: its proposal's, or until there is one what was asked for.
func (r *Request) StatedAmount() *sh.Financial {
	if r.Offer == nil {
		return r.Asked.Financial
	}
	return r.Amount()
}

// Resource is the request's resource, in the back office's own spelling where that is known.
func (r *Request) Resource() ident.Ref { return ident.RefOf(cmp.Or(r.CompanyRef, r.Asked.ResourceRef)) }

// Recheck has a request assessed again, on fresh facts.
func (s *Step) Recheck(r *Request) { r.stale = true }

// Renew is Recheck, with a fresh proposal if the last one has expired.
func (s *Step) Renew(r *Request) { r.stale, r.renewed = true, true }

// RecheckAll has every request assessed again.
func (s *Step) RecheckAll() {
	for _, r := range s.Case.Requests {
		s.Recheck(r)
	}
}

// Action returns the policy's definition of what a request asks for, or nil if it has none.
func (s *Reader) Action(r *Request) *policy.Action { return s.Policy.Actions[r.Asked.ActionType] }

// category is empty if the policy has no such action.
func (s *Reader) category(r *Request) sh.Category {
	if action := s.Action(r); action != nil {
		return action.Category
	}
	return ""
}

func (s *Reader) isRead(r *Request) bool { return s.category(r) == sh.ProtectedInformation }

// IsService reports whether a request is for a service action, which changes something.
func (s *Reader) IsService(r *Request) bool { return s.category(r) == sh.ServiceAction }

const maxRequests = 64

// Ask adds a request, unless the case has the same one already. Either way it is assessed.
// Of usage, only what the caller reports is read.
func (s *Step) Ask(asked assess.Request, key string, usage assess.Usage) (*Request, error) {
	r, err := s.sameAs(asked, key)
	if r == nil && err == nil {
		r, err = s.addRequest(asked, key, usage)
	}
	if err != nil {
		return nil, err
	}
	r.repeated = r.Over()
	s.Renew(r)
	return r, nil
}

// sameAs finds the request that asking again means, if there is one.
func (s *Step) sameAs(asked assess.Request, key string) (*Request, error) {
	for _, r := range slices.Backward(s.Case.Requests) {
		first, sameKey := r.Asked, r.Key == key
		if asked.ResourceRef == sh.NoResource && r.chosen() {
			if key == "" {
				continue // the first was for the order that they chose, and nothing says that this one is
			}
			first.ResourceRef = sh.NoResource
		}
		switch {
		case (sameKey || key == "") && reflect.DeepEqual(first, asked):
			overtaken := s.overtaken(r)
			if over := overtaken || r.told() || r.Ended == Replaced || r.Ended == Retracted; !s.askAfresh(r, overtaken) && over && key == "" {
				return nil, nil
			}
			return r, nil
		case sameKey && key != "":
			return nil, refuse.Conflict.Because("That idempotency key was used for a different request. Give a new key.")
		}
	}
	return nil, nil
}

func (s *Step) addRequest(asked assess.Request, key string, reported assess.Usage) (*Request, error) {
	if len(s.Case.Requests) >= maxRequests {
		return nil, refuse.TooMany.Because("A case holds at most %d requests. Ask for a person.", maxRequests)
	}
	r := &Request{ID: s.NewID("req"), Key: key, At: s.Now, Trace: s.Trace, Asked: asked, Usage: s.measure(asked)}
	r.Usage.Tokens, r.Usage.Confidence = reported.Tokens, reported.Confidence
	if s.Actor.Party != event.Agent {
		s.supply(r, asked)
	}
	// A key says that a second one is really wanted.
	for _, old := range s.Case.Requests {
		if key == "" && old.replaceableBy(r, s.Creates(r)) {
			s.endForRequester(old, Replaced)
			s.follow(old, r)
		}
	}
	s.followEarlier(r)
	s.Case.Requests = append(s.Case.Requests, r)
	s.log(event.Requested, entry{request: r.ID, text: "Made a request.", data: &r.Asked})
	s.tally(event.TallyRequests, 1)
	return r, nil
}

// replaceableBy reports whether next is the same request on other terms, and nobody has agreed to the old ones.
func (r *Request) replaceableBy(next *Request, creates bool) bool {
	return r.Waiting() && r.Approval == nil && r.Acceptance == nil && r.Asked.ActionType == next.Asked.ActionType &&
		(r.Asked.ResourceRef != sh.NoResource || !creates && !r.chosen()) && r.Resource() == next.Resource()
}

// measure works out what the interaction has used, as a request is made.
func (s *Step) measure(next assess.Request) assess.Usage {
	c := s.Case
	if !slices.ContainsFunc(c.Requests, (*Request).Waiting) && c.QueuedAt.IsZero() {
		c.Minutes += max(s.Now.Sub(c.Mark).Minutes(), 0)
	}
	c.Mark = s.Now
	usage := assess.Usage{Minutes: c.Minutes, LoopBudget: s.Policy.LoopBudget}
	for _, r := range c.Requests {
		superseded := r.Waiting() && r.Approval == nil && ident.RefOf(r.Asked.ResourceRef) == ident.RefOf(next.ResourceRef)
		if superseded || r.Ended != "" || r.Verdict.Denied() || r.Status() == Failed {
			usage.Loops++
		}
	}
	return usage
}

// UsableAction returns a request's action if both parties permit the data that it uses, and otherwise nil.
func (s *Reader) UsableAction(r *Request) *policy.Action {
	action := s.Action(r)
	if action == nil || action.Category == sh.PublicInformation || !assess.MayUseData(s.Policy, s.Consumer(), action.Type) {
		return nil
	}
	return action
}
