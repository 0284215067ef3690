// Replay sends tau2-bench's retail tool calls, unchanged, through conversations with the gate, and prints each
// decision as a line of JSON.
package main

import (
	"context"
	"net/http"
	"time"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/examples/retail"
	"github.com/handfast/handfast/examples/retail/office"
	"github.com/handfast/handfast/internal/gate"
)

func main() { harness.Main("db.json", "id, task, user_id, tool and arguments", run) }

var run = harness.ByTask(func(ctx context.Context, dataDir string) (*harness.Stage, error) { return newStage(ctx, dataDir, nil) }, newTask)

func newStage(ctx context.Context, dataDir string, configure func(*gate.Config)) (*harness.Stage, error) {
	records, err := office.Load(dataDir)
	if err != nil {
		return nil, err
	}
	return harness.NewStage(ctx, harness.Example{
		Files: retail.Files, OfficeAddress: retail.OfficeAddress, Now: time.Now, Configure: configure,
		NewOffice: func() http.Handler { return office.New(records) },
	})
}
