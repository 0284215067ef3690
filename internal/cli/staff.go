package cli

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/store"
)

func staffCommand() *cobra.Command {
	return group("staff", "Recover access to the staff console", inviteAdminCommand())
}

func inviteAdminCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "invite-admin",
		Short: "Print a one-time link that sets the first administrator's password",
		Long:  "Print a one-time link for the account " + staff.FirstAdmin + ", with every role. The server may be running.",
		Args:  cobra.NoArgs,
	}
	flags := addStoreFlags(cmd)
	cmd.Flags().StringVar(&flags.Listen, "listen", "", "the server's `address`, for the link, if there is no base_url")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return flags.withStore(cmd, func(s *store.Store) error {
			cfg, tenant, err := flags.load(cmd)
			if err != nil {
				return err
			}
			token, err := gate.InviteAdmin(cmd.Context(), s)
			if err == nil {
				fmt.Fprint(cmd.OutOrStdout(), invitation(cmp.Or(tenant.Gate.BaseURL, cfg.Scheme()+"://"+cfg.Listen), token))
			}
			return err
		})
	}
	return cmd
}

func invitation(baseURL, token string) string {
	return "  To set the administrator's password, open this link. It works once, within 24 hours:\n  " +
		baseURL + "/console/enrol?token=" + url.QueryEscape(token) + "\n"
}
