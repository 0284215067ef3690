// Package chat serves the card that a company frames in its own chat window, on which a customer confirms what the
// company's agent has asked for, and the custom element that frames it.
package chat

import (
	"cmp"
	"crypto/rand"
	"embed"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

// Prefix is the path under which New answers.
const Prefix = "/chat/"

// followWait is how long one request of the card's script waits for a change: less than proxies usually allow.
const followWait = 25 * time.Second

//go:embed card.html card.css card.js handfast-card.js
var files embed.FS

var cardPage = page.MustParse(files, nil, "card.html")

type site struct {
	gate    *gate.Gate
	kit     *page.Kit
	framing *framing
}

// New returns the handler for everything under Prefix. log may be nil.
func New(g *gate.Gate, log *slog.Logger) http.Handler {
	kit := page.New(g, log)
	s, pages := site{g, kit, newFraming(kit.Log())}, http.NewServeMux()
	pages.HandleFunc("GET "+Prefix+"card.js", serveFile)
	pages.HandleFunc("GET "+Prefix+"card.css", func(w http.ResponseWriter, r *http.Request) {
		s.framing.checkSandbox(r)
		serveFile(w, r)
	})
	pages.HandleFunc("GET "+Prefix+"{window}", s.open)
	pages.HandleFunc("GET "+Prefix+"{window}/browser", newBrowser)
	pages.HandleFunc("POST "+Prefix+"{window}", s.answer)
	pages.HandleFunc("POST "+Prefix+"{window}/news", s.news)

	// These two are for other sites, which the pages' protection would turn away.
	routes := http.NewServeMux()
	routes.Handle(Prefix, s.kit.Protect(pages))
	routes.HandleFunc("GET "+Prefix+"handfast-card.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*") // a module is fetched under CORS
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		w.Header().Set("Cache-Control", "public, max-age=300")
		serveFile(w, r)
	})
	routes.HandleFunc("POST "+Prefix+"{window}/blocked", s.blocked)
	return routes
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, files, strings.TrimPrefix(r.URL.Path, Prefix))
}

// visit is one request to a conversation's confirm_url.
type visit struct {
	w       http.ResponseWriter
	r       *http.Request
	browser string // its secret
}

func (v visit) caller() gate.Caller { return gate.InChat(v.r.PathValue("window"), v.browser) }

// open shows the card to the browser whose cookie it knows. Anybody else gets a cover with nothing of the conversation on it,
// so a preview of the URL neither reads it nor uses it up. The cover's script, or its button, then asks for the card.
func (s site) open(w http.ResponseWriter, r *http.Request) {
	v := visit{w, r, keptBrowser(r)}
	window, err := s.gate.ChatWindow(r.Context(), r.PathValue("window"))
	if err != nil {
		s.show(v, card{}, err)
		return
	}
	s.framing.checkParent(r, window.Origins)
	if v.browser != "" && window.Claimed {
		if current, err := s.gate.ChatCard(r.Context(), v.caller(), "", 0); err == nil {
			s.show(v, s.cardOf(v, current), nil)
			return
		}
	}
	s.show(v, card{Card: view.Card{Origins: window.Origins, Language: window.Language}, Browser: rand.Text(), Cover: &window}, nil)
}

// answer takes a press of one of the card's buttons, or its script's wait for the next change.
func (s site) answer(w http.ResponseWriter, r *http.Request) {
	form, err := page.ReadForm(w, r)
	v := visit{w, r, form.Get("browser")}
	switch {
	case err != nil:
	case form.Get("do") == "open":
		if v, err = s.claim(v); err != nil {
			s.show(v, card{}, err)
			return
		}
	default:
		err = s.press(v, form)
	}
	current, cardErr := s.gate.ChatCard(r.Context(), v.caller(), form.Get("after"), followWait)
	if cardErr != nil {
		s.show(v, card{}, cardErr)
		return
	}
	s.show(v, s.cardOf(v, current), err)
}

func (s site) press(v visit, form url.Values) (err error) {
	ctx, at := v.r.Context(), gate.RequestRef{CaseID: v.caller().ChatCase(), RequestID: form.Get("request")}
	switch do := form.Get("do"); {
	case do == "confirm":
		err = s.gate.Approve(ctx, v.caller(), at, gate.Consent{Shown: form.Get("shown"), Respects: page.Respects(form)})
	case do == "decline":
		err = s.gate.Decline(ctx, v.caller(), at)
	case do == "help" && form.Get("concern") != "":
		_, err = s.gate.RaiseConcern(ctx, v.caller(), at.CaseID, casefile.Concern{Kind: form.Get("concern")})
	case do == "help":
		_, err = s.gate.Handover(ctx, v.caller(), at.CaseID, "")
	case do != "look":
		err = refuse.Invalid.Tell("Nothing was changed. Choose one of the buttons.")
	}
	return err
}

// outcome is what the card's script passes on to the chat window.
type outcome struct {
	RequestID string         `json:"request_id"`
	Status    view.CardState `json:"status"`
}

// news answers with the outcomes that no chat window has been told of.
func (s site) news(w http.ResponseWriter, r *http.Request) {
	form, err := page.ReadForm(w, r)
	v := visit{w, r, form.Get("browser")}
	var requests []view.CardRequest
	if err == nil {
		requests, err = s.gate.TakeNews(r.Context(), v.caller())
	}
	if err != nil {
		s.show(v, card{}, err)
		return
	}
	var all []outcome
	for _, request := range requests {
		all = append(all, outcome{request.ID, request.State})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, all) // the browser has gone, and its card still shows the outcomes
}

func (s site) cardOf(v visit, current view.Card) card {
	return card{Card: current, Browser: v.browser, Concerns: view.Concerns(s.gate.Policy())}
}

const title say.Message = "Your confirmation"

func (s site) show(v visit, c card, err error) {
	frame := s.kit.Frame(v.r)
	frame.Title, frame.Language = string(title), cmp.Or(c.Language, frame.Language)
	if err != nil {
		frame = s.kit.Explain(v.r, frame, err)
	}
	if c.CaseID == "" && c.Cover == nil {
		c.Origins = s.gate.ChatOrigins("") // so that the window can show why there is no card
	}
	frame.Data = c
	h := v.w.Header()
	h.Del("X-Frame-Options")
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; "+
		"form-action 'self'; base-uri 'none'; report-uri "+Prefix+url.QueryEscape(v.r.PathValue("window"))+"/blocked; "+
		"frame-ancestors "+cmp.Or(strings.Join(c.Origins, " "), "'none'"))
	s.kit.Render(v.w, v.r, cardPage, frame)
}

// card is what the template is given. It has no CaseID until the browser has given its secret, or if that is refused.
type card struct {
	view.Card
	Browser  string
	Concerns []view.ConcernInfo
	Cover    *view.Window // set in place of the card, for a visitor who may be a browser or only a preview of the URL
}

// Ended reports whether the customer can no longer carry on with the assistant.
func (c card) Ended() bool { return c.Closed || c.Expired }
