package audit

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/store"
)

const (
	pageSize = 256 // lines of the ledger
	pageRows = 64  // rows of the log, each with one entry or more
)

var emptyLog = store.Head{Hash: make([]byte, sha256.Size)}

// entries yields the log's entries from one position up to, and without, another.
func entries(ctx context.Context, s *store.Store, from, to int64) iter.Seq2[store.Event, error] {
	return func(yield func(store.Event, error) bool) {
		for from < to {
			page, err := s.Log(ctx, from, pageRows)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(store.Event{}, err)
				return
			}
			for _, e := range page {
				if from = e.Position + 1; e.Position >= to || !yield(e, nil) {
					return
				}
			}
			if len(page) < pageRows {
				return
			}
		}
	}
}

// chain follows a log from a known point.
type chain struct {
	*Report
	at       store.Head   // its hash is nil from a missing entry to the next stored hash
	unhashed int64        // how many entries have been read since the last stored hash
	ahead    []Checkpoint // not yet reached, by size
	blanked  positions    // entries with no body, whose erasure has not yet been read
}

// checkChain checks the entries after start, and returns the head that it checked up to.
func checkChain(ctx context.Context, s *store.Store, r *Report, start store.Head, checkpoints []Checkpoint) (store.Head, error) {
	c := chain{Report: r, at: start, blanked: positions{}, ahead: slices.Clone(checkpoints)}
	slices.SortFunc(c.ahead, func(a, b Checkpoint) int { return cmp.Compare(a.Size, b.Size) })
	head, err := s.Head(ctx)
	if err != nil {
		return head, err
	}
	from := start.Size
	if from == 0 {
		from = math.MinInt64 // so that nothing hides before the first entry
	}
	c.passCheckpoints()
	for e, err := range entries(ctx, s, from, head.Size) {
		if err != nil {
			return head, err
		}
		c.checkBody(e)
		c.checkHash(e)
		c.passCheckpoints()
	}
	c.checkEnd(head)
	return head, c.checkSince(ctx, s, head)
}

func (c *chain) checkBody(e store.Event) {
	c.Entries++
	switch {
	case e.Body == nil && e.Salt == nil:
		c.Erased++
		c.blanked.add(e.Position)
	case e.Body == nil:
		c.fault(Blanked, "entry %d has lost its body, though not as an erasure would", e.Position)
	case len(e.Salt) != store.SaltSize || !bytes.Equal(e.BodyDigest(), e.Digest):
		c.fault(Edited, "the body of entry %d does not match its digest", e.Position)
	default:
		c.readErasure(e)
	}
}

func (c *chain) readErasure(e store.Event) {
	var erased []int64
	if e.Kind == store.KindErased && json.Unmarshal(e.Body, &erased) == nil {
		for _, position := range erased {
			c.blanked.remove(position)
		}
	}
}

// checkHash checks that an entry follows from the one before it. It carries on from each stored hash, and not from the
// one that it worked out, so that one edit is one fault.
func (c *chain) checkHash(e store.Event) {
	var hash []byte
	switch {
	case e.Position < c.at.Size:
		c.fault(Added, "entry %d lies before the start of the log", e.Position)
		return
	case e.Position == c.at.Size+1:
		c.fault(Removed, "entry %d is missing", c.at.Size)
	case e.Position > c.at.Size:
		c.fault(Removed, "entries %d to %d are missing", c.at.Size, e.Position-1)
	case c.at.Hash != nil:
		hash = e.ChainHash(c.at.Hash)
	}
	c.at = store.Head{Size: e.Position + 1, Hash: hash}
	if e.Hash == nil {
		c.unhashed++
		return
	}
	switch {
	case hash == nil || bytes.Equal(hash, e.Hash):
	case c.unhashed == 0:
		c.fault(Edited, "entry %d does not match its hash, or does not follow from the entry before it", e.Position)
	default:
		c.fault(Edited, "entries %d to %d do not match their hash, or do not follow from the entry before them", e.Position-c.unhashed, e.Position)
	}
	c.at.Hash, c.unhashed = e.Hash, 0
}

func (c *chain) passCheckpoints() {
	for ; len(c.ahead) > 0 && c.ahead[0].Size <= c.at.Size; c.ahead = c.ahead[1:] {
		if next := c.ahead[0]; next.Size == c.at.Size && bytes.Equal(next.Hash, c.at.Hash) {
			c.Covered, c.CoveredAt = next.Size, next.At
		} else {
			c.fault(Rewritten, "the first %d entries are not those that %s vouches for", next.Size, next)
		}
	}
}

func (c *chain) checkEnd(head store.Head) {
	if c.at.Size < head.Size {
		c.fault(Truncated, "the log has %d entries, and its head says %d", c.at.Size, head.Size)
	} else if c.at.Size != head.Size || !bytes.Equal(c.at.Hash, head.Hash) {
		c.fault(Edited, "the log's head does not match its last entry")
	}
	if n := len(c.ahead); n > 0 {
		c.fault(Truncated, "the log has %d entries, and %s vouches for %d", c.at.Size, c.ahead[n-1], c.ahead[n-1].Size)
	}
}

// checkSince reads what a server has added meanwhile, since it may have erased bodies before they were read.
func (c *chain) checkSince(ctx context.Context, s *store.Store, checked store.Head) error {
	head, err := s.Head(ctx)
	if err != nil {
		return err
	}
	for e, err := range entries(ctx, s, checked.Size, head.Size) {
		if err != nil {
			return err
		}
		c.readErasure(e)
	}
	for position := range c.blanked.all() {
		c.fault(Blanked, "entry %d has lost its body, and no erasure is logged for it", position)
	}
	beyond, err := s.Log(ctx, head.Size, 1)
	if err != nil || len(beyond) == 0 {
		return err
	}
	// An entry and its head commit together, so a head that is read after the entry must include it.
	last := beyond[len(beyond)-1].Position
	if head, err = s.Head(ctx); err == nil && last >= head.Size {
		c.fault(Added, "entry %d lies beyond the log's head", last)
	}
	return err
}

// positions is a set that takes a few bits for each member.
type positions map[int64]uint64

func (p positions) add(n int64) { p[n>>6] |= 1 << (n & 63) }

func (p positions) remove(n int64) {
	if p[n>>6] &^= 1 << (n & 63); p[n>>6] == 0 {
		delete(p, n>>6)
	}
}

func (p positions) all() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, word := range slices.Sorted(maps.Keys(p)) {
			for bit := range int64(64) {
				if p[word]&(1<<bit) != 0 && !yield(word<<6|bit) {
					return
				}
			}
		}
	}
}
