package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/observed"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/policy"
)

func policyReplayCommand() *cobra.Command {
	var asJSON bool
	var limit int
	cmd := &cobra.Command{
		Use:   "replay [DRAFT]",
		Short: "Make stored decisions again, and show what a draft would change",
		Long: "Show which stored decisions and observed calls a draft policy would change.\nWith no draft, check that each comes out the same\n" +
			"under the policy that it was made under, and exit 1 if any does not. Nothing is written or carried out.",
		Args: cobra.MaximumNArgs(1),
	}
	flags := addLogFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().IntVar(&limit, "limit", 100, "list at most this `number` of decisions; all are counted")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var draft *policy.Policy
		if len(args) > 0 {
			if draft, err = loadPolicy(cmd, args[0]); err != nil {
				return reportFaults(cmd, err, asJSON)
			}
		}
		var r replayReport
		err = flags.withStore(cmd, func(s *store.Store) (err error) {
			if r.Replayed, err = audit.Replay(cmd.Context(), s, draft, limit); err == nil && draft != nil {
				r.Observed, err = observed.Replay(cmd.Context(), s, draft, limit)
			}
			return err
		})
		if err != nil {
			return err
		}
		return printResult(cmd, asJSON, r, draft != nil || r.Changed == 0, func(out io.Writer) {
			printReplay(out, r.Replayed)
			printObservedReplay(out, r.Observed)
		})
	}
	return cmd
}

type replayReport struct {
	audit.Replayed
	Observed observed.Replayed `json:"observed,omitzero"`
}

func printReplay(out io.Writer, r audit.Replayed) {
	line := linesTo(out)
	for _, c := range r.Changes {
		line("%s  %s  %s", c.At.Format(time.RFC3339), c.ActionType, c.CaseID)
		line("  was    %s", describeVerdict(c.Was))
		if c.Now.Decision != "" {
			line("  now    %s", describeVerdict(c.Now))
		}
		for _, t := range c.Terms {
			line("  term   %s: %s -> %s", t.Term, t.Was, t.Now)
		}
		for _, lack := range c.Lacks {
			line("  lacks  %s", lack)
		}
	}
	if more := r.Changed + r.Uncertain - int64(len(r.Changes)); more > 0 {
		line("%d more are not listed; raise --limit to see them.", more)
	}
	line("Decisions replayed: %d. The same: %d. Changed: %d. Uncertain: %d.", r.Decisions, r.Same, r.Changed, r.Uncertain)
	if r.TermsUnknown > 0 {
		line("For %d the offer could not be made again, so the stored terms were decided.", r.TermsUnknown)
	}
	if r.CapsDiffer {
		line("The draft has other caps. They are not replayed, since the company's totals at the time were not stored.")
	}
}

func describeVerdict(v audit.Verdict) string {
	if len(v.Reasons) == 0 {
		return string(v.Decision)
	}
	return fmt.Sprintf("%s (%s)", v.Decision, strings.Join(v.Reasons, ", "))
}
