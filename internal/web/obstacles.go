package web

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/sh"
)

// plainly rewords the reasons whose explanations point into a declaration, which suits an agent and not a person.
// Those with no words are the ones that the page's own questions and buttons stand for.
var plainly = map[string]string{
	assess.CodeBoundaryConflict:      "Our own terms do not permit it.",
	assess.CodeBoundaryUnclear:       "We do not understand one of the limits set for you. Ask your agent to reword it, or choose “I need help”.",
	assess.CodeLimitExceeded:         "The amount is over one of your limits, or one of ours.",
	assess.CodeLimitUnclear:          "We cannot tell whether the amount is within your limits and ours.",
	assess.CodeScopeMissing:          "This kind of action is not among those that both you and we have allowed.",
	assess.CodeDataPermissionMissing: "There is no permission yet to use the data that this needs.",
	assess.CodeRetentionConflict:     "Your terms and ours disagree about how long records are kept.",
	assess.CodeDisclosureRequired:    "It has not been said whether an AI or a person is speaking, or in what role.",
	assess.CodeFieldUnresolved:       "Something that this depends on has not been said yet.",
	assess.CodeDeclarationNotCurrent: "Your terms or ours have run out, or have not begun.",
	assess.CodeTermMissing:           "Some of the terms have not been settled yet.",
	assess.CodeFallbackTriggered:     "Your terms or ours say that a person should look at this.",

	assess.CodeAuthorityRequired:    "",
	assess.CodeAccessRequired:       "",
	assess.CodeConfirmationRequired: "",
	assess.CodeDeclarationRequired:  "",
	assess.CodeReviewRequired:       "",
	gate.CodeRepeatAction:           "",
}

// Obstacles explains what else is in the request's way.
func (c caseView) Obstacles() (explanations []string) {
	if !c.Open() || c.Request.Decision != sh.Deny && c.NeedsAnswers() {
		return nil
	}
	for _, reason := range c.Request.Reasons {
		text, reworded := plainly[reason.Code]
		if !reworded {
			text = reason.Explanation
		}
		if reason.Code == assess.CodeBoundaryConflict && len(c.Request.Crossed) > 0 {
			text = "It goes against a limit that was set for you."
		}
		if reason.Code == assess.CodeAccessRequired && c.Linked {
			text = "We cannot match that reference to your account. Check it, or choose “I need help”."
		}
		if text != "" && !assess.SettledByApproving(reason) && !slices.Contains(explanations, text) {
			explanations = append(explanations, text)
		}
	}
	return explanations
}
