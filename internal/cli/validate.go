package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/sh"
)

// validation is the result for one file. Error is set if the file could not be read.
type validation struct {
	File    string    `json:"file"`
	Valid   bool      `json:"valid"`
	Kind    string    `json:"kind,omitzero"`
	Version string    `json:"version,omitzero"`
	Faults  sh.Faults `json:"faults"`
	Error   string    `json:"error,omitzero"`
}

func validateCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check declarations and assessments, each by its own version",
		Long: "Check declarations, assessments and exported lists of assessments, each by its own version. Use - for standard input.\n" +
			"Exits 0 if all are valid, 1 if any is invalid and 2 if any could not be read.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			var outcome error
			results := make([]validation, len(files))
			for i, file := range files {
				results[i] = validateFile(cmd, file)
				if results[i].Error != "" {
					outcome = errReported
				} else if !results[i].Valid && outcome == nil {
					outcome = invalidError{errReported}
				}
				if !asJSON {
					results[i].print(cmd)
				}
			}
			if asJSON {
				return cmp.Or(printJSON(cmd, results), outcome)
			}
			return outcome
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a list with one result for each file")
	return cmd
}

func validateFile(cmd *cobra.Command, file string) validation {
	result := validation{File: file}
	data, err := readInput(cmd, file, maxExportBytes)
	if err != nil {
		result.Error = err.Error()
		return result
	}
	if items, isExport := splitExport(data); isExport {
		result.Kind, result.Version, result.Faults = "list of assessments", sh.Version, checkExport(items)
		result.Valid = len(result.Faults) == 0
		return result
	}
	result.Kind, err = sh.Validate(data)
	result.Faults, _ = errors.AsType[sh.Faults](err)
	result.Valid = err == nil
	if result.Valid {
		result.Version = sh.VersionOf(data)
	}
	return result
}

func (v validation) print(cmd *cobra.Command) {
	switch {
	case v.Error != "":
		fmt.Fprintln(cmd.ErrOrStderr(), "handfast:", v.Error)
	case v.Valid:
		fmt.Fprintf(cmd.OutOrStdout(), "%s: valid %s %s\n", v.File, v.Version, v.Kind)
	default:
		listFaults(cmd.OutOrStdout(), v.File+": invalid", v.Faults)
	}
}

func listFaults(out io.Writer, heading string, faults sh.Faults) {
	fmt.Fprintln(out, heading)
	for _, fault := range faults {
		fmt.Fprintln(out, " ", fault)
	}
}
