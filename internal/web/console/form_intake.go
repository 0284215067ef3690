package console

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web/page"
)

// intakeForm asks what is missing, or once nothing is, lets any answer be corrected.
func (c *caseBuilder) intakeForm() *form {
	v, asking := &c.view, c.hasQuestions()
	days := field{Kind: numberKind, Name: "retain_days", Label: "For how many days may we keep this case after it closes?",
		Hint: "Unless a number is given, it is erased when it closes.", Optional: true}
	if known := v.Known.RetainDays; known != nil {
		days = days.with(strconv.FormatInt(*known, 10))
	}
	f := form{
		ID: "intake", State: v.State, Title: "Ask for the customer’s terms", Button: "Record the answers", done: "The answers are recorded.",
		Intro:  "Read the questions out. Record only what is said: a blank is never taken as permission.",
		Intake: page.Intake(c.policy, v.Declaration.Questions, v.Known, !asking, c.language),
		submit: func(in url.Values) error {
			if asking && recap(in) == "" {
				return nil // an empty form is a slip, and not an answer of "none" to each question
			}
			if err := page.CheckAnswers(in, page.Intake(c.policy, v.Declaration.Questions, v.Known, true, lang.English)); err != nil {
				return err
			}
			answers := page.Answers(in, v.Known)
			if text := strings.TrimSpace(in.Get(days.Name)); text != "" && text != days.Value() {
				n, err := strconv.ParseInt(text, 10, 64)
				if err != nil {
					return refuse.Invalid.Because("The number of days must be a whole number, such as 30.")
				}
				answers.RetainDays = &n
			}
			now, err := c.gate.Answer(c.ctx, c.caller, v.ID, answers)
			if now.Pending != nil {
				c.notice = "These answers allow more than before, so they count only once the account holder agrees to them."
			}
			return err
		},
	}
	if !asking {
		f.Title, f.Fields = "Correct the customer’s terms", []field{days}
	}
	return c.add(f)
}

func (c *caseBuilder) hasQuestions() bool {
	return slices.ContainsFunc(c.view.Declaration.Questions, func(q intake.Question) bool { return !q.Optional })
}

func (c *caseBuilder) noQuestionsForm() *form {
	return c.add(form{
		ID: "no-questions", State: c.view.State, Title: "The customer declines the questions", Button: "Record that they declined",
		Intro: "They can still have public information and speak to staff. No other action can go ahead without their terms.",
		done:  "It is recorded that they declined.",
		submit: func(url.Values) error {
			return errorOf(c.gate.Answer(c.ctx, c.caller, c.view.ID, intake.Answers{Decline: true}))
		},
	})
}

func (c *caseBuilder) confirmForm() *form {
	d := c.view.Declaration
	return c.add(form{
		ID: "confirm", Title: "Read back and confirm", Button: "They confirmed it", done: "The summary is confirmed.",
		Intro: "Read this back. If any of it is wrong, use “Correct the customer’s terms” below. " +
			"Confirming says that it is what they claim, and approves nothing.",
		Summary: c.view.Aloud.Summary, Fields: []field{hidden("sha256", d.SHA256)},
		submit: func(in url.Values) error {
			return errorOf(c.gate.Confirm(c.ctx, c.caller, c.view.ID, in.Get("sha256")))
		},
	})
}

func (c *caseBuilder) declareForm() *form {
	return c.add(form{
		ID: "declare", State: c.view.State, Title: "Paste a declaration", Button: "Record the declaration", done: "The declaration is recorded.",
		Intro:  "For a Service Handshake declaration that came by e-mail or chat. An earlier edition becomes a draft to read back.",
		Fields: []field{{Kind: linesKind, Name: "declaration", Label: "The declaration"}},
		submit: func(in url.Values) error {
			return errorOf(c.gate.Declare(c.ctx, c.caller, c.view.ID, []byte(in.Get("declaration"))))
		},
	})
}

func (c *caseBuilder) linkForm() *form {
	return c.add(form{
		ID: "link", State: c.view.State, Title: "Identify the account", Button: "Link the account", done: "The case is linked to the account.",
		Intro:  "Use the company’s usual identity checks. Linking lets the case, and its agent, see that account’s terms.",
		Fields: identityFields(),
		submit: func(in url.Values) error {
			return c.gate.LinkAccount(c.ctx, c.caller, c.view.ID, in.Get("account"), in.Get("note"))
		},
	})
}

func identityFields() []field {
	return []field{
		{Kind: textKind, Name: "account", Label: "Account", Hint: "Exactly as our own systems write it."},
		{Kind: textKind, Name: "note", Label: "How you identified the account holder", Hint: "The check that you made, and not its secret answers."},
	}
}
