package client

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/sh"
)

// review turns the company's account of a request into ours. The caller holds the client's lock.
func (k *Case) review(v requestView, asked *Ask) (Request, error) {
	h, err := k.memory.historyOf(v, asked)
	if err != nil {
		return Request{}, err
	}
	r := Request{ID: v.RequestID, Check: Check{Verdict: Acceptable}, Record: v.Record, Report: v.Report}
	if len(v.Proposal) > 0 {
		if p, err := sh.ParseProposal(v.Proposal); err == nil {
			r.Proposal = &p
		} else {
			r.object(Refused, unreadable)
		}
	}
	k.checkStory(&r, h)
	approvalURL := ownPage(k.memory.Origin, v.ApprovalURL)
	if approvalURL == "" && v.ApprovalURL != "" {
		r.object(Refused, elsewhere)
	}
	o := k.offer(r, h)
	if r.Proposal == nil && o.published.Category == sh.PublicInformation && !sh.IsCore(h.Asked.ActionType) &&
		r.Report.Execution.Status == NotStarted {
		return r, nil // there is no proposal and no approval URL is passed on, so a false claim to be public information gains nothing
	}
	o.check(&r.Check)
	if k.memory.Concerned && !o.started {
		r.object(AskPerson, concerned)
	}
	if (r.Verdict == Acceptable || r.Verdict == AskPerson) && !o.started && !r.Final() {
		r.ApprovalURL = approvalURL
	}
	h.count(r, o.now)
	return r, nil
}

// checkStory compares what the company says now with what was asked, and with what it said before.
func (k *Case) checkStory(r *Request, h *history) {
	asked, p := h.Asked, r.Proposal
	if r.Report.ActionType != asked.ActionType || r.Report.ResourceRef != asked.ResourceRef ||
		p != nil && (p.ActionType != asked.ActionType || p.ResourceRef != asked.ResourceRef) ||
		!slices.Contains(k.memory.Resources, asked.ResourceRef) {
		r.object(Refused, notAsked)
	}
	if p == nil {
		return
	}
	if !h.unaltered(*p) {
		r.object(Refused, altered)
	}
	if h.Accepted != "" && h.Accepted != p.ID && (r.Report.Accepted || r.Report.Execution.Status != NotStarted) {
		r.object(AskPerson, swapped)
	}
	r.Changed = changes(asked, *p)
}

func (k *Case) offer(r Request, h *history) offer {
	cfg := k.client.cfg
	o := offer{
		own: cfg.Declaration, proposal: r.Proposal, record: r.Record, asked: h.Asked, now: cfg.Now(),
		started: r.Report.Execution.Status != NotStarted, spent: k.client.spent(h), effects: cfg.Effects,
	}
	for _, a := range k.memory.Company.Actions {
		if a.Type == h.Asked.ActionType {
			o.published = a
		}
	}
	return o
}

// changes names the terms that differ from those asked for. The company's own list of them could be short.
func changes(asked Ask, p sh.Proposal) (names []string) {
	for name, value := range asked.Terms {
		if p.Terms[name] != value {
			names = append(names, name)
		}
	}
	if f := asked.Financial; f != nil && !sameMoney(f, p.Financial) {
		names = append(names, "financial")
	}
	slices.Sort(names)
	return names
}

func sameMoney(a, b *sh.Financial) bool {
	return b != nil && a.AmountMinor == b.AmountMinor && a.Currency == b.Currency &&
		(a.Recurrence == b.Recurrence || a.Recurrence != nil && b.Recurrence != nil && *a.Recurrence == *b.Recurrence)
}

const askForStaff = "Do not go on. Tell the person, and ask for a member of staff."

// The objections that only the account holder's side can make.
var (
	unreadable = reason("PROPOSAL_UNREADABLE", "The proposal is not a valid one.", askForStaff)
	notAsked   = reason("NOT_WHAT_WAS_ASKED", "This is about another action or resource than the one that was asked about.", askForStaff)
	altered    = reason("PROPOSAL_ALTERED", "The terms have changed under the same proposal ID.", askForStaff)
	elsewhere  = reason("LINK_NOT_TRUSTED", "The approval link is not a plain page at the address that was chosen for this company.",
		"Check the company's address, or ask for a member of staff.")
	swapped = reason("PROPOSAL_SWAPPED", "The company is acting on another proposal than the one that the agent accepted.",
		"Ask the person whether they approved these terms themselves.")
	concerned = reason(assess.CodeSafeguardingRoute, "A concern has been raised in this case.",
		"Leave the decision to the person, once staff have dealt with the concern.")
	noOffer = reason("NO_OFFER_YET", "The company has not shown its terms, so they have not been checked.",
		"The person should read them on the approval page before approving.")
	unseen = reason("TERMS_NOT_SHOWN", "The company has acted without showing its terms.",
		"Ask the person whether they approved it themselves.")
)

func reason(code, explanation, next string) sh.Reason {
	return sh.Reason{Code: code, Explanation: explanation, NextStep: next}
}
