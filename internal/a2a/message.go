package a2a

import (
	"cmp"
	"context"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/view"
)

// command is a message's step.
type command struct {
	Step      string         `json:"step"`
	Arguments jsontext.Value `json:"arguments"`
}

// SendMessage takes the step that a message carries. A request, or any message about a task, is answered with the task.
func (d *door) SendMessage(ctx context.Context, req *sdk.SendMessageRequest) (sdk.SendMessageResult, error) {
	a, err := arrived(ctx)
	switch {
	case err != nil:
		return nil, err
	case req.Message == nil:
		return nil, sdk.NewError(sdk.ErrInvalidParams, "message is required.")
	case req.Config != nil && req.Config.PushConfig != nil:
		return nil, errNoPush
	}
	from, err := originOf(a, req.Message)
	if err != nil {
		return nil, err
	}
	from.Ctx = ctx
	c, err := commandIn(a.body)
	if err != nil {
		return nil, err
	}
	set := d.tools(operation.SideOf(d.g, a.bearer))
	if c == nil && from.RequestID != "" && (from.Bearer != "" || from.Connected()) {
		return d.task(ctx, from)
	} else if c == nil {
		m := sdk.NewMessage(sdk.MessageRoleAgent, sdk.NewTextPart(`This service does not act on free text. Send {"step": NAME, "arguments": {...}} `+
			"as a data or text part. The steps are "+set.Names()+". The agent card has their arguments."))
		m.ContextID = from.CaseID
		return m, nil
	}
	step, ok := set.Find(c.Step)
	if !ok {
		return nil, sdk.NewError(sdk.ErrInvalidParams, "There is no such step. Yours are "+set.Names()+".")
	}
	// A context is a case, and only this server can name one.
	if opens := step.Name == "open_case"; from.CaseID != "" && step.Name != "describe_service" && (opens || ident.Reference(from.CaseID) == "") {
		return nil, sdk.NewError(sdk.ErrInvalidParams, "A contextId here is one that this server gave. Send none to start a case.")
	}
	if from.RequestID != "" {
		return d.continueTask(ctx, from, step, c.Arguments)
	}
	out, err := step.Take(from, c.Arguments)
	if err != nil {
		return nil, d.refusal(err)
	}
	return answer(from, out), nil
}

// originOf returns who sent a message, and the case and request that it is about.
func originOf(a arrival, m *sdk.Message) (operation.Call, error) {
	if m.TaskID == "" {
		return operation.Call{Bearer: a.bearer, RequestRef: gate.RequestRef{CaseID: m.ContextID}}, nil
	}
	from, err := originOfTask(a, m.TaskID)
	if err == nil && m.ContextID != "" && m.ContextID != from.CaseID {
		err = sdk.NewError(sdk.ErrInvalidParams, "That task belongs to another context. Give the task's own contextId, or none.")
	}
	return from, err
}

// commandIn finds the step in a call's body. It returns nil if there is none.
func commandIn(body []byte) (*command, error) {
	var call struct {
		Params struct {
			Message struct {
				Metadata map[string]jsontext.Value `json:"metadata"`
				Parts    []struct {
					Data jsontext.Value `json:"data"`
					Text string         `json:"text"`
				} `json:"parts"`
			} `json:"message"`
		} `json:"params"`
	}
	if json.Unmarshal(body, &call) != nil {
		return nil, sdk.NewError(sdk.ErrInvalidParams, "The call repeats a name within an object, or is not valid UTF-8. Nothing was changed.")
	}
	found := call.Params.Message.Metadata[Extension]
	for _, part := range call.Params.Message.Parts {
		// A data part that names no step is somebody else's convention, and gets the same help as text.
		if part.Data == nil {
			part.Data = jsontext.Value(unfenced(part.Text))
		}
		var named command
		if json.Unmarshal(part.Data, &named) != nil || named.Step == "" {
			continue
		}
		if found != nil {
			return nil, sdk.NewError(sdk.ErrInvalidParams, "The message has more than one step. Send one at a time.")
		}
		found = part.Data
	}
	if found == nil {
		return nil, nil
	}
	var c command
	if json.Unmarshal(found, &c, json.RejectUnknownMembers(true)) != nil {
		return nil, sdk.NewError(sdk.ErrInvalidParams, `A step has the fields "step" and "arguments" only. `+usage)
	}
	return &c, nil
}

// unfenced takes JSON out of the Markdown fence in which models like to put it.
func unfenced(text string) string {
	return strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json")
}

// continueTask takes a step for a task, and answers with the task. The step's own result is in the task's metadata.
func (d *door) continueTask(ctx context.Context, from operation.Call, step operation.Tool, arguments []byte) (*sdk.Task, error) {
	if from.Bearer == "" {
		var given struct {
			Token string `json:"token"`
		}
		_ = json.Unmarshal(arguments, &given) // without a token the task is refused below
		from.Bearer = given.Token
		if d.g.RoleOf(given.Token) != "" {
			return nil, errNoToken
		}
	}
	task, err := d.task(ctx, from)
	switch {
	case err != nil:
		return nil, err
	case step.Requests:
		return nil, sdk.NewError(sdk.ErrInvalidParams, "Each request is a task of its own. Send it with no taskId.")
	case task.Status.State.Terminal() && !step.ReadOnly:
		return nil, sdk.NewError(sdk.ErrUnsupportedOperation, "That task has ended. Send the step with no taskId.")
	}
	out, err := step.Take(from, arguments)
	if err != nil {
		return nil, d.refusal(err)
	}
	if task, err = d.task(ctx, from); err == nil {
		task.SetMeta(Extension, data{out})
	}
	return task, err
}

// answer gives the result of a step that was sent for no task. Nothing keeps it, so a new token is shown only here.
func answer(from operation.Call, out any) sdk.SendMessageResult {
	switch v := out.(type) {
	case operation.Request:
		return taskOf(v.Request)
	case view.Brief:
		task := taskOf(v.Whole)
		task.Status.Message.Parts[1] = sdk.NewDataPart(data{v})
		return task
	case operation.Case:
		return reply(v.CaseID, inWords(v.NextStep, v.TellPerson), v)
	case view.Overview:
		return reply(cmp.Or(ident.OwnerOf(v.Token), from.CaseID), inWords(v.NextStep, v.TellPerson), v)
	case view.Opened:
		return reply(v.CaseID, v.Disclosure+" "+v.NextStep, v)
	case view.Handover:
		return reply(from.CaseID, v.NextStep+" "+v.HumanRoute, v)
	}
	return reply(from.CaseID, "The data part has the answer.", out)
}

// reply is a message with our own words as its text, and everything else as data.
func reply(caseID, text string, value any) *sdk.Message {
	m := sdk.NewMessage(sdk.MessageRoleAgent, sdk.NewTextPart(text), sdk.NewDataPart(data{value}))
	m.ContextID, m.Extensions = caseID, []string{Extension}
	return m
}
