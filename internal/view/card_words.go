package view

import (
	"cmp"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/sh"
)

// cardWords says where a request stands that does not wait for the customer. They are the words that an agent is given to pass on,
// but about this request alone, since any that followed it is on the card too. They name its resource, since there may be several.
func (s Reader) cardWords(r *casefile.Request, v CardRequest) string {
	k := s.situationOf(r, event.CompanyAgent)
	state, args := k.state(), k.args(v.Checked && v.ResourceRef != sh.NoResource)
	if state == next.AskedAgain {
		state = endingStates[r.Ended]
	}
	words := cmp.Or(s.Language.Say(next.Of(state).Agent.Tell, args...), v.Progress.Text, s.Language.Text(v.Progress.Title))
	if v.CanApprove && !r.Verdict.InChat {
		return say.Paragraph(s.Language.Say("This cannot be confirmed in this conversation."), words)
	}
	return words
}
