package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/values"
)

// Disown is the holder's "not mine". It ends the case token, whatever has not been sent, and all that the agent holds by
// the key or the connection that it has shown here.
func (s *Step) Disown() {
	s.log(event.Disowned, entry{text: "Said that this is not their agent, which is shut out."})
	if key := cmp.Or(s.Case.AgentKey, s.Case.FormerKey); key != "" {
		for _, account := range s.Accounts() {
			s.disownKey(account, key)
		}
	}
	s.disownAssistant()
	s.shutOut()
}

// disownKey revokes what an account granted to a key, and bars any mandate that an issuer has signed for it.
func (s *Step) disownKey(account, key string) {
	a := s.Records.Account(account)
	for _, g := range a.Grants {
		if g.Key == key {
			s.Revoke(account, g)
		}
	}
	// Each disowning gets a date of its own, so that it ends what the holder allowed in spite of an earlier one.
	values.Set(&a.Disowned, key, slices.MaxFunc([]time.Time{s.outlastGrants(a), a.Disowned[key].Add(time.Second)}, time.Time.Compare))
	s.WakeAccount(account)
}

// disownedUntil is when an account forgets that it disowned the key of the case's agent. It is zero if it has not.
func (s *Reader) disownedUntil(account string) time.Time {
	if s.Case.AgentKey == "" {
		return time.Time{}
	}
	return s.Records.Account(account).Disowned[s.Case.AgentKey]
}

// HasDisownedAgent reports whether an account's holder has said, in any case, that this case's agent is not theirs.
func (s *Reader) HasDisownedAgent(account string) bool { return !s.disownedUntil(account).IsZero() }

// ShutOut reports whether the linked account's holder has disowned the case's agent, and has not linked this case since.
func (s *Reader) ShutOut() bool {
	if a := s.caseAssistant(); a != nil && s.Case.TokenDigest != "" && !a.DisownedAt.Before(s.Case.OpenedAt) {
		return true
	}
	link := s.Case.Link
	return link != nil && s.HasDisownedAgent(link.Account) && !link.Despite.Equal(s.disownedUntil(link.Account))
}

// FollowDisowning does to this case what "not mine" did to the one in which it was said, if they have the same agent.
func (s *Step) FollowDisowning() {
	if s.Case.Closure == nil && s.ShutOut() {
		s.log(event.Disowned, entry{text: "The account holder has disowned this agent in another case, so it is shut out of this one too."})
		s.shutOut()
	}
}

// shutOut ends the agent's hold on the case, and whatever it has asked for that has not been sent.
func (s *Step) shutOut() {
	c := s.Case
	for _, r := range c.Requests {
		if r.Live() { // a denied one too, or it would come back to life once its denial lifted
			r.Disowned = true
			s.end(r, Declined)
		}
		r.neverResend()
	}
	c.FormerKey = cmp.Or(c.AgentKey, c.FormerKey)
	c.TokenDigest, c.AgentKey, c.Authority, c.Pending, c.Reading, c.Sharing = "", "", nil, nil, nil, nil
}
