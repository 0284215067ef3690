package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/policytest"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

func policyTestCommand() *cobra.Command {
	var asJSON, strict bool
	cmd := &cobra.Command{
		Use:   "test [POLICY [TESTS...]]",
		Short: "Run a policy's tests, and list the rules that no case reaches",
		Long: "Run a policy's tests on a fixed clock. The tests of policy.yaml are by default in policy_test.yaml beside it.\n" +
			"Exits 0 if all pass, 1 if any fails or a file is invalid, and 2 if a file could not be read.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{defaultPolicyFile}
			}
			suite, err := runPolicyTests(cmd, args[0], args[1:])
			if err != nil {
				return reportFaults(cmd, err, asJSON)
			}
			r := testReport{suite.Failed(), suite.Outcomes, suite.Unreached()}
			good := r.Failed == 0 && (!strict || len(r.Unreached) == 0)
			return printResult(cmd, asJSON, r, good, func(out io.Writer) { printOutcomes(out, args[0], r) })
		},
	}
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&strict, "strict", false, "fail if there is a rule that no case reaches")
	return cmd
}

type testReport struct {
	Failed    int                    `json:"failed"`
	Cases     []policytest.Outcome   `json:"cases"`
	Unreached []policytest.Unreached `json:"unreached_rules"`
}

func runPolicyTests(cmd *cobra.Command, policyFile string, files []string) (*policytest.Suite, error) {
	p, err := loadPolicy(cmd, policyFile)
	if err != nil {
		return nil, err
	}
	if extension := filepath.Ext(policyFile); len(files) == 0 {
		files = []string{strings.TrimSuffix(policyFile, extension) + "_test" + extension}
	}
	suite := &policytest.Suite{Policy: p}
	for _, name := range files {
		source, err := readInput(cmd, name, yamldoc.MaxBytes)
		if err != nil {
			return nil, fmt.Errorf("reading the tests: %w", err)
		}
		if err := suite.Run(name, source); err != nil {
			return nil, err
		}
	}
	return suite, nil
}

func printOutcomes(out io.Writer, policyFile string, r testReport) {
	for _, outcome := range r.Cases {
		if len(outcome.Problems) > 0 {
			fmt.Fprintf(out, "%s:%d: FAIL %q\n", outcome.File, outcome.Line, outcome.Name)
		}
		for _, problem := range outcome.Problems {
			fmt.Fprintln(out, "   ", sh.Printable(problem))
		}
	}
	for _, rule := range r.Unreached {
		fmt.Fprintf(out, "%s:%d: no case reaches the rule %s of %s\n", policyFile, rule.Line, rule.Code, rule.ActionType)
	}
	fmt.Fprintf(out, "%d passed, %d failed\n", len(r.Cases)-r.Failed, r.Failed)
}
