package casefile

import (
	"slices"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Window is one URL of a conversation's card, and the one browser that it serves.
type Window struct {
	Digest  string `json:"link_digest"`      // of the secret in the URL
	Browser string `json:"browser,omitzero"` // digest of that browser's secret; empty until one has claimed the window
}

// maxEarlierWindows bounds the browsers that follow one conversation. The oldest gives way.
const maxEarlierWindows = 7

// retireClaimedWindow makes room for another browser, in which the company has found the same customer.
// The first browser keeps its card.
func (c *Conversation) retireClaimedWindow() {
	if c.Browser != "" {
		c.Earlier = append(c.Earlier[max(len(c.Earlier)+1-maxEarlierWindows, 0):], c.Window)
		c.Window, c.Retired = Window{}, c.Retired+1
	}
}

// WindowAt returns the window whose URL has this secret. It is nil if there is none, or its card can no longer be read:
// a card outlasts its conversation for as long as staff may answer, or the closed case can still tell its agent anything.
func (s *Reader) WindowAt(secret string) *Window {
	c := s.Case
	talk := c.Conversation
	if talk == nil || c.Restore != s.Records.Control().Restore ||
		c.Closure != nil && c.QueuedAt.IsZero() && s.Now.After(c.Closure.At.Add(StubLifetime)) {
		return nil
	}
	if ident.Matches(secret, talk.Digest) && (talk.Browser != "" || !s.Expired()) {
		return &talk.Window
	}
	if i := slices.IndexFunc(talk.Earlier, func(w Window) bool { return ident.Matches(secret, w.Digest) }); i >= 0 {
		return &talk.Earlier[i]
	}
	return nil
}

// ClaimWindow makes a browser the only one that a window serves, unless another is already.
func (s *Step) ClaimWindow(w *Window, browser string) {
	if w.Browser == "" {
		w.Browser = ident.Digest([]byte(browser))
		s.log(event.Linked, entry{text: "Opened the conversation's card in a browser."})
	}
}

// HasCard reports whether the case is a conversation whose card a browser has shown. On the telephone none does.
func (c *Case) HasCard() bool {
	return c.Conversation != nil && (c.Conversation.Browser != "" || len(c.Conversation.Earlier) > 0)
}

// NoteAgentBrowser records that a browser which signs as an agent has the card's URL. Leaving the signature off later
// does not undo that.
func (s *Step) NoteAgentBrowser() {
	if !s.Case.Conversation.KnownAI {
		s.log(event.Linked, entry{text: "Opened the conversation's card in a browser that an AI agent runs, so nothing can be confirmed there."})
		s.noteAI()
	}
}

// NoteTold records that a chat window has been told of a request's outcome.
func (s *Step) NoteTold(requestID, outcome string) {
	values.Set(&s.Case.Conversation.Told, requestID, outcome)
}

// WasHeld reports whether a request has ever waited, and so was not decided in the very call that made it.
func (r *Request) WasHeld() bool {
	return r.Acceptance != nil || slices.Contains(r.Counted, event.TallyDecisions+string(sh.Hold))
}

// TermsDigest stands for all that a conversation's customer is given to confirm, and is the same for as long as that is.
// It is no secret, and gives no authority.
func (r *Request) TermsDigest() string {
	if r.Offer == nil {
		return ""
	}
	return ident.Fingerprint(r.ID, r.Offer.Digest(), r.Offer.Definition, r.Verdict.EarlierKeys(), r.Verdict.Unclear, r.Verdict.Reported)
}
