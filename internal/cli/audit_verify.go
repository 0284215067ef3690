package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/mod/sumdb/note"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

func auditVerifyCommand() *cobra.Command {
	var files, keys []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify [--checkpoint FILE...]",
		Short: "Look for entries that were edited, removed or cut off",
		Long: "Check the log and the ledger, by default against the checkpoints in the data folder. The server may be running.\n" +
			"Exits 0 if nothing was found, 1 for tampering, and 2 if it could not check.",
	}
	flags := addLogFlags(cmd)
	cmd.Flags().StringArrayVar(&files, "checkpoint", nil, "a checkpoint `file`, or a folder of them, in place of the data folder's")
	cmd.Flags().StringArrayVar(&keys, "key", nil, "a `public` key or its file, in place of the data folder's; may be repeated")
	addJSONFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, more []string) error {
		return withFolder(cmd, flags, func(s *store.Store, folder audit.Folder) error {
			checkpoints, err := gatherCheckpoints(folder, s.Name(), append(files, more...), keys)
			var report audit.Report
			if errors.Is(err, audit.ErrTampered) {
				report = audit.Forged(s.Name(), err)
			} else if err != nil {
				return err
			} else if report, err = audit.Verify(cmd.Context(), s, checkpoints, time.Now()); err != nil {
				return err
			}
			return printResult(cmd, asJSON, report, report.Intact, func(out io.Writer) { printReport(out, report) })
		})
	}
	return cmd
}

func gatherKeys(folder audit.Folder, given []string) (keys []note.Verifier, err error) {
	if len(given) == 0 {
		return folder.Keys()
	}
	keys = make([]note.Verifier, len(given))
	for i, keyOrFile := range given {
		keys[i], err = audit.ReadKey(keyOrFile)
		if err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func gatherCheckpoints(folder audit.Folder, tenant string, places, givenKeys []string) (all []audit.Checkpoint, err error) {
	keys, err := gatherKeys(folder, givenKeys)
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return audit.ReadCheckpoints(folder.CheckpointDir(), tenant, keys)
	}
	for _, place := range places {
		found := make([]audit.Checkpoint, 1)
		if info, statErr := os.Stat(place); statErr == nil && info.IsDir() {
			found, err = audit.ReadCheckpoints(place, tenant, keys)
		} else {
			found[0], err = audit.ReadCheckpoint(place, tenant, keys)
		}
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no *.checkpoint files; name the files themselves", place)
		}
		all = append(all, found...)
	}
	return all, nil
}

func printReport(out io.Writer, r audit.Report) {
	if !r.Intact {
		fmt.Fprintf(out, "Tenant %s: TAMPERING FOUND\n", r.Tenant)
		for _, fault := range r.Faults {
			fmt.Fprintf(out, "  %s: %s\n", fault.Kind, sh.Printable(fault.Detail))
		}
		if more := r.FaultCount - int64(len(r.Faults)); more > 0 {
			fmt.Fprintf(out, "  and %d more\n", more)
		}
		return
	}
	fmt.Fprintf(out, "Tenant %s: no tampering found\n", r.Tenant)
	fmt.Fprintf(out, "  Log entries    %d, of which %d erased on record\n", r.Entries, r.Erased)
	fmt.Fprintf(out, "  Ledger lines   %d compared with the log\n", r.LedgerChecked)
	if r.Checkpoints > 0 {
		fmt.Fprintf(out, "  Checkpoints    %d, the latest for %d entries at %s\n", r.Checkpoints, r.Covered, r.CoveredAt.Format(time.RFC3339))
	}
	for _, limit := range r.Unproved {
		fmt.Fprintln(out, "Not proved:", limit)
	}
}
