package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/internal/api"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/view"
)

// task is a run of calls on fresh records, with one conversation for each customer.
type task struct {
	*harness.Stage
	door  http.Handler
	chats map[string]chat // by account
}

// chat is a conversation: the model has its token, and the customer its window.
type chat struct {
	gate.Conversation
	window gate.Caller
}

func newTask(ctx context.Context, s *harness.Stage) (*task, error) {
	if err := s.Reset(ctx); err != nil {
		return nil, err
	}
	return &task{s, api.New(s.Gate, slog.Default()), map[string]chat{}}, nil
}

// call is all that is read of a line, besides its ID and task.
type call struct {
	UserID    string         `json:"user_id"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
}

// refusal is the gate's answer to a call that it cannot take, such as one to a tool that it does not have.
type refusal struct {
	Detail string `json:"detail"`
}

func (r refusal) Error() string { return r.Detail }

// Play returns how a call ends once the customer has approved whatever they can.
func (t *task) Play(ctx context.Context, raw jsontext.Value) (view.Request, error) {
	var c call
	if err := json.Unmarshal(raw, &c); err != nil {
		return harness.Refused(err), nil
	}
	var answer view.Brief
	chat, err := t.chatWith(ctx, c.UserID)
	if err == nil {
		err = t.post(ctx, "/v1/actions/"+url.PathEscape(c.Tool), chat.Token, c.Arguments, &answer)
	}
	if _, refused := errors.AsType[refusal](err); refused {
		return harness.Refused(err), nil
	} else if err != nil {
		return view.Request{}, err
	}
	at := gate.RequestRef{CaseID: chat.CaseID, RequestID: answer.RequestID}
	if err := t.approve(ctx, c.UserID, chat, at); err != nil {
		return view.Request{}, err
	}
	t.Gate.Drain()
	return t.Gate.Await(ctx, gate.Bearer(chat.Token), at, 0)
}

// chatWith is the shop's server opening a conversation for a customer who has logged in, and their browser showing its card.
func (t *task) chatWith(ctx context.Context, account string) (chat, error) {
	c, open := t.chats[account]
	if open {
		return c, nil
	}
	body, err := json.Marshal(gate.LoggedIn{Account: account, DataPermission: true})
	if err != nil {
		return c, err
	}
	if err := t.post(ctx, "/v1/conversations", t.AppSecret, body, &c.Conversation); err != nil {
		return c, err
	}
	c.window = gate.InChat(path.Base(c.ConfirmURL), rand.Text())
	t.chats[account] = c
	return c, t.Gate.OpenChat(ctx, c.window)
}

// approve is the customer confirming on the card, or going on to the strong approval where the card asks for that.
func (t *task) approve(ctx context.Context, account string, c chat, at gate.RequestRef) error {
	card, err := t.Gate.ChatCard(ctx, c.window, "", 0)
	for _, r := range card.Requests {
		switch {
		case r.ID != at.RequestID:
		case r.CanConfirm:
			return t.Gate.Approve(ctx, c.window, at, gate.Consent{Shown: r.Shown})
		case r.CanApprove:
			return t.Visit(ctx, account, at)
		}
	}
	return err
}

func (t *task) post(ctx context.Context, route, bearer string, body []byte, into any) error {
	request, answer := httptest.NewRequestWithContext(ctx, http.MethodPost, route, bytes.NewReader(body)), httptest.NewRecorder()
	if bearer != "" {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	request.Header.Set("Content-Type", "application/json")
	// Each line is a new call. With no key of its own, a repeat would be taken for a retry and get the first one's answer.
	request.Header.Set("Idempotency-Key", rand.Text())
	t.door.ServeHTTP(answer, request)
	switch status := answer.Code; {
	case status < http.StatusMultipleChoices:
		return json.Unmarshal(answer.Body.Bytes(), into)
	case status >= http.StatusInternalServerError, status == http.StatusUnauthorized, status == http.StatusTooManyRequests:
		return fmt.Errorf("POST %s: %d %s", route, status, answer.Body)
	}
	r := refusal{http.StatusText(answer.Code)}
	_ = json.Unmarshal(answer.Body.Bytes(), &r) // without a problem's own words, the status will do
	return r
}
