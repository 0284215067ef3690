package page

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Field is one question of the "intake" part. It speaks to the customer, so that staff can read it out.
type Field struct {
	Name      string
	Ask, Hint say.Message
	Kind      string // text, lines, radio or checkbox
	Text      string
	None      bool // for lines: the customer has said that there are none
	Else      bool // for lines: they are in addition to the limits above
	Options   []Option
	Missing   bool // the gate still needs it; set only where questions that it does not need are shown too
}

// Option is a checkbox or a radio button.
type Option struct {
	Value, Label string
	Chosen       bool
}

// Intake returns the fields for the "intake" part: those that the questions ask for, or with all, every one that can
// be corrected as well. Nothing is ticked that the customer has not said already.
func Intake(p *policy.Policy, questions []intake.Question, known intake.Answers, all bool, l *lang.Language) []Field {
	asked := map[string]intake.Question{}
	for _, q := range questions {
		asked[q.Field] = q
	}
	boxes := func(name string, ask say.Message, said []string, label func(string) string) Field {
		values := slices.Compact(slices.Sorted(slices.Values(slices.Concat(said, asked[name].Needs))))
		return Field{Name: name, Ask: ask, Kind: "checkbox", Hint: "Tick only what you allow.", Options: options(values, said, label)}
	}
	fields := []Field{
		{Name: "goal", Ask: "What do you want to achieve?", Kind: "text", Text: known.Goal},
		{Name: "represents", Ask: "Who is this for?", Hint: "A description is enough, such as “the account holder”.",
			Kind: "text", Text: known.Represents},
		{Name: "ai_status", Ask: "Who is speaking for you?", Kind: "radio",
			Options: options([]string{string(sh.AI), string(sh.Human)}, []string{string(known.AIStatus)}, func(status string) string { return l.Text(speaker(status)) })},
		{Name: "representative_role", Ask: "If it is an AI, what is its role?", Hint: "Such as “customer representative”.",
			Kind: "text", Text: known.Role},
		limitsField(known, l),
		refusalsField(known, all && len(known.Limits) > 0),
		boxes("may_accept", "Which actions may be accepted for you?", known.MayAccept, func(actionType string) string { return l.Own(p.Title(actionType)) }),
		boxes("data_sources", "Which data may we use?", known.DataSources, l.Named),
		boxes("data_uses", "What may we use it for?", known.DataUses, l.Named),
		fallbackField(known.Fallback, asked["fallback"], l),
	}
	var shown []Field
	for _, f := range fields {
		q, isAsked := asked[f.Name]
		f.Missing = all && isAsked && !q.Optional
		if isAsked || all && (f.Kind != "checkbox" || len(f.Options) > 0) {
			shown = append(shown, f)
		}
	}
	return shown
}

// limitsField has a box to remove each limit, so that one which is overlooked stays.
func limitsField(known intake.Answers, l *lang.Language) Field {
	label := func(name string) string {
		return l.Say("Remove this limit: {limit}", "limit", l.Named(intake.Limit(sh.Boundary{Text: name, Value: known.Limits[name]}, l)))
	}
	return Field{Name: "remove_limits", Ask: "Do these limits still apply?", Hint: "Each stays unless you choose to remove it.",
		Kind: "checkbox", Options: options(slices.Sorted(maps.Keys(known.Limits)), known.Remove, label)}
}

func refusalsField(known intake.Answers, afterLimits bool) Field {
	f := Field{Name: "refusals", Ask: "Is there anything that you will not accept?", Hint: "A line for each, such as “No vouchers”.",
		Kind: "lines", Text: strings.Join(known.Refusals, "\n"), None: known.Refusals != nil && len(known.Refusals) == 0, Else: afterLimits}
	if afterLimits {
		f.Ask = "Is there anything else that you will not accept?"
	}
	return f
}

func fallbackField(said string, asked intake.Question, l *lang.Language) Field {
	values := []string{"request_human_review"}
	if said != "" && said != values[0] {
		values = append(values, said)
	}
	hint := say.Message("You can leave this out.")
	if asked.Field != "" && !asked.Optional {
		hint = "We need this, since your agent can act without asking you."
	}
	return Field{Name: "fallback", Ask: "If this cannot be settled here, what should happen?", Hint: hint,
		Kind: "radio", Options: options(values, []string{said}, l.Named)}
}

func speaker(status string) say.Message {
	if status == string(sh.AI) {
		return "An AI agent"
	}
	return "A person, or I speak for myself"
}

func options(values, chosen []string, label func(string) string) (list []Option) {
	for _, value := range values {
		list = append(list, Option{value, label(value), slices.Contains(chosen, value)})
	}
	return list
}

// Answers reads the "intake" part of a form. It leaves out what was not asked, was left blank or is the same as known,
// so that a correction to one answer rewrites no other.
func Answers(form url.Values, known intake.Answers) intake.Answers {
	text := func(name, said string) string {
		// A browser drops line breaks from a text box, so they do not count as a change.
		if typed := strings.TrimSpace(form.Get(name)); typed != strings.TrimSpace(unbroken.Replace(said)) {
			return typed
		}
		return ""
	}
	list := func(given bool, values, said []string) []string {
		if !given || said != nil && slices.Equal(slices.Sorted(slices.Values(values)), slices.Sorted(slices.Values(said))) {
			return nil
		}
		return append([]string{}, values...)
	}
	boxes := func(name string, said []string) []string {
		return list(slices.Contains(form["asked"], name), form[name], said)
	}
	refusals, refused := Lines(form.Get("refusals")), known.Refusals
	if len(refused) > 0 {
		refused = Lines(strings.Join(refused, "\n"))
	}
	return intake.Answers{
		Goal: text("goal", known.Goal), Represents: text("represents", known.Represents),
		AIStatus: sh.AIStatus(text("ai_status", string(known.AIStatus))), Role: text("representative_role", known.Role),
		Refusals:  list(len(refusals) > 0 || form.Has("refusals_none") || form.Has("refusals") && len(refused) > 0, refusals, refused),
		MayAccept: boxes("may_accept", known.MayAccept), DataSources: boxes("data_sources", known.DataSources),
		DataUses: boxes("data_uses", known.DataUses), Fallback: text("fallback", known.Fallback), Remove: form["remove_limits"],
	}
}

// CheckAnswers refuses a form whose answers cannot be recorded as they were typed, in the words of its questions.
func CheckAnswers(form url.Values, fields []Field) error {
	for _, f := range fields {
		typed := strings.TrimSpace(form.Get(f.Name))
		if f.Kind == "text" && form.Has(f.Name) && typed == "" && f.Text != "" {
			return refuse.Invalid.Tell("Nothing was saved. “{question}” needs an answer.", "question", f.Ask)
		}
		if (f.Kind == "text" || f.Kind == "lines") && Answers(url.Values{f.Name: {typed}}, intake.Answers{}).Check() != nil {
			return refuse.Invalid.Tell("Nothing was saved. The answer to “{question}” is too long, or has characters that we cannot keep.", "question", f.Ask)
		}
	}
	return nil
}

var unbroken = strings.NewReplacer("\r", "", "\n", "")
