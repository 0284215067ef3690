package demo

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/safefile"
	"github.com/handfast/handfast/internal/web/page"
)

const chatPath = "/demo/chat"

var chatPage = parse("chat")

// window is the shop's own site, with its chat window. It has an origin of its own, as a company's would.
// It keeps nothing of a chat: the order is in the page's URL, and is the reference by which the gate finds the conversation.
type window struct {
	listener   net.Listener
	server     http.Server
	credential gate.Credential
}

// listenForWindow keeps its address in a file, so that a page which was open before a restart can be reloaded.
func listenForWindow(file string) (*window, error) {
	port, _ := os.ReadFile(file) // without one, any port will do
	listener, err := net.Listen("tcp", "127.0.0.1:"+string(port))
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	w := &window{listener: listener, credential: gate.Credential{Name: "shop-site", Role: gate.RoleCompanyApp,
		Secret: rand.Text() + rand.Text(), Origins: []string{"http://" + listener.Addr().String()}}}
	return w, safefile.Write(file, []byte(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)))
}

func (w *window) close() error {
	_ = w.listener.Close() // the server closes it too, if it was started
	if err := w.server.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

func (s site) goToWindow(v visit) error {
	http.Redirect(v.w, v.r, s.window.credential.Origins[0]+chatPath+"?passcode="+s.Passcode(), http.StatusSeeOther)
	return nil
}

func (s site) serveWindow() {
	routes := http.NewServeMux()
	routes.Handle("GET "+chatPath, s.private(s.resumeChat))
	routes.Handle("POST "+chatPath, s.private(s.startChat))
	routes.Handle("GET "+chatPath+"/{order}", s.private(s.showWindow))
	routes.Handle("POST "+chatPath+"/{order}", s.private(s.say))
	routes.HandleFunc("GET "+chatPath+"/files/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, embedded, "window/"+r.PathValue("file"))
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.gate.BaseURL()+page.LocalPath(r.URL.Path, walkthroughPath), http.StatusSeeOther)
	})
	s.window.server.Handler, s.window.server.ReadTimeout = s.kit.Protect(routes), 10*time.Second
	go func() { _ = s.window.server.Serve(s.window.listener) }() // until Close
}

// resumeChat leads to the latest chat, if there has been one.
func (s site) resumeChat(v visit) error {
	orders, _ := s.shop.list()
	for _, o := range slices.Backward(orders) {
		if o.InChat {
			s.kit.Redirect(v.w, v.r, chatPath+"/"+o.Ref, "")
			return nil
		}
	}
	return s.startChat(v)
}

// startChat leads to a chat about a new order.
func (s site) startChat(v visit) error {
	ref, err := s.shop.placeTeapot(true)
	if err == nil {
		s.kit.Redirect(v.w, v.r, chatPath+"/"+ref, "")
	}
	return err
}

// converse opens or renews the conversation about the page's order, as the shop's server would for a customer who is logged in.
func (s site) converse(v visit) (opened gate.Conversation, err error) {
	o, ok := s.shop.find(v.r.PathValue("order"))
	if !ok || !o.InChat {
		return opened, refuse.NotFound.Because("There is no chat about that order. Choose Chat, above.")
	}
	server := &agent{base: s.gate.BaseURL(), token: s.window.credential.Secret}
	body := fmt.Sprintf(`{"account": %q, "data_permission": true, "reference": %q}`, holder, o.Ref)
	err = server.call(v.r.Context(), http.MethodPost, "/v1/conversations", body, &opened)
	return opened, err
}

func (s site) showWindow(v visit) error {
	opened, err := s.converse(v)
	if err != nil {
		return err
	}
	base := s.gate.BaseURL()
	v.w.Header().Set("Content-Security-Policy", "default-src 'self'; script-src 'self' "+base+"; frame-src "+base+"; base-uri 'none'; frame-ancestors 'none'")
	v.view = s.frame(chatPath, v.browser)
	v.view.Stylesheet = chatPath + "/files/window.css"
	s.show(v, chatPage, "The shop’s own agent", struct {
		Base, CaseID, ConfirmURL, Order string
		Lines                           []line
	}{base, opened.CaseID, opened.ConfirmURL, v.r.PathValue("order"), lines})
	return nil
}

// say passes what the customer said, or that a request is over, to the assistant.
func (s site) say(v visit) error {
	opened, err := s.converse(v)
	if err != nil {
		return err
	}
	a := assistant{base: s.gate.BaseURL(), token: opened.Token, caseID: opened.CaseID, order: v.r.PathValue("order")}
	var answer turn
	if request := v.form.Get("done"); request != "" {
		answer, err = a.report(v.r.Context(), request)
	} else {
		answer, err = a.hear(v.r.Context(), v.form.Get("say"))
	}
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/json")
	return json.MarshalWrite(v.w, struct {
		turn
		ConfirmURL string `json:"confirm_url"` // a conversation that had expired needs its new card
	}{answer, opened.ConfirmURL})
}
