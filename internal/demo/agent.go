package demo

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/view"
)

// agent is the customer's agent. It has nothing but the public HTTP API.
type agent struct {
	base, token string
	last        transcript
}

// call makes a request, and reads a successful answer into out.
func (a *agent) call(ctx context.Context, method, path, body string, out any) error {
	r, err := http.NewRequestWithContext(ctx, method, a.base+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	r.Close = true
	if a.token != "" {
		r.Header.Set("Authorization", "Bearer "+a.token)
	}
	if body != "" {
		r.Header.Set("Content-Type", "application/json")
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	a.last = transcribe(r, r.URL.String(), body)
	a.last.Status, a.last.Answer = response.StatusCode, string(answer)
	if response.StatusCode >= http.StatusBadRequest {
		return refuse.Conflict.Because("The agent was answered %s. Start again.", a.last.StatusLine())
	}
	return json.Unmarshal(answer, out)
}

// take has the agent take the next step, if that is the one asked for.
func (p *play) take(ctx context.Context, step int, base string, s *shop) (err error) {
	p.acting.Lock()
	defer p.acting.Unlock()
	so := p.read()
	if step != so.Step || step == stepApprove || step == stepShop {
		return nil
	}
	a, inCase := &agent{base: base, token: so.Opened.Token}, "/v1/cases/"+so.Opened.CaseID
	ask := func(actionType string, out *view.Request) error {
		body := fmt.Sprintf(`{"action_type": %q, "resource_ref": %q}`, actionType, so.Order)
		return a.call(ctx, http.MethodPost, inCase+"/requests", body, out)
	}
	switch step {
	case stepOpen:
		so.Order, err = s.place()
		if err == nil {
			err = a.call(ctx, http.MethodPost, "/v1/cases", "", &so.Opened)
		}
	case stepDeclare:
		declaration, _ := embedded.ReadFile("files/customer.json") // it is embedded
		err = a.call(ctx, http.MethodPut, inCase+"/declaration", strings.TrimSpace(string(declaration)), &struct{}{})
	case stepVoucher:
		err = ask("voucher", &so.Voucher)
	case stepRefund:
		err = ask("refund", &so.Refund)
	case stepCheck:
		so.Latest = view.Request{}
		err = a.call(ctx, http.MethodGet, inCase+"/requests/"+so.Refund.RequestID+"?wait=2", "", &so.Latest)
		if a.last.Status == http.StatusNotFound {
			so.ShutOut, err = true, nil
		}
	}
	if err != nil {
		return err
	}
	if step != stepCheck || so.ShutOut || so.Latest.Final() {
		so.Step++
	}
	p.update(func(now *progress) {
		so.Calls = now.Calls // the shop may have been called meanwhile
		so.Calls[step] = []transcript{a.last}
		*now = so
	})
	return nil
}
