package harness

import (
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/view"
)

// Task is a run of calls on fresh records.
type Task interface {
	// Play takes one call, and returns how it ended.
	Play(ctx context.Context, call jsontext.Value) (view.Request, error)
}

// ByTask returns a replay that plays each task from a fresh start, and then prints every call's line in the order of the file.
func ByTask[T Task](newStage func(ctx context.Context, dataDir string) (*Stage, error), newTask func(context.Context, *Stage) (T, error)) Replay {
	return func(ctx context.Context, dataDir, callsFile string, out, reasons io.Writer) error {
		calls, err := ReadCalls(callsFile)
		if err != nil {
			return err
		}
		stage, err := newStage(ctx, dataDir)
		if err != nil {
			return err
		}
		defer stage.Close()
		results := make([]view.Request, len(calls))
		for _, places := range Tasks(calls) {
			task, err := newTask(ctx, stage)
			if err != nil {
				return err
			}
			for _, i := range places {
				if results[i], err = task.Play(ctx, calls[i].JSON); err != nil {
					return fmt.Errorf("the call %s: %w", calls[i].ID, err)
				}
			}
		}
		for i, c := range calls {
			if err := Print(out, reasons, c, results[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

// Tasks groups the places of the calls by task, wherever they are in the file. A call that has none stands alone.
func Tasks(calls []Call) (tasks [][]int) {
	found := map[string]int{}
	for i, c := range calls {
		n, ok := found[string(c.Task)]
		if !ok || c.Task == nil || c.Task.Kind() == 'n' {
			n, tasks = len(tasks), append(tasks, nil)
			found[string(c.Task)] = n
		}
		tasks[n] = append(tasks[n], i)
	}
	return tasks
}
