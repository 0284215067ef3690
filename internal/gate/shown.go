package gate

import (
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
)

// pageLifetime is how long a page can stay open and still be answered.
const pageLifetime = time.Hour

// shownPage is what a page's token says of the moment when it was shown.
type shownPage struct {
	Declaration string    // the digest of the one in force, before the page's preview confirmed it
	Deadline    time.Time // of the approval that it offered; zero for the proposal's own
}

// shownToken stands for all that a reader was shown. A page changes nothing, so the terms may not be stored yet: the
// token carries the time that they were worked out for, and the same terms are worked out again from it.
func (s *step) shownToken(r *casefile.Request, page shownPage) string {
	at, terms, deadline := s.OfferedAt().Unix(), "", int64(0)
	if r.Offer != nil {
		terms = r.Offer.Digest() + r.Offer.Definition
		deadline = cmp.Or(page.Deadline, r.Offer.Proposal.ExpiresAt).Unix()
	}
	all := s.sign("shown", at, deadline, s.Actor.ID, r.ID, page.Declaration, s.Policy.Company.SHA256(), terms,
		r.Verdict.EarlierKeys(), r.Verdict.Unclear, r.Verdict.Reported)
	return fmt.Sprintf("%d.%s.%s.%d.%s", at, page.Declaration, s.sign("shown at", at), deadline, all)
}

// shownAsStored is shownToken, for a request that is shown as it is stored.
func (s *step) shownAsStored(r *casefile.Request) string {
	return s.shownToken(r, shownPage{Declaration: s.Case.DeclarationDigest()})
}

// sign vouches for values, for one purpose and in this case only.
func (s *step) sign(purpose string, facts ...any) string {
	return hex.EncodeToString(s.gate.Key(string(ident.Encode([]any{purpose, s.Case.ID, facts})))[:16])
}

// recallShown checks that the declaration is still the one that was shown, and has offers worked out for when that was.
// The time has a signature of its own, since it is needed before the rest can be checked.
func (s *step) recallShown(shown string) (shownPage, error) {
	parts := strings.Split(shown, ".")
	if len(parts) != 5 || parts[1] != s.Case.DeclarationDigest() {
		return shownPage{}, casefile.ErrChanged
	}
	at, err := strconv.ParseInt(parts[0], 10, 64)
	deadline, deadlineErr := strconv.ParseInt(parts[3], 10, 64)
	s.OfferTime = time.Unix(at, 0).UTC()
	if cmp.Or(err, deadlineErr) != nil || !hmac.Equal([]byte(parts[2]), []byte(s.sign("shown at", at))) || s.Now.Sub(s.OfferTime) > pageLifetime {
		return shownPage{}, casefile.ErrChanged
	}
	return shownPage{parts[1], time.Unix(deadline, 0).UTC()}, nil
}
