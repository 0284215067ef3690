// Package harness puts a benchmark's tool calls through a real gate, before an example's back office.
package harness

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// Replay plays a file of calls against the records in a directory. It writes each decision to out, and its reasons to reasons.
type Replay func(ctx context.Context, dataDir, callsFile string, out, reasons io.Writer) error

// Main is a replay command. data names the files that its data directory holds, and members those of a call.
func Main(data, members string, run Replay) {
	log.SetFlags(0)
	dataDir := flag.String("data", "", "the `directory` with "+data)
	calls := flag.String("calls", "", "a `file` with a JSON object on each line: "+members)
	explain := flag.Bool("explain", false, "give the reasons for each decision on stderr")
	flag.Parse()
	if *dataDir == "" || *calls == "" || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	reasons := io.Discard
	if *explain {
		reasons = os.Stderr
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *dataDir, *calls, os.Stdout, reasons)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// Call has been read only as far as its ID and task, so that a fault inside it does not stop the others.
type Call struct {
	ID   jsontext.Value `json:"id"`
	Task jsontext.Value `json:"task"`
	JSON jsontext.Value `json:"-"`
}

// ReadCalls reads the whole file first, so that a broken one gives no partial result.
func ReadCalls(name string) ([]Call, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("read the calls: %w", err)
	}
	lenient := jsontext.AllowDuplicateNames(true)
	decoder := jsontext.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))), lenient)
	var calls []Call
	for {
		raw, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) && len(calls) > 0 {
			return calls, nil
		}
		var c Call
		if err == nil && (json.Unmarshal(raw, &c, lenient) != nil || c.ID == nil) {
			err = errors.New("this is another kind of value, or has none")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: call %d must be a JSON object in UTF-8, with an id: %w", name, len(calls)+1, err)
		}
		c.JSON = raw.Clone()
		calls = append(calls, c)
	}
}

// Line is what a replay prints for one call.
type Line struct {
	ID       jsontext.Value `json:"id"`
	Decision sh.Decision    `json:"decision"`
}

// Print writes a call's line, and the reasons for its decision.
func Print(out, reasons io.Writer, c Call, result view.Request) error {
	for _, reason := range result.Reasons {
		fmt.Fprintf(reasons, "%s %s: %s\n", c.ID, reason.Code, reason.Explanation)
	}
	return json.MarshalEncode(jsontext.NewEncoder(out), Line{c.ID, result.Decision})
}

// Refused stands for a call from which no request can be made.
func Refused(cause error) view.Request {
	return view.Request{Decision: sh.Deny, Reasons: []sh.Reason{{Code: "NOT_A_REQUEST", Explanation: cause.Error()}}}
}
