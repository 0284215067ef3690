package operation

import (
	"cmp"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/view"
)

// A model does better with fewer tools, so each of these is several routes in one.

type declaring struct {
	Answers     *intake.Answers `json:"answers,omitzero" jsonschema:"Replies to the questions that came back, each under its field."`
	Declaration string          `json:"declaration,omitzero" jsonschema:"The JSON text of an SH-1.2 declaration, if the customer has one."`
	Confirm     string          `json:"confirm_sha256,omitzero" jsonschema:"The sha256 of a draft whose summary is right. It approves nothing."`
}

// declare answers with the whole case, so that an agent sees at once what it did to the requests.
func declare(g *gate.Gate) func(Call, declaring) (view.Case, error) {
	return func(c Call, in declaring) (_ view.Case, err error) {
		switch answers, document, confirms := in.Answers != nil, in.Declaration != "", in.Confirm != ""; {
		case answers && !document && !confirms:
			_, err = g.Answer(c.Ctx, c.caller(), c.CaseID, *in.Answers)
		case document && !answers && !confirms:
			_, err = g.Declare(c.Ctx, c.caller(), c.CaseID, []byte(in.Declaration))
		case confirms && !answers && !document:
			_, err = g.Confirm(c.Ctx, c.caller(), c.CaseID, in.Confirm)
		default:
			err = refuse.Invalid.Because("Give exactly one of answers, declaration and confirm_sha256.")
		}
		if err != nil {
			return view.Case{}, err
		}
		return g.Case(c.Ctx, c.caller(), c.CaseID)
	}
}

type drafting struct {
	Answers intake.Answers `json:"answers" jsonschema:"What the customer said, each under its field."`
}

func draft(g *gate.Gate) func(Call, drafting) (view.Case, error) {
	return func(c Call, in drafting) (view.Case, error) { return declare(g)(c, declaring{Answers: &in.Answers}) }
}

// MaxWait is under the minute after which most clients give up on a call.
const MaxWait = 50 * time.Second

// waitOf reads a tool's wait_seconds.
func waitOf(seconds int) time.Duration {
	return time.Duration(min(max(seconds, 0), int(MaxWait.Seconds()))) * time.Second
}

type checking struct {
	RequestID string `json:"request_id,omitzero" jsonschema:"The request to wait for. Without it, the latest action."`
	Wait      int    `json:"wait_seconds,omitzero" jsonschema:"Up to 50."`
}

// check waits until the agent has something new to do, and so not for each click on the account holder's way.
func check(g *gate.Gate) func(Call, checking) (view.Case, error) {
	return func(c Call, in checking) (view.Case, error) {
		if in.Wait < 0 {
			return view.Case{}, refuse.Invalid.Because("wait_seconds must not be negative.")
		}
		v, err := g.Case(c.Ctx, c.caller(), c.CaseID)
		named := cmp.Or(in.RequestID, c.RequestID)
		c.RequestID = cmp.Or(named, v.Latest())
		if err == nil && c.RequestID != "" && (named != "" || in.Wait > 0) {
			if _, err := g.AwaitNextStep(c.Ctx, c.caller(), c.RequestRef, waitOf(in.Wait)); err != nil {
				return view.Case{}, err
			}
			v, err = g.Case(c.Ctx, c.caller(), c.CaseID)
		}
		if g.NoteTold(c.Ctx, v.Requests...); named == "" {
			return v.AboutLatest(), err
		}
		return v.About(named), err
	}
}

type helping struct {
	Note    string            `json:"note,omitzero" jsonschema:"What staff need to know. No detail is required."`
	Concern *casefile.Concern `json:"concern,omitzero" jsonschema:"Only if the customer may be at risk. It stops the actions that it covers."`
	// Kind is not in the tool's schema. An urgent report must not be turned away for putting it beside note.
	Kind string `json:"kind,omitzero"`
}

func help(g *gate.Gate) func(Call, helping) (view.Handover, error) {
	return func(c Call, in helping) (view.Handover, error) {
		if in.Kind != "" {
			in.Concern = cmp.Or(in.Concern, &casefile.Concern{})
			in.Concern.Kind = cmp.Or(in.Concern.Kind, strings.ToLower(strings.TrimSpace(in.Kind)))
		}
		if in.Concern == nil {
			return g.Handover(c.Ctx, c.caller(), c.CaseID, in.Note)
		}
		in.Concern.Note = strings.TrimSpace(in.Concern.Note + "\n" + in.Note)
		return g.RaiseConcern(c.Ctx, c.caller(), c.CaseID, *in.Concern)
	}
}
