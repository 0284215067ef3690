package mcp

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// firstStateless is the first revision in which a call carries the client's capabilities, and can be answered with a question.
// Under an earlier one, a server that keeps no session can do neither, so the approval URL goes in the result.
const firstStateless = "2026-07-28"

// approvalInput names the one thing that is ever asked of a client.
const approvalInput = "approval"

// patience is how long a call goes on waiting for the account holder, over the rounds in which the client brings it back.
// Claude gives up on a call after five minutes.
const patience = 4 * time.Minute

// waiting is the state that a client brings back. It holds only what the first result would have given it.
type waiting struct {
	Tool      string    `json:"tool"`
	Token     string    `json:"token"`
	RequestID string    `json:"request_id,omitzero"`
	Until     time.Time `json:"until"`
}

// approvalIn returns the approval URL in a tool's answer, if the account holder is all that it waits for.
func approvalIn(out any) (url string, w waiting) {
	switch v := out.(type) {
	case view.Brief:
		return v.ApprovalURL, waiting{Token: v.Token, RequestID: v.RequestID}
	case view.Overview:
		return v.ApprovalURL, waiting{Token: v.Token}
	}
	return "", waiting{}
}

// langChain declares URL elicitation for every agent, and then fails the call unless the agent was built to be interrupted.
const langChain = "@langchain/mcp-adapters"

func canOpen(call *sdk.CallToolRequest) bool {
	return call.ProtocolVersion() >= firstStateless && values.OrZero(values.OrZero(call.ClientCapabilities()).Elicitation).URL != nil &&
		values.OrZero(call.ClientInfo()).Name != langChain
}

// elicit hands the approval URL to a client that can open it for its user. It returns nil for any other, or if there is none.
func (d door) elicit(call *sdk.CallToolRequest, tool operation.Tool, out any) *sdk.CallToolResult {
	url, w := approvalIn(out)
	if url == "" || w.Token == "" || !canOpen(call) {
		return nil
	}
	w.Tool, w.Until = tool.Name, d.g.Now().Add(patience)
	message := fmt.Sprintf("%s: open the page of %s, sign in and decide there. Opening it approves nothing.", tool.Title, d.g.Policy().CompanyName)
	return &sdk.CallToolResult{RequestState: d.seal(w),
		InputRequests: sdk.InputRequestMap{approvalInput: &sdk.ElicitParams{Mode: "url", URL: url, Message: message}}}
}

// resume answers the call that follows a prompt. Accepting that only opened the page, so it waits for what the person does there.
// If they would not open it, or take too long, the answer is the ordinary one, with the URL.
func (d door) resume(ctx context.Context, call *sdk.CallToolRequest, tool operation.Tool) (*sdk.CallToolResult, error) {
	w, ok := d.open(call.Params.RequestState)
	if !ok || w.Tool != tool.Name {
		return nil, refuse.Invalid.Because("requestState is not one that this tool gave. Call it again without one.")
	}
	c := operation.Call{Ctx: ctx, Bearer: w.Token, RequestRef: gate.RequestRef{CaseID: ident.OwnerOf(w.Token), RequestID: w.RequestID}}
	if answer, asked := call.Params.InputResponses[approvalInput].(*sdk.ElicitResult); !asked || answer.Action == "accept" {
		c.Wait = min(w.Until.Sub(d.g.Now()), operation.MaxWait)
	}
	out, err := tool.Await(c)
	if err != nil {
		return nil, err
	}
	if url, _ := approvalIn(out); url != "" && c.Wait == operation.MaxWait {
		return &sdk.CallToolResult{RequestState: call.Params.RequestState}, nil
	}
	return toolcall.Result(out, false)
}

func (d door) seal(w waiting) string {
	text := base64.RawURLEncoding.EncodeToString(ident.Encode(w))
	return text + "." + d.signature(text)
}

func (d door) open(sealed string) (w waiting, ok bool) {
	text, signature, _ := strings.Cut(sealed, ".")
	data, err := base64.RawURLEncoding.DecodeString(text)
	ok = err == nil && hmac.Equal([]byte(signature), []byte(d.signature(text))) && json.Unmarshal(data, &w) == nil
	return w, ok
}

func (d door) signature(text string) string {
	return base64.RawURLEncoding.EncodeToString(d.g.Key("mcp request state " + text))
}
