package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/examples/telecom/office"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/proxy"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// task is a run of calls on fresh records, with one conversation for each customer.
type task struct {
	*harness.Stage
	chats         map[string]gate.Conversation // by account
	confirmations int
}

func newTask(ctx context.Context, s *harness.Stage) (*task, error) {
	return &task{Stage: s, chats: map[string]gate.Conversation{}}, s.Reset(ctx)
}

// call is all that is read of a line, besides its ID and task.
type call struct {
	UserID    string         `json:"user_id"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	PaysFirst string         `json:"customer_pays_first"`
}

// Play returns how a call ends once the customer has confirmed whatever they are asked to.
func (t *task) Play(ctx context.Context, raw jsontext.Value) (view.Request, error) {
	var c call
	err := json.Unmarshal(raw, &c)
	if err == nil && c.PaysFirst != "" {
		err = t.Office().(*office.Office).Pay(c.PaysFirst)
	}
	chat, open := t.chats[c.UserID]
	if err == nil && !open {
		chat, err = t.Gate.Converse(ctx, gate.Bearer(t.AppSecret), gate.LoggedIn{Account: c.UserID, DataPermission: true})
	}
	if err != nil {
		return harness.Refused(err), nil
	}
	t.chats[c.UserID] = chat
	calling, done := context.WithCancel(ctx)
	confirmed := make(chan error)
	go func() { confirmed <- t.confirm(calling, chat.CaseID) }()
	result, err := t.callTool(ctx, chat.Token, c)
	done()
	return result, errors.Join(err, <-confirmed)
}

// confirm is the customer, who says yes to whatever is put to them while a call is open.
func (t *task) confirm(ctx context.Context, caseID string) error {
	customer, err := t.Gate.OnChannel(t.AppSecret, caseID, gate.Channel{Name: "replay"})
	var card view.Card
	for err == nil && ctx.Err() == nil {
		card, err = t.Gate.ChatCard(ctx, customer, card.Version, gate.MaxWait)
		for _, r := range card.Requests {
			if r.CanConfirm && err == nil {
				t.confirmations++
				err = t.Gate.Approve(context.WithoutCancel(ctx), customer, gate.RequestRef{CaseID: caseID, RequestID: r.ID}, gate.Consent{Shown: r.Shown})
			}
		}
	}
	if ctx.Err() != nil {
		return nil //nolint:nilerr // the call has its answer
	}
	return err
}

// answer is what an MCP client gets.
type answer struct {
	Error  *struct{ Message string } `json:"error"`
	Result struct {
		Content []struct{ Text string }
		IsError bool
		Meta    struct {
			Stopped *view.ToolError `json:"handfast/decision"`
		} `json:"_meta"`
	} `json:"result"`
}

func (t *task) callTool(ctx context.Context, token string, c call) (view.Request, error) {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": map[string]any{"name": c.Tool, "arguments": c.Arguments}})
	if err != nil {
		return harness.Refused(err), nil
	}
	request, recorded := httptest.NewRequestWithContext(ctx, http.MethodPost, proxy.Path, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	proxy.New(t.Gate, slog.Default()).ServeHTTP(recorded, request)
	var a answer
	if err := json.Unmarshal(recorded.Body.Bytes(), &a, json.MatchCaseInsensitiveNames(true)); err != nil || recorded.Code != http.StatusOK {
		return view.Request{}, fmt.Errorf("POST %s: %d %s", proxy.Path, recorded.Code, recorded.Body)
	}
	switch stopped := a.Result.Meta.Stopped; {
	case a.Error != nil:
		return harness.Refused(errors.New(a.Error.Message)), nil
	case stopped != nil:
		result := view.Request{Decision: stopped.Decision}
		for _, code := range stopped.Reasons {
			result.Reasons = append(result.Reasons, sh.Reason{Code: code, Explanation: a.Result.Content[0].Text})
		}
		return result, nil
	case a.Result.IsError:
		return view.Request{Decision: sh.Deny, Reasons: []sh.Reason{{Code: "TOOL_ERROR", Explanation: a.Result.Content[0].Text}}}, nil
	}
	return view.Request{Decision: sh.Allow}, nil
}
