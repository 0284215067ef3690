package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/store"
)

func auditCommand() *cobra.Command {
	return group("audit", "Check the log, sign checkpoints of it, and give out records",
		auditCheckpointCommand(), auditExportCommand(), auditKeygenCommand(), auditVerifyCommand())
}

// withFolder runs do on a tenant's store and its folder of checkpoints. Tampering makes the exit code 1.
func withFolder(cmd *cobra.Command, flags *storeFlags, do func(*store.Store, audit.Folder) error) error {
	err := flags.withStore(cmd, func(s *store.Store) error { return do(s, audit.FolderOf(flags.Data, s.Name())) })
	if errors.Is(err, audit.ErrTampered) {
		return invalidError{err}
	}
	return err
}

type checkpointReport struct {
	Checkpoint    string    `json:"checkpoint"`
	Entries       int64     `json:"entries"`
	SignedAt      time.Time `json:"signed_at"`
	PublicKeyFile string    `json:"public_key_file"`
}

func auditCheckpointCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "checkpoint",
		Short: "Print a signed checkpoint of the log, to keep elsewhere",
		Long:  "Sign the end of the log, after checking that it extends the last checkpoint. Exits 1 if it does not.",
		Args:  cobra.NoArgs,
	}
	flags := addLogFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withFolder(cmd, flags, func(s *store.Store, folder audit.Folder) error {
			c, err := folder.Checkpoint(cmd.Context(), s, time.Now())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, checkpointReport{string(c.Signed), c.Size, c.At, folder.PublicKeyFile()})
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "Keep this elsewhere, with a copy of", folder.PublicKeyFile())
			_, err = cmd.OutOrStdout().Write(c.Signed)
			return err
		})
	}
	return cmd
}
