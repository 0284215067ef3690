package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// Event is one entry of a tenant's log. Only its salt and body can hold personal data, and both can be erased.
type Event struct {
	Stream  string // a case's ID, or whatever else the event belongs to
	Ref     string // names it within the stream, if anything refers to it
	Kind    string
	Body    []byte // nil once erased
	EraseAt time.Time

	// The store sets the rest.
	Position int64 // from 0
	At       time.Time
	Salt     []byte
	Digest   []byte
	Hash     []byte // nil unless the event is the last of its row
}

// SaltSize is the length of every salt, which fixes where the body begins in what is hashed.
const SaltSize = 16

// BodyDigest is what the log keeps of an erased body. The salt stops anyone from testing a guess against it.
func (e Event) BodyDigest() []byte {
	h := sha256.New()
	h.Write(e.Salt)
	h.Write(e.Body)
	return h.Sum(nil)
}

// ChainHash binds the event to the hash of the one before it.
func (e Event) ChainHash(previous []byte) []byte {
	data := append(make([]byte, 0, 256), previous...)
	data = binary.BigEndian.AppendUint64(data, uint64(e.Position))
	data = binary.BigEndian.AppendUint64(data, uint64(e.At.UnixMicro()))
	for _, field := range []string{e.Stream, e.Ref, e.Kind} {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(field))), field...)
	}
	sum := sha256.Sum256(append(data, e.Digest...))
	return sum[:]
}

// Head is the end of a log. An empty log's hash is all zeros.
type Head struct {
	Size int64
	Hash []byte
}

const (
	eventColumns = `position, stream, ref, kind, at, digest, hash, erase_at, salt, body`
	selectEvents = `SELECT ` + eventColumns + ` FROM events WHERE tenant = $1 `
)

var (
	selectStream = declare(selectEvents + `AND stream = $2 ORDER BY position DESC LIMIT $3`)
	selectNamed  = lookup(selectEvents + `AND stream = $2 AND replace(ref, $3, '') <> ref`) // its refs contain $3
	selectLog    = declare(selectEvents + `AND position >= $2 ORDER BY position LIMIT $3`)
	selectHead   = declare(`SELECT log_entries, log_hash FROM tenants WHERE name = $1`)
)

// events reads rows of the log, and returns their events in the log's order.
func (s *Store) events(ctx context.Context, st statement, a args) (events []Event, err error) {
	rows, err := all(ctx, s, st, a, logRowFields)
	slices.SortFunc(rows, byPosition)
	for _, row := range rows {
		events = append(events, row.events()...)
	}
	return events, err
}

func byPosition(a, b logRow) int { return cmp.Compare(a.Position, b.Position) }

// Stream returns a stream's latest events, newest first.
func (s *Store) Stream(ctx context.Context, stream string, limit int) ([]Event, error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	events, err := s.events(ctx, selectStream, args{stream, limit})
	slices.Reverse(events)
	return events[:min(limit, len(events))], err
}

// Event returns the latest event with a ref, or ErrNotFound if there is none or it was erased.
func (s *Store) Event(ctx context.Context, stream, ref string) (Event, error) {
	e, err := s.chainedEvent(ctx, stream, ref)
	if errors.Is(err, ErrNotFound) && s.db.parallel {
		if err = s.catchUp(ctx); err == nil {
			e, err = s.chainedEvent(ctx, stream, ref)
		}
	}
	return e, err
}

func (s *Store) chainedEvent(ctx context.Context, stream, ref string) (Event, error) {
	events, err := s.events(ctx, selectNamed, args{stream, ref})
	for _, e := range slices.Backward(events) {
		if e.Ref == ref && e.Body != nil {
			return e, nil
		}
	}
	return Event{}, cmp.Or(err, ErrNotFound)
}

// Log pages through the whole log in order. It returns up to so many whole rows, from the one that holds a position.
func (s *Store) Log(ctx context.Context, from int64, rows int) ([]Event, error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	return s.events(ctx, selectLog, args{from, rows})
}

// Head returns the end of the log.
func (s *Store) Head(ctx context.Context) (h Head, err error) {
	if err := s.catchUp(ctx); err != nil {
		return h, err
	}
	err = s.one(ctx, selectHead, nil, &h.Size, &h.Hash)
	return h, err
}

// seal gives an event its time, salt and digest, which is the part of logging it that needs no lock.
func (e *Event) seal(at time.Time) {
	e.At, e.Salt = at, make([]byte, SaltSize)
	rand.Read(e.Salt)
	e.Digest = e.BodyDigest()
}
