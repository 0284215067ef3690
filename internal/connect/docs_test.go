package connect_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/connect/connecttest"
	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/connect/rest"
	"github.com/handfast/handfast/internal/connect/signed"
	"github.com/handfast/handfast/internal/connect/stripe"
	"github.com/handfast/handfast/internal/connect/webhook"
	"github.com/handfast/handfast/internal/connect/zendesk"
	"github.com/handfast/handfast/internal/testkit"
)

type example struct {
	Facts      string
	Connectors map[string]struct {
		Signed *signed.Config
		REST   *rest.Config
		MCP    *mcp.Config
		Stripe *stripe.Config
	}
	Zendesk  *zendesk.Config
	Slack    *webhook.SlackConfig
	Webhooks []*webhook.Config
}

func load[Config, T any](t *testing.T, build func(Config) (T, error), cfg *Config) int {
	if cfg == nil {
		return 0
	}
	if _, err := build(*cfg); err != nil {
		t.Errorf("%T: %v", cfg, err)
	}
	return 1
}

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "connecting.md"))
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(string(page), func(variable string) string {
		switch strings.Trim(variable, "${}") {
		case "STRIPE_KEY":
			return "rk_test_1"
		case "MAKE_WEBHOOK_URL", "SLACK_WEBHOOK_URL":
			return "https://hook.example.com"
		}
		return signed.NewSecret()
	})
	loaded := 0
	for _, block := range regexp.MustCompile("(?s)```yaml(.*?)```").FindAllStringSubmatch(text, -1) {
		cfg := connecttest.Config[example](t, block[1])
		loaded += load(t, zendesk.New, cfg.Zendesk) + load(t, webhook.NewSlack, cfg.Slack)
		for _, c := range cfg.Connectors {
			loaded += load(t, signed.New, c.Signed) + load(t, rest.New, c.REST) + load(t, mcp.New, c.MCP) + load(t, stripe.New, c.Stripe)
		}
		for _, hook := range cfg.Webhooks {
			loaded += load(t, webhook.New, hook)
		}
	}
	if loaded < 8 {
		t.Errorf("found %d examples; want one of each kind", loaded)
	}
}
