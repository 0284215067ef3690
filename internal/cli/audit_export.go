package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

func auditExportCommand() *cobra.Command {
	var caseID, from, to string
	var asCSV bool
	cmd := &cobra.Command{
		Use:   "export (--case ID | --csv [--from DAY] [--to DAY])",
		Short: "Print a case's assessments as JSON, or the ledger as CSV",
		Args:  cobra.NoArgs,
	}
	flags := addLogFlags(cmd)
	cmd.Flags().StringVar(&caseID, "case", "", "print the assessments of the case with this `ID`")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print the ledger")
	cmd.Flags().StringVar(&from, "from", "", "the first `day` in UTC, such as 2027-03-01, or an RFC 3339 time")
	cmd.Flags().StringVar(&to, "to", "", "the last `day` in UTC, or an RFC 3339 time to stop before")
	cmd.Flags().Bool("json", false, "print JSON, as --case always does")
	cmd.MarkFlagsOneRequired("case", "csv")
	for _, pair := range [][]string{{"case", "csv"}, {"case", "from"}, {"case", "to"}, {"csv", "json"}} {
		cmd.MarkFlagsMutuallyExclusive(pair...)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		start, end, err := readPeriod(from, to)
		if err != nil {
			return err
		}
		return flags.withStore(cmd, func(s *store.Store) error {
			if asCSV {
				return audit.WriteCSV(cmd.Context(), cmd.OutOrStdout(), s, start, end)
			}
			return exportCase(cmd, s, strings.ToLower(strings.TrimSpace(caseID)))
		})
	}
	return cmd
}

func exportCase(cmd *cobra.Command, s *store.Store, caseID string) error {
	assessments, err := audit.Assessments(cmd.Context(), s, caseID)
	if refuse.KindOf(err) == refuse.NotFound {
		return fmt.Errorf("this tenant has no case %q; check the ID and --tenant", caseID)
	} else if err != nil {
		return fmt.Errorf("case %q: %w", caseID, err)
	}
	if len(assessments) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "This case has no assessments: nothing was asked for in it, or they have been erased.")
	}
	return printJSON(cmd, assessments)
}

func readPeriod(from, to string) (start, end time.Time, err error) {
	start, fromErr := readBound("--from", from, 0)
	end, toErr := readBound("--to", to, 1)
	if err = errors.Join(fromErr, toErr); err == nil && !end.IsZero() && !end.After(start) {
		err = errors.New("--to is before --from")
	}
	return start, end, err
}

// readBound reads a time, or a day, to which it adds a number of days.
func readBound(flag, text string, days int) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.AddDate(0, 0, days), nil
	}
	if at, ok := sh.ParseTime(text); ok {
		return at, nil
	}
	return time.Time{}, fmt.Errorf("%s %q is not a date: write a day such as 2027-03-01, or a time such as 2027-03-01T09:00:00Z", flag, text)
}
