// Replay sends tau2-bench's telecom tool calls, unchanged, through the proxy, and prints each decision as a line of JSON.
package main

import (
	"context"
	"net/http"
	"os"
	"time"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/examples/telecom"
	"github.com/handfast/handfast/examples/telecom/office"
)

func main() { harness.Main("db.json", "id, task, user_id, tool and arguments", run) }

var run = harness.ByTask(newStage, newTask)

func newStage(ctx context.Context, dataDir string) (*harness.Stage, error) {
	records, err := office.Load(os.DirFS(dataDir))
	if err != nil {
		return nil, err
	}
	return harness.NewStage(ctx, harness.Example{
		Files: telecom.Files, OfficeAddress: telecom.OfficeAddress, Now: time.Now,
		NewOffice: func() http.Handler { return office.New(records) },
	})
}
