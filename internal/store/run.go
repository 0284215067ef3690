package store

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/handfast/handfast/internal/due"
)

// run is one row of the log: the events that one change added to one stream. They repeat each other's IDs, so they pack
// well together, and they share one set of keys and one hash.
type run struct {
	Stream  string
	At      time.Time
	Refs    string    // each event's, a line each
	EraseAt time.Time // the earliest of the events'
	Body    []byte    // the rest of each event, packed

	// Links has what goes into the hash chain for each event. It is not kept in the log, where Body has the same.
	Links []chained
}

type chained struct {
	Kind   string
	Digest []byte
}

// runsOf groups sealed events.
func runsOf(events []Event) (runs []run) {
	for len(events) > 0 {
		n := slices.IndexFunc(events, func(e Event) bool { return e.Stream != events[0].Stream })
		if n < 0 {
			n = len(events)
		}
		runs, events = append(runs, runOf(events[:n])), events[n:]
	}
	return runs
}

func runOf(events []Event) run {
	r := run{Stream: events[0].Stream, At: events[0].At, Links: make([]chained, len(events))}
	refs, body := make([]string, len(events)), scratch.Get().(*[]byte)
	defer release(body)
	for i, e := range events {
		refs[i], r.Links[i], r.EraseAt = e.Ref, chained{e.Kind, e.Digest}, due.Earliest(r.EraseAt, e.EraseAt)
		*body = e.appendTo(*body)
	}
	r.Refs, r.Body = strings.Join(refs, "\n"), pack(*body)
	return r
}

// appendTo writes five fields, each after its length. The digest is left empty while it can be worked out from the body.
func (e Event) appendTo(data []byte) []byte {
	var eraseAt, digest []byte
	if !e.EraseAt.IsZero() {
		eraseAt = protowire.AppendVarint(nil, uint64(e.EraseAt.UnixMicro()))
	}
	if e.Body == nil {
		digest = e.Digest
	}
	for _, field := range [...][]byte{[]byte(e.Kind), eraseAt, digest, e.Salt, e.Body} {
		data = protowire.AppendBytes(data, field)
	}
	return data
}

// readFrom reverses appendTo, and returns what follows.
func (e *Event) readFrom(data []byte) (rest []byte, ok bool) {
	var kind, eraseAt []byte
	for _, field := range [...]*[]byte{&kind, &eraseAt, &e.Digest, &e.Salt, &e.Body} {
		value, n := protowire.ConsumeBytes(data)
		if n < 0 {
			return nil, false
		}
		if data = data[n:]; len(value) > 0 {
			*field = slices.Clip(value)
		}
	}
	e.Kind = string(kind)
	if micro, n := protowire.ConsumeVarint(eraseAt); n > 0 {
		e.EraseAt = time.UnixMicro(int64(micro)).UTC()
	}
	return data, true
}

// logRow is a row of the log as it is read. One that has a kind is a single event, as format 1 wrote them.
// Any other is a run, with the position and hash of its last event.
type logRow Event

func logRowFields(r *logRow) []any {
	return []any{&r.Position, &r.Stream, &r.Ref, &r.Kind, (*micros)(&r.At), &r.Digest, &r.Hash,
		(*micros)(&r.EraseAt), &r.Salt, &r.Body}
}

// events unpacks a row. Where it is damaged, an event's body is the whole row's, so that it fails its own checks
// and hides no other row.
func (r logRow) events() []Event {
	if r.Body = unpack(r.Body); r.Kind != "" {
		return []Event{Event(r)}
	}
	refs, rest := strings.Split(r.Ref, "\n"), r.Body
	events := make([]Event, len(refs))
	for i, ref := range refs {
		e, after := &events[i], len(refs)-1-i
		*e = Event{Stream: r.Stream, Ref: ref, At: r.At, Position: r.Position - int64(after)}
		var ok bool
		if rest, ok = e.readFrom(rest); !ok || after == 0 && len(rest) > 0 {
			e.Body, e.EraseAt = r.Body, r.EraseAt
		}
		if e.Body != nil || e.Digest == nil {
			e.Digest = e.BodyDigest()
		}
	}
	events[len(events)-1].Hash = r.Hash
	return events
}
