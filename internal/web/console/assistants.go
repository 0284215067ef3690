package console

import (
	"net/url"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
)

// assistantCard is an assistant that the customer has connected to their account.
type assistantCard struct {
	*casefile.Assistant
	Disconnect *form
}

func (v *visit) assistantCards(account string, assistants []*casefile.Assistant) (cards []assistantCard) {
	for _, a := range assistants {
		card := assistantCard{Assistant: a}
		if !a.Barred {
			card.Disconnect = v.add(form{
				ID: "assistant-" + ident.Fingerprint(a.Client), Title: "Disconnect", Button: "Disconnect now", Danger: true, Blocked: v.withoutCareOrAdmin(),
				Intro: "Its access ends at once. Only the customer can let it connect again.", done: "The assistant is disconnected.",
				submit: func(url.Values) error { return v.gate.Disconnect(v.ctx, v.caller, account, a.Client) },
			})
		}
		cards = append(cards, card)
	}
	return cards
}
