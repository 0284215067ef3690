package config

import (
	"time"

	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/connect/rest"
	"github.com/handfast/handfast/internal/connect/signed"
	"github.com/handfast/handfast/internal/connect/stripe"
	"github.com/handfast/handfast/internal/connect/webhook"
	"github.com/handfast/handfast/internal/connect/zendesk"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/yamldoc"
)

type text = yamldoc.At[string]

// file is the configuration as it is written.
type file struct {
	Listen         text                `yaml:"listen"`
	Data           text                `yaml:"data"`
	Database       text                `yaml:"database"`
	Metrics        text                `yaml:"metrics"`
	TrustedProxies []text              `yaml:"trusted_proxies"`
	LogLevel       text                `yaml:"log_level"`
	LogFormat      text                `yaml:"log_format"`
	Limits         limitsFile          `yaml:"limits"`
	SessionKey     text                `yaml:"session_key"`
	TLS            yamldoc.At[tlsFile] `yaml:"tls"`

	Only    tenantFile                          `yaml:",inline"`
	Tenants yamldoc.At[yamldoc.Map[tenantFile]] `yaml:"tenants"`
}

type limitsFile struct {
	RequestsPerMinute         yamldoc.At[int]           `yaml:"requests_per_minute" max:"100000000"`
	CasesPerHour              yamldoc.At[int]           `yaml:"cases_per_hour" max:"100000000"`
	PasswordsPerMinute        yamldoc.At[int]           `yaml:"passwords_per_minute" max:"100000000"`
	OperatorRequestsPerMinute yamldoc.At[int]           `yaml:"operator_requests_per_minute" max:"100000000"`
	OperatorCasesPerHour      yamldoc.At[int]           `yaml:"operator_cases_per_hour" max:"100000000"`
	AnonymousCases            int64                     `yaml:"anonymous_cases" min:"1"`
	Workers                   int                       `yaml:"workers" min:"1" max:"256"`
	CallTimeout               yamldoc.At[time.Duration] `yaml:"call_timeout"`
}

type tenantFile struct {
	BaseURL     text                                  `yaml:"base_url"`
	OtherNames  []text                                `yaml:"other_names"`
	PlainHTTP   []text                                `yaml:"plain_http"`
	Policy      text                                  `yaml:"policy"`
	Brand       brandFile                             `yaml:"brand"`
	Connectors  yamldoc.Map[connectorFile]            `yaml:"connectors"`
	Proxy       yamldoc.At[proxyFile]                 `yaml:"proxy"`
	Facts       text                                  `yaml:"facts"`
	Zendesk     yamldoc.At[zendesk.Config]            `yaml:"zendesk"`
	Webhooks    []yamldoc.At[webhook.Config]          `yaml:"webhooks"`
	Slack       yamldoc.At[webhook.SlackConfig]       `yaml:"slack"`
	SignIn      yamldoc.At[evidence.SignInConfig]     `yaml:"sign_in"`
	StaffSignIn yamldoc.At[evidence.SignInConfig]     `yaml:"staff_sign_in"`
	AgentAccess yamldoc.At[evidence.AccessConfig]     `yaml:"agent_access"`
	Issuers     yamldoc.At[[]evidence.IssuerConfig]   `yaml:"issuers"`
	Operators   yamldoc.At[[]evidence.OperatorConfig] `yaml:"operators"`
	Credentials yamldoc.At[[]gate.Credential]         `yaml:"credentials"`
}

// connectorFile has exactly one kind.
type connectorFile struct {
	REST   *rest.Config   `yaml:"rest"`
	MCP    *mcp.Config    `yaml:"mcp"`
	Signed *signed.Config `yaml:"signed"`
	Stripe *stripe.Config `yaml:"stripe"`
}
