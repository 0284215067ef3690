package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Link ties a case to an account.
type Link struct {
	Account string      `json:"account"`
	Grant   string      `json:"grant,omitzero"` // if set, the link reaches only as far as this grant does
	By      event.Actor `json:"by"`
	Basis   string      `json:"basis,omitzero"`
	// Claimed is set if the case named nothing that the account owns, so the link rests on the person's word alone.
	Claimed bool `json:"claimed,omitzero"`
	// Despite is the agent's entry in Account.Disowned, if the person linked the case, or granted its mandate, after they had disowned its key.
	Despite time.Time `json:"despite,omitzero"`
}

// LinkPerson links the case to the account that a signed-in person acts for: "this is my agent".
func (s *Step) LinkPerson(tie Tie) error {
	switch {
	case tie.Relation == NoAnswer:
		return ErrNoAnswer
	case !tie.Relation.Established():
		return refuse.Forbidden.Tell("We cannot match this request to anything that you may act for.")
	}
	next := Link{Account: tie.Account, Grant: values.OrZero(tie.Grant).ID, By: s.Actor, Despite: s.disownedUntil(tie.Account)}
	// A link that reaches the whole account is never narrowed.
	if old := s.Case.Link; old == nil || old.Grant != "" && old.Grant != next.Grant {
		s.link(next, "Linked the case to an account by signing in.")
	}
	return nil
}

// LinkAccount ties the case to the account whose holder staff have identified. basis says how.
func (s *Step) LinkAccount(account, basis string) error {
	// A hold outlasts its case, and needs a link to reach an account.
	if s.Case.Closure != nil && !slices.ContainsFunc(s.Case.Holds, (*Hold).Open) {
		return ErrClosed
	}
	if err := cmp.Or(refuse.UnlessName("The account", account), refuse.UnlessText("How the account holder was identified", basis)); err != nil {
		return err
	}
	if linked := s.Case.Account(); linked != "" && linked != account {
		return refuse.Conflict.Tell("This case is linked to another account, and a link cannot be moved. Open a new case.")
	}
	s.link(Link{Account: account, By: s.Actor, Basis: basis}, "Linked the case to an account.")
	return nil
}

// OpenOwn opens a case on a signed-in person's own account. why is for the log.
func (s *Step) OpenOwn(why string) {
	s.Open(s.NewID("case"), "")
	s.link(Link{Account: s.Actor.ID, By: s.Actor}, why)
}

func (s *Step) link(l Link, text string) {
	first := s.Case.Link == nil
	s.Case.Link = &l
	s.RecheckAll()
	s.log(event.Linked, entry{text: text, quote: l.Basis, data: l})
	if !first {
		return
	}
	// Whatever this step goes on to decide must see the case's holds and declines on the account.
	s.spreadHolds()
	for _, r := range s.Case.Requests {
		s.markNo(r)
	}
	s.saveAccount(s.linkedAccount()) // so that a hold added at this very moment is not missed
	s.tally(event.TallyLinked, 1)
}

func (s *Reader) linkedAccount() *Account { return s.Records.Account(s.Case.Account()) }
