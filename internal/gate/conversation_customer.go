package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
)

// customer is how a conversation's customer reaches the gate: in a window of its card, or through the company's server.
// Either way they can Approve what the policy lets be confirmed in chat, Decline, and ask for help.
type customer struct {
	caseID          string
	window, browser string // the secrets of the card's URL and of the browser; empty through the company's server
	way             approver.Chat
}

// InChat is the customer at the card. window is the last part of the conversation's confirm_url, and browser a secret
// that only their browser holds.
func InChat(window, browser string) Caller {
	return Caller{chat: &customer{caseID: ident.OwnerOf(window), window: window, browser: browser}}
}

// Channel is where the company's own code took a customer's answer.
type Channel struct {
	Name        string `json:"channel,omitzero" jsonschema:"Where the customer answered, such as telephone, whatsapp or app. It is required to confirm."`
	EvidenceRef string `json:"evidence_ref,omitzero" jsonschema:"Your own record of the answer, such as the ID of a call or a message."`
}

// OnChannel is the customer whose answers the company's server passes on. bearer must be the credential that opened
// the conversation.
func (g *Gate) OnChannel(bearer, caseID string, c Channel) (_ Caller, err error) {
	if g.RoleOf(bearer) != RoleCompanyApp {
		return Caller{}, errNotApp
	}
	way := approver.Chat{Channel: "api", EvidenceRef: c.EvidenceRef}
	if c.Name != "" {
		way.Channel, err = asWord("channel", c.Name, "telephone or whatsapp")
	}
	return Caller{token: bearer, chat: &customer{caseID: caseID, way: way}}, cmp.Or(err, refuse.IfGiven(refuse.UnlessName, "evidence_ref", c.EvidenceRef))
}

// ChatCase returns the conversation that a caller is the customer in.
func (c Caller) ChatCase() string { return values.OrZero(c.chat).caseID }

// These refuse a window. They are for the customer to read.
var (
	ErrNoChat       = refuse.NotFound.Tell("This link is no longer valid. Open the chat again.")
	errOtherBrowser = refuse.NotFound.Tell("This link is open in another browser. Carry on there, or open the chat again.")
)

// windowAccess is what a step asks of the browser at a window.
type windowAccess int

const (
	ownBrowser   windowAccess = iota // it has claimed the window
	firstBrowser                     // it has, or none has
	anyBrowser                       // nothing: the step shows nothing of the conversation
)

func (a access) by(w windowAccess) access {
	a.window = w
	return a
}

func (s *step) joinAsCustomer() error {
	from, c := s.caller.chat, s.Case
	if from.way.Channel == "" {
		if err := s.checkWindow(); err != nil {
			return err
		}
	} else if !s.isAppOf(c) {
		return casefile.ErrNoCase
	}
	s.Actor = event.Actor{Party: event.Person, Channel: cmp.Or(from.way.Channel, event.Card)}
	if !c.Unidentified() {
		s.Actor.ID = c.Account()
	} else if s.access.onRequest {
		return refuse.Conflict.Because("The customer has not been identified, so there is nothing for them to answer yet.")
	}
	return nil
}

func (s *step) checkWindow() error {
	from, a := s.caller.chat, s.access
	switch w := s.WindowAt(from.window); {
	case w == nil:
		return ErrNoChat
	case a.window == anyBrowser:
	case from.browser == "", w.Browser == "" && a.window != firstBrowser:
		return ErrNoChat
	case w.Browser != "" && !ident.Matches(from.browser, w.Browser):
		return errOtherBrowser
	case s.Expired() && a.stop && !a.onRequest:
		// Whoever sits there now can withdraw what has not been sent, but not put a hold on the account.
		return refuse.Conflict.Tell("This conversation has ended, so nothing was passed on. {route}", "route", say.Own(s.Policy.HumanRoute))
	}
	return nil
}

// checkDigest holds the answer of a conversation's customer to the terms that they were given.
func (s *step) checkDigest(digest string) error {
	switch r := s.request; {
	case digest != "" && digest == r.TermsDigest():
		return nil
	case r.Live():
		return casefile.ErrChanged
	default:
		return r.Finished()
	}
}

// ChatWindow tells anybody who has a card's URL what is needed to frame it, and claims nothing.
func (g *Gate) ChatWindow(ctx context.Context, window string) (view.Window, error) {
	caller := InChat(window, "")
	if err := g.noteAgentBrowser(ctx, caller); err != nil {
		return view.Window{}, err
	}
	return readCase(ctx, g, caller, caller.ChatCase(), personOnly.by(anyBrowser), func(s *step) (view.Window, error) {
		return view.Window{Origins: g.ChatOrigins(s.Case.Conversation.App), Claimed: s.WindowAt(window).Browser != "", Language: s.language()}, nil
	})
}

// noteAgentBrowser makes even a look at the card count, if it is signed by an agent: the next request need not be.
func (g *Gate) noteAgentBrowser(ctx context.Context, caller Caller) error {
	if !IsFromAgent(ctx) || values.OrZero(caller.chat).window == "" {
		return nil
	}
	return g.do(ctx, caller, inCase(caller.ChatCase()), personOnly.orClosed().by(anyBrowser), func(s *step) error {
		s.NoteAgentBrowser()
		return nil
	})
}

// OpenChat makes the caller's browser the one that their window serves, unless another is already.
func (g *Gate) OpenChat(ctx context.Context, caller Caller) error {
	if values.OrZero(caller.chat).window == "" {
		return ErrNoChat
	}
	return g.do(ctx, caller, inCase(caller.ChatCase()), personOnly.orClosed().by(firstBrowser), func(s *step) error {
		s.ClaimWindow(s.WindowAt(caller.chat.window), caller.chat.browser)
		return nil
	})
}

// ChatCard shows the customer where their conversation stands, once that differs from the version that they have or
// the wait is over. It asks the back office nothing.
func (g *Gate) ChatCard(ctx context.Context, caller Caller, has string, wait time.Duration) (card view.Card, err error) {
	if err := g.noteAgentBrowser(ctx, caller); err != nil {
		return card, err
	}
	g.watch(ctx, caller.ChatCase(), wait, func() bool {
		card, err = readCase(ctx, g, caller, caller.ChatCase(), personOnly, func(s *step) (view.Card, error) {
			card := s.reader().Card()
			card.Origins, card.ByAgent = g.ChatOrigins(s.Case.Conversation.App), IsFromAgent(ctx)
			return card, nil
		})
		return err != nil || card.Version != has
	})
	return card, err
}

// TakeNews returns the outcomes that no window of the conversation has been told of. Each is returned once.
func (g *Gate) TakeNews(ctx context.Context, caller Caller) (news []view.CardRequest, err error) {
	a := personOnly.orClosed()
	a.onlyLooks = true
	err = g.do(ctx, caller, inCase(caller.ChatCase()), a, func(s *step) error {
		news = values.Filter(s.reader().Card().Requests, func(r view.CardRequest) bool { return r.News })
		for _, r := range news {
			s.NoteTold(r.ID, string(r.State))
		}
		return nil
	})
	return news, err
}

// ChatOrigins returns the sites that may frame the cards of one company_app credential, or with no name those of all.
func (g *Gate) ChatOrigins(app string) (origins []string) {
	for _, credential := range g.credentials {
		if app == "" || credential.Name == app {
			origins = append(origins, credential.Origins...)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}
