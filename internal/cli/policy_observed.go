package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/observed"
	"github.com/handfast/handfast/internal/store"
)

func policyObservedCommand() *cobra.Command {
	var asJSON bool
	var days, examples uint16
	var asTest string
	cmd := &cobra.Command{
		Use:   "observed",
		Short: "Show what would have been decided of the calls that were only observed",
		Long: "For each tool that the proxy has observed, show how many calls would have been allowed, put to the customer to\n" +
			"confirm, reviewed by staff or denied, with the reasons and examples. Nothing is written.",
		Args: cobra.NoArgs,
	}
	flags := addLogFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().Uint16Var(&days, "days", 30, "count today and the days before it, this `number` in all")
	cmd.Flags().Uint16Var(&examples, "examples", 1, "show this `number` of examples for each reason")
	cmd.Flags().StringVar(&asTest, "test", "", "print the call with this `ID` as a case for policy_test.yaml")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return flags.withStore(cmd, func(s *store.Store) error {
			if asTest != "" {
				call, err := observed.Find(cmd.Context(), s, strings.TrimSpace(asTest))
				if err != nil {
					return err
				}
				text, err := call.TestCase()
				fmt.Fprint(cmd.OutOrStdout(), text)
				return err
			}
			tools, err := observed.Report(cmd.Context(), s, time.Now().AddDate(0, 0, 1-int(max(days, 1))), int(examples))
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, map[string][]*observed.Tool{"tools": tools})
			}
			return printObserved(cmd.OutOrStdout(), tools)
		})
	}
	return cmd
}

func printObserved(out io.Writer, tools []*observed.Tool) error {
	line := linesTo(out)
	if len(tools) == 0 {
		line("No call has been observed. A tool is observed while the policy gives it observe: true.")
		return nil
	}
	line("Every call went through. This is what the policy would have decided.")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Tool\tCalls\tAllowed\tTo confirm\tTo review\tDenied\tUnchecked")
	for _, t := range tools {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\n", t.Tool, t.Calls, t.Allowed, t.Confirmed, t.Reviewed, t.Denied, t.Unchecked)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, t := range tools {
		if len(t.Reasons)+len(t.Examples) > 0 {
			line("")
			line("%s", t.Tool)
		}
		for _, r := range t.Reasons {
			line("  %d %s for %s", r.Calls, r.Would, r.Code)
		}
		for _, c := range t.Examples {
			line("  %s  %s", c.ID, describeCall(c))
			line("    %s", describeWould(c.Verdict))
		}
	}
	return nil
}

func describeCall(c observed.Call) string {
	return fmt.Sprintf("%.200s for %s", cmp.Or(string(c.Arguments), "(arguments not kept)"), cmp.Or(c.Account, "a caller who was not identified"))
}

func describeWould(v observed.Verdict) string {
	if len(v.Reasons) == 0 {
		return string(v.Would)
	}
	return fmt.Sprintf("%s (%s): %s", v.Would, strings.Join(v.Reasons, ", "), v.Why)
}

func printObservedReplay(out io.Writer, r observed.Replayed) {
	if r.Calls+r.Older == 0 {
		return
	}
	line := linesTo(out)
	for _, c := range r.Changes {
		line("%s  %s  %s", c.Call.ID, c.Call.Tool, describeCall(c.Call))
		line("  was    %s", describeWould(c.Call.Verdict))
		if c.Now.Would != "" {
			line("  now    %s", describeWould(c.Now))
		}
		for _, lack := range c.Lacks {
			line("  lacks  %s", lack)
		}
	}
	if more := r.Changed + r.Uncertain - int64(len(r.Changes)); more > 0 {
		line("%d more are not listed; raise --limit to see them.", more)
	}
	line("Observed calls replayed: %d. The same: %d. Changed: %d. Uncertain: %d.", r.Calls, r.Same, r.Changed, r.Uncertain)
	if r.Older > 0 {
		line("%d older ones were not tried.", r.Older)
	}
}
