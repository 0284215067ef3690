package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/handfast/handfast/sh"
)

// readInput reads a file, or standard input for "-". It stops one byte past limit, so that the parser refuses it.
func readInput(cmd *cobra.Command, name string, limit int64) ([]byte, error) {
	in, err := openInput(cmd, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, limit+1))
}

func openInput(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(name)
}

func printJSON(cmd *cobra.Command, value any) error {
	return json.MarshalEncode(jsontext.NewEncoder(cmd.OutOrStdout(), jsontext.WithIndent("  ")), value, json.Deterministic(true))
}

// printResult prints what a command found, as JSON or for people. A result that is not good makes the exit code 1.
func printResult(cmd *cobra.Command, asJSON bool, result any, good bool, forPeople func(io.Writer)) error {
	if !asJSON {
		forPeople(cmd.OutOrStdout())
	} else if err := printJSON(cmd, result); err != nil {
		return err
	}
	if !good {
		return invalidError{errReported}
	}
	return nil
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

// linesTo returns a printer of lines that may hold other people's text.
func linesTo(out io.Writer) func(format string, args ...any) {
	return func(format string, args ...any) { fmt.Fprintln(out, sh.Printable(fmt.Sprintf(format, args...))) }
}
