package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/store"
)

// storeFlags say which tenant's store a command works on.
type storeFlags struct {
	config.Flags
	tenant string
	// asItIs lets the command open a database of an older format, of which it can read the log, the ledger and policies.
	asItIs bool
}

func addConfigFlags(cmd *cobra.Command, flags *config.Flags) {
	cmd.Flags().StringVar(&flags.File, "config", "", "the configuration `file` (default handfast.yaml, if there is one)")
	cmd.Flags().StringVar(&flags.Data, "data", "", "the `folder` for checkpoints and the SQLite database (default handfast-data)")
	cmd.Flags().StringVar(&flags.Database, "database", "", "a postgres:// `URL` or an SQLite file, in place of the one in --data")
}

// addStoreFlags gives a command --config, --data, --database and --tenant.
func addStoreFlags(cmd *cobra.Command) *storeFlags {
	f := &storeFlags{}
	addConfigFlags(cmd, &f.Flags)
	cmd.Flags().StringVar(&f.tenant, "tenant", "", "the tenant's `name`, if there are several")
	return f
}

// addLogFlags is addStoreFlags for a command that can read an older format as it is.
func addLogFlags(cmd *cobra.Command) *storeFlags {
	f := addStoreFlags(cmd)
	f.asItIs = true
	return f
}

// withStore runs do on the tenant's store, with f.Data set to the data folder. It makes no database or tenant that is missing.
func (f *storeFlags) withStore(cmd *cobra.Command, do func(*store.Store) error) error {
	storage, tenants, err := config.Locate(f.Flags)
	if err != nil {
		return reportFaults(cmd, err, false)
	}
	name, err := f.chooseTenant(tenants)
	if err != nil {
		return err
	}
	db, err := storage.Inspect(cmd.Context())
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.RequireCurrent(); err != nil && !f.asItIs {
		return err
	}
	s, err := db.ExistingTenant(cmd.Context(), name)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("the database has no tenant called %q: check --tenant, and that this is the server's database", name)
	} else if err != nil {
		return err
	}
	f.Data = storage.Data
	return do(s)
}

// load reads the whole configuration, with its secrets and policies, and finds the tenant in it.
func (f *storeFlags) load(cmd *cobra.Command) (*config.Config, *config.Tenant, error) {
	cfg, err := config.Load(f.Flags)
	if err != nil {
		return nil, nil, reportFaults(cmd, err, false)
	}
	var names []string
	for _, t := range cfg.Tenants {
		names = append(names, t.Name)
	}
	name, err := f.chooseTenant(names)
	if err != nil {
		return nil, nil, err
	} else if !slices.Contains(names, name) {
		return nil, nil, fmt.Errorf("the configuration has no tenant called %q, only %s", name, strings.Join(names, ", "))
	}
	return cfg, cfg.Tenants[slices.Index(names, name)], nil
}

func (f *storeFlags) chooseTenant(tenants []string) (string, error) {
	if f.tenant == "" && len(tenants) > 1 {
		return "", fmt.Errorf("add --tenant with one of %s", strings.Join(tenants, ", "))
	}
	return cmp.Or(f.tenant, tenants[0]), nil
}
