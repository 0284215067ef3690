package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

func tryCommand() *cobra.Command {
	var account, arguments string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "try ACTION [RESOURCE] [NAME=VALUE...] --account ACCOUNT",
		Short: "Show the calls, facts, offer and decision for one request, and change nothing",
		Long: "Show what would happen if an account's holder asked for an action and approved it. ACTION is a tool's name or an action's type,\n" +
			"and each NAME=VALUE is one of that tool's arguments. Without RESOURCE, it shows the account's listing.\n\n" +
			"It reads from your back office, and from the database if there is one, and changes neither. It prints customers' data.\n" +
			"Exits 0 whatever the decision, 1 if the request or the mapping is at fault, and 2 if it could not run.",
		Example: "  handfast try refund 1042 --account 7\n  handfast try refund 1042 amount=12.50 --account 7",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := addStoreFlags(cmd)
	cmd.Flags().StringVar(&account, "account", "", "the `account` of the customer who asks")
	cmd.Flags().StringVar(&arguments, "arguments", "{}", "the tool's arguments, as a `JSON` object")
	addJSONFlag(cmd, &asJSON)
	_ = cmd.MarkFlagRequired("account") // the flag exists
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		attempt, err := readAttempt(args, arguments)
		if err != nil {
			return invalidError{err}
		}
		attempt.Account = strings.TrimSpace(account)
		tried, err := flags.try(cmd, attempt)
		if refusal, ok := errors.AsType[*refuse.Error](err); ok {
			return invalidError{errors.New(refusal.Message)}
		} else if err != nil {
			return err
		}
		return printResult(cmd, asJSON, tried, tried.Fault == "", func(out io.Writer) { printTried(out, attempt.Account, tried) })
	}
	return cmd
}

func readAttempt(args []string, object string) (operation.Attempt, error) {
	a := operation.Attempt{Action: args[0], Typed: map[string]string{}}
	if err := sh.Decode([]byte(object), &a.Arguments); err != nil || a.Arguments == nil {
		return a, errors.New(`--arguments: want a JSON object with each name once, such as {"amount": "12.50"}`)
	}
	for i, arg := range args[1:] {
		name, value, named := strings.Cut(arg, "=")
		switch {
		case !named && i == 0:
			a.Resource = arg
		case !named:
			return a, fmt.Errorf("%q is not an argument: write NAME=VALUE, such as amount=12.50", arg)
		case a.Typed[name] != "":
			return a, fmt.Errorf("the argument %s is given twice", name)
		default:
			a.Typed[name] = value
		}
	}
	return a, nil
}

func (f *storeFlags) try(cmd *cobra.Command, attempt operation.Attempt) (tried gate.Tried, err error) {
	cfg, tenant, err := f.load(cmd)
	if err != nil {
		return tried, err
	}
	if proxy := tenant.Gate.Proxy; proxy != nil {
		defer proxy.Server.Close()
	}
	tryOn := func(s *store.Store) error {
		tenant.Gate.Store = s
		g, err := gate.ForTrying(tenant.Gate)
		if err == nil {
			tried, err = operation.Try(cmd.Context(), g, attempt)
		}
		return err
	}
	if cfg.Storage.Missing() {
		fmt.Fprintf(cmd.ErrOrStderr(), "There is no database at %s yet, so no earlier payment or hold counts.\n", cfg.Storage)
		err = withEmptyStore(cmd.Context(), tenant.Name, tryOn)
	} else {
		err = f.withStore(cmd, tryOn)
	}
	return tried, err
}

// withEmptyStore runs do on a new database, and then deletes it.
func withEmptyStore(ctx context.Context, tenant string, do func(*store.Store) error) error {
	dir, err := os.MkdirTemp("", "handfast-try-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, filepath.Join(dir, "empty.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	s, err := db.Tenant(ctx, tenant)
	if err != nil {
		return err
	}
	return do(s)
}
