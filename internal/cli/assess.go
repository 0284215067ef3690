package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/sh"
)

type assessFiles struct{ policy, consumer, proposal, context, record string }

func assessCommand() *cobra.Command {
	var files assessFiles
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "assess --consumer FILE --proposal FILE [--policy FILE] [--context FILE]",
		Short: "Decide one proposal, offline",
		Long: "Decide one proposal as the server would, taking the context on trust. Nothing is stored or carried out.\n" +
			"Exits 0 whatever the decision, 1 if an input is invalid, and 2 if one could not be read.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := files.read(cmd)
			if err != nil {
				return reportFaults(cmd, err, false)
			}
			result := assess.Decide(in)
			if !asJSON {
				explainDecision(cmd.OutOrStdout(), in.Proposal, result)
				return nil
			}
			return printJSON(cmd, assess.Assessment(in, result, assess.Meta{
				ID: "dry-run-" + rand.Text(), InteractionID: "dry-run", Profile: sh.Participation,
				AssessorRef: "handfast assess: a dry run, with the context taken on trust",
			}))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&files.policy, "policy", defaultPolicyFile, "the company's policy")
	flags.StringVar(&files.consumer, "consumer", "", "the consumer's SH-1.2 declaration")
	flags.StringVar(&files.proposal, "proposal", "", "the frozen proposal")
	flags.StringVar(&files.context, "context", "", "what the company has established: the time, account, facts and evidence")
	flags.StringVar(&files.record, "record", "", "the terms record that the proposal names")
	flags.BoolVar(&asJSON, "json", false, "print an SH-1.2 action assessment")
	return cmd
}

func (f assessFiles) read(cmd *cobra.Command) (in assess.Input, err error) {
	if f.consumer == "" || f.proposal == "" {
		return in, errors.New("assess needs --consumer and --proposal: see handfast assess --help")
	}
	names := []string{f.policy, f.consumer, f.proposal, f.context, f.record}
	if first := slices.Index(names, "-"); first >= 0 && slices.Contains(names[first+1:], "-") {
		return in, errors.New("only one input can be standard input")
	}
	in.Policy, err = loadPolicy(cmd, f.policy)
	if err != nil {
		return in, err
	}
	err = errors.Join(
		parseInput(cmd, f.consumer, func(data []byte) (err error) { in.Consumer, err = sh.ParseDeclaration(data); return }),
		parseInput(cmd, f.proposal, func(data []byte) (err error) { in.Proposal, err = sh.ParseProposal(data); return }),
		parseInput(cmd, f.record, func(data []byte) error { return sh.Decode(data, &in.Record) }),
		parseInput(cmd, f.context, func(data []byte) error {
			if err := sh.Decode(data, &in.Context); err != nil {
				return err
			}
			return in.Context.Validate()
		}),
	)
	if in.Context.Now.IsZero() {
		in.Context.Now = time.Now().UTC()
	}
	return in, err
}

// parseInput reads a JSON input, if one is named, and says which it was if it is invalid.
func parseInput(cmd *cobra.Command, name string, parse func([]byte) error) error {
	if name == "" {
		return nil
	}
	data, err := readInput(cmd, name, sh.MaxDocumentBytes)
	if err != nil {
		return err
	}
	if err := parse(data); err != nil {
		return invalidError{fmt.Errorf("%s is invalid:\n%w", name, err)}
	}
	return nil
}

var verdicts = map[sh.Decision]string{
	sh.Allow:    "ALLOW: %s may go ahead.",
	sh.Deny:     "DENY: %s cannot go ahead on these terms.",
	sh.Hold:     "HOLD: %s has to wait.",
	sh.Escalate: "ESCALATE: %s goes to a person.",
}

func explainDecision(out io.Writer, p sh.Proposal, result assess.Result) {
	line := linesTo(out)
	subject := "the " + p.ActionType
	if p.Financial != nil {
		subject += " of " + p.Financial.String()
	}
	line(verdicts[result.Decision], subject+" for "+p.ResourceRef)
	for _, e := range result.Good {
		line("The customer's authority is %s (%s).", e.Ref, e.Mechanism)
	}
	for i, reason := range result.Public() {
		line("")
		line("%d. %s (%s)", i+1, reason.Explanation, reason.Code)
		line("   Next: %s", reason.NextStep)
	}
	for _, advice := range result.Advice {
		line("")
		line("Advice: %s", advice)
	}
	for _, note := range result.Notes {
		line("")
		line("For staff only: %s", note)
	}
	line("")
	line("This is a dry run. Nothing was verified, stored or carried out.")
}
