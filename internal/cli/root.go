// Package cli holds the commands.
package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/toolcall"
)

// Main runs the command line. It returns 0 for success, 1 for input that is invalid and 2 if it could not run.
func Main() int {
	err := rootCommand().Execute()
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "handfast:", err)
	}
	if _, ok := errors.AsType[invalidError](err); ok {
		return 1
	}
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "handfast",
		Short:         "A gate between AI agents and a company's systems, implementing the Service Handshake (SH-1.2)",
		Version:       toolcall.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		stopsInOrder(agentCommand()),
		assessCommand(),
		auditCommand(),
		stopsInOrder(backupCommand()),
		convertCommand(),
		stopsInOrder(demoCommand()),
		initCommand(),
		policyCommand(),
		stopsInOrder(restoreCommand()),
		stopsInOrder(serveCommand()),
		staffCommand(),
		tryCommand(),
		validateCommand(),
	)
	return root
}

// stopsInOrder has a signal end the command's context, so that it can tidy up. A signal ends any other command at
// once, its own subcommands included, which matters to one that is waiting for the keyboard.
func stopsInOrder(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		cmd.SetContext(ctx)
		return run(cmd, args)
	}
	return cmd
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// invalidError marks a fault in the user's input, as opposed to a failure to run.
type invalidError struct{ error }

func (e invalidError) Unwrap() error { return e.error }

// errReported ends a command that has already printed what is wrong.
var errReported = errors.New("already reported")
