package view

import (
	"iter"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/sh"
)

// Overview answers an agent that asks for one of the account's lists.
type Overview struct {
	Requests    []PastRequest `json:"requests,omitzero" jsonschema:"Newest first, from every channel. Reads are left out."`
	Orders      []Resource    `json:"orders,omitzero"`
	Token       string        `json:"token,omitzero" jsonschema:"The secret for later calls in this case. It approves nothing."`
	ApprovalURL string        `json:"approval_url,omitzero" jsonschema:"Present until the account holder has allowed this."`
	NextStep    string        `json:"next_step"`
	TellPerson  string        `json:"tell_person,omitzero"`
}

// PastRequest is a request in the account's list, with no more than its own agent is shown.
type PastRequest struct {
	Action      string          `json:"action"`
	ResourceRef string          `json:"resource_ref,omitzero"`
	Amount      string          `json:"amount,omitzero"`
	AskedAt     time.Time       `json:"asked_at"`
	Decision    sh.Decision     `json:"decision"`
	Status      casefile.Status `json:"status"`
	ReceiptRef  string          `json:"receipt_ref,omitzero"`
	Reasons     []BriefReason   `json:"reasons,omitzero"`
	TellPerson  string          `json:"tell_person,omitzero"`
	Reference   string          `json:"reference" jsonschema:"For the person to quote to staff."`
	RequestID   string          `json:"request_id"`
	Token       string          `json:"token,omitzero" jsonschema:"Present if you made the request, for check_case and the other tools."`
}

// Resource is one of the account's orders or bookings.
type Resource struct {
	Ref      string `json:"resource_ref"`
	Label    string `json:"label"`
	Date     string `json:"date,omitzero"`
	Amount   string `json:"amount,omitzero"`
	Refunded string `json:"refunded,omitzero"`
}

const maxPastRequests = 20

// AccountURL is the address of the page on which account holders see their own requests.
func (s Reader) AccountURL() string { return s.BaseURL + "/account" }

// RequestsOverview lists the latest requests in an account's cases, which come newest first. access is zero unless the agent is connected.
func (s Reader) RequestsOverview(access standing.Access, cases iter.Seq[*casefile.Case]) Overview {
	v := Overview{Requests: []PastRequest{}, NextStep: "Pass on the tell_person of the request that they mean. " +
		"Older requests, and details that are no longer kept, are not listed: the account holder can look at " + s.AccountURL()}
	own := *s.Reader
	s.Reader = &own
	for c := range cases {
		s.Case = c
		for _, r := range c.Requests {
			if s.IsService(r) && r.Ended != casefile.Replaced {
				v.Requests = append(v.Requests, s.pastRequest(r, c.HeldBy(access)))
			}
		}
		if len(v.Requests) >= maxPastRequests {
			break
		}
	}
	slices.SortStableFunc(v.Requests, func(a, b PastRequest) int { return b.AskedAt.Compare(a.AskedAt) })
	v.Requests = v.Requests[:min(len(v.Requests), maxPastRequests)]
	return v
}

func (s Reader) pastRequest(r *casefile.Request, own bool) PastRequest {
	b := s.BriefOf(r, "", false)
	v := PastRequest{Action: s.Action(r).Title, Amount: b.Amount, AskedAt: r.At.In(s.Policy.TimeZone), Decision: b.Decision, Status: b.Status,
		ReceiptRef: b.ReceiptRef, Reasons: b.Reasons, TellPerson: b.TellPerson, Reference: ident.Reference(s.Case.ID), RequestID: r.ID}
	// Until the back office has matched it, a reference is only some agent's words, and they are not for another model to read.
	if (own || r.Offer != nil && !s.Creates(r)) && r.Asked.ResourceRef != sh.NoResource {
		v.ResourceRef = r.Asked.ResourceRef
	}
	if own {
		v.Token = s.Case.ID
	} else if r.Waiting() { // its own agent's words may speak of a window or a call that this chat does not have
		v.TellPerson = s.Language.Say("This has not been carried out yet. You can see how it stands at {url}", "url", b.Whole.ApprovalURL)
	}
	return v
}

// ResourcesOverview lists an account's resources.
func ResourcesOverview(listed []connect.Resource) Overview {
	v := Overview{Orders: []Resource{}, NextStep: "Give the resource_ref of the one that they mean to an action's tool, exactly as it is here."}
	for _, found := range listed {
		r := Resource{Ref: found.Ref, Label: found.Label}
		if !found.Date.IsZero() {
			r.Date = found.Date.Format(time.DateOnly)
		}
		if amount := found.Amount; amount.Currency != "" {
			r.Amount = amount.String()
			if amount.AmountMinor = found.RefundedMinor; amount.AmountMinor > 0 {
				r.Refunded = amount.String()
			}
		}
		v.Orders = append(v.Orders, r)
	}
	return v
}

// OverviewAsked answers an agent while the account holder has not allowed it.
func (s Reader) OverviewAsked() Overview {
	url := s.BaseURL + "/share/" + s.Case.ID
	return Overview{ApprovalURL: url,
		NextStep: "Give the approval link to the account holder. Then call this tool again with this token and wait_seconds. " +
			"The one approval covers my_requests, my_orders and reading from the account.",
		TellPerson: s.Language.Say("You can see your requests yourself at {account} or, to let me see them and your orders, open this link and sign in: {url}",
			"account", s.AccountURL(), "url", url)}
}

// OverviewUnderReview answers while a private concern suspends standing access. It must look like any staff review.
func (s Reader) OverviewUnderReview() Overview {
	return Overview{NextStep: "This needs a review by the company's staff. Check back later, or ask for a person.",
		TellPerson: s.Language.Say("I cannot see that at the moment. You can see your requests yourself at {url}", "url", s.AccountURL())}
}

// Share is the page on which an account holder lets an agent see their lists.
type Share struct {
	Person           // only the case's ID, and what they can commit with
	Lists   bool     // the company can list their orders
	Reads   []string // the titles of the reads that it covers too
	Allowed bool
	Until   time.Time // when it ends, or would if it were allowed now
}

// Share returns that page.
func (s Reader) Share(lists bool) Share {
	v := Share{Person: Person{CaseID: s.Case.ID, Language: s.Language, Operator: s.Case.Operator, Disowned: s.HasDisownedAgent(s.Actor.ID), Linked: s.Case.Link != nil},
		Lists: lists, Allowed: s.Shares(), Until: s.Now.Add(s.Policy.ApprovalPeriod)}
	if v.Allowed {
		v.Until = s.Case.Sharing.Until
	}
	for _, actionType := range Supported(s.Policy) {
		if action := s.Policy.Actions[actionType]; action.Category == sh.ProtectedInformation {
			v.Reads = append(v.Reads, action.Title)
		}
	}
	return v
}
