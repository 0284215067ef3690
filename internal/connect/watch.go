package connect

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// Call is a call to a back office, as an operator is shown it. It leaves out the base URL and the headers, which hold credentials.
type Call struct {
	Place  string         `json:"place,omitzero"` // in the configuration
	Target string         `json:"target"`         // such as GET /orders/1042, or a tool's name
	Body   jsontext.Value `json:"body,omitzero"`
}

// Exchange is a call that was made, and what came of it.
type Exchange struct {
	Call   `json:",inline"`
	Status int            `json:"status,omitzero"` // HTTP only
	Answer jsontext.Value `json:"answer,omitzero"`
	Error  string         `json:"error,omitzero"`
}

// AsJSON returns content that is JSON as it is, and any other as a JSON string.
func AsJSON(content []byte) jsontext.Value {
	if len(content) == 0 {
		return nil
	} else if jsontext.Value(content).IsValid() {
		return content
	}
	return quoted(string(content))
}

type watcherKey struct{}

// Watch has connectors tell of each exchange that they make under the context.
func Watch(ctx context.Context, watcher func(Exchange)) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// Watched reports whether anybody wants to be told of exchanges.
func Watched(ctx context.Context) bool { return ctx.Value(watcherKey{}) != nil }

// Report tells the context's watcher, which there must be, of an exchange and of any error that ended it.
func Report(ctx context.Context, e Exchange, err error) {
	if err != nil {
		e.Error = err.Error()
	}
	ctx.Value(watcherKey{}).(func(Exchange))(e)
}

// Previewer is an Executor that can show what it would do with an order.
type Previewer interface {
	// Preview makes only calls that change nothing.
	Preview(ctx context.Context, o Order) (Preview, error)
}

// Preview is what carrying an order out would come to.
type Preview struct {
	Calls []Call         `json:"would_send,omitzero"`
	Data  jsontext.Value `json:"data,omitzero"` // for information: what the agent would be given
	// LookUp is what a look-up says of the order before it is sent, which should be that it is absent.
	LookUp string `json:"look_up,omitzero"`
}
