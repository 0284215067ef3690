package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/store"
)

type restoreReport struct {
	store.Snapshot
	SetAside []string `json:"checkpoints_set_aside"`
}

func restoreCommand() *cobra.Command {
	var flags config.Flags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into an empty database, with approvals voided and execution paused",
		Long: "Load a backup, all of it or nothing. The data of an older release is converted to this one's format, and the file\n" +
			"is left as it is. Exits 1 if the backup is damaged, and 2 if it could not run.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := restore(cmd, flags, args[0])
			if errors.Is(err, store.ErrBadBackup) {
				return invalidError{err}
			} else if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, report)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Restored %s\nUnspent approvals and grants are void, and execution is paused.\n"+
				"Everybody is signed out, but staff who were removed since then can sign in again until you disable them.\n"+
				"Every action needs a review until the actions, holds and declines since then are recorded: see Operations in the console.\n",
				describeSnapshot(report.Snapshot))
			for _, dir := range report.SetAside {
				fmt.Fprintln(cmd.OutOrStdout(), "Checkpoints that are newer than the backup were moved to", dir)
			}
			return nil
		},
	}
	addConfigFlags(cmd, &flags)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func restore(cmd *cobra.Command, flags config.Flags, name string) (report restoreReport, err error) {
	in, err := openInput(cmd, name)
	if err != nil {
		return report, err
	}
	defer in.Close()
	storage, tenants, err := config.Locate(flags)
	if err != nil {
		return report, reportFaults(cmd, err, false)
	}
	db, err := storage.Open(cmd.Context())
	if err != nil {
		return report, err
	}
	defer db.Close()
	report.Snapshot, err = db.Restore(cmd.Context(), in, func(s *store.Store) error {
		return gate.Restored(cmd.Context(), s, "handfast restore")
	})
	if err != nil {
		return report, err
	}
	for _, tenant := range tenants {
		dir, err := audit.FolderOf(storage.Data, tenant).SetAside(report.LogSize[tenant])
		if err != nil {
			return report, fmt.Errorf("the backup was restored, but the checkpoints that are newer could not be moved: %w", err)
		}
		if dir != "" {
			report.SetAside = append(report.SetAside, dir)
		}
	}
	return report, nil
}
