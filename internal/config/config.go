// Package config reads the server's YAML file, and makes each tenant's policy, connectors and verifiers from it.
// It reports every fault together, each with its line, and calls no other system.
package config

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/internal/yamldoc"
)

// DefaultTenant is the name of the tenant in a configuration that lists none.
const DefaultTenant = "default"

// DefaultListen is where the server listens unless it is told otherwise.
const DefaultListen = "127.0.0.1:8080"

// DefaultRates let a busy agent platform through, and stop one address from filling the database.
var DefaultRates = Rates{
	RequestsPerMinute: 12_000, CasesPerHour: 2_000, PasswordsPerMinute: 20,
	OperatorRequestsPerMinute: 120_000, OperatorCasesPerHour: 20_000,
}

// Config is a checked configuration.
type Config struct {
	File           string // empty for the built-in starter
	Listen         string
	TLS            *tls.Config // nil for plain HTTP
	Metrics        string      // where metrics are served; empty for nowhere
	Storage        Storage
	TrustedProxies []netip.Prefix
	Rates          Rates
	LogLevel       slog.Level
	LogJSON        bool
	Tenants        []*Tenant
}

// Scheme is how the listener is spoken to. Behind a proxy, a tenant's base URL may have the other.
func (c *Config) Scheme() string {
	if c.TLS != nil {
		return "https"
	}
	return "http"
}

// Rates are what one client address may do. A whole period's allowance may be used at once, and 0 is no limit.
type Rates struct {
	RequestsPerMinute, CasesPerHour, PasswordsPerMinute int
	// An agent whose operator is verified draws on that operator's allowance first, and only then on its address's.
	OperatorRequestsPerMinute, OperatorCasesPerHour int
}

// Flags come from the command line, and outrank the file. Their paths are from the working directory.
type Flags struct {
	File     string // by default handfast.yaml if there is one, or else the built-in starter
	Listen   string
	Data     string
	Database string
}

// loader turns a file into a Config. It carries on past a fault.
type loader struct {
	yamldoc.Report
	file    file
	builtIn bool
	flags   Flags
	hosts   map[string]string // the tenant that has each host name
	secrets map[string]string // the tenant that has each credential
}

// Load reads the configuration and the policies that it names. A file that is invalid gives yamldoc.Faults.
func Load(flags Flags) (*Config, error) { return load(flags, expand) }

func load(flags Flags, expand yamldoc.Expander) (*Config, error) {
	l, err := read(flags, expand)
	if err != nil {
		return nil, err
	}
	cfg := &Config{Storage: l.storage(), Rates: l.rates(), TrustedProxies: l.proxies()}
	if !l.builtIn {
		cfg.File = l.File
	}
	l.logging(cfg)
	if err := l.addresses(cfg); err != nil {
		return nil, err
	}
	for _, entry := range l.tenantFiles() {
		cfg.Tenants = append(cfg.Tenants, l.tenant(entry))
	}
	l.keys(cfg)
	if err := l.Err(); err != nil {
		return nil, err
	}
	if cfg.Tenants[0].Gate.BaseURL == "" && !IsLoopback(cfg.Listen) {
		return nil, fmt.Errorf("%s is reachable from other machines, so the configuration needs base_url: "+
			"the https address at which people reach this server ('handfast init' writes a configuration)", cfg.Listen)
	}
	return cfg, nil
}

func read(flags Flags, expand yamldoc.Expander) (*loader, error) {
	l := &loader{flags: flags, hosts: map[string]string{}, secrets: map[string]string{}}
	l.File = cmp.Or(flags.File, starter.ConfigFile)
	data, err := yamldoc.Read(os.Open(l.File))
	if flags.File == "" && errors.Is(err, os.ErrNotExist) {
		l.builtIn = true
		data, err = yamldoc.Read(starter.Files().Open(starter.ConfigFile))
	}
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	if !yamldoc.DecodeExpanded(&l.Report, data, &l.file, expand) {
		return nil, l.Err()
	}
	return l, nil
}

// path finds a path from the configuration's own folder.
func (l *loader) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(l.File), name)
}

// blame records each line of a package's error as a fault under a key. It reports whether there was none.
func (l *loader) blame(line int, key string, err error) bool {
	if err == nil {
		return true
	}
	for fault := range strings.Lines(err.Error()) {
		fault = key + strings.TrimSpace(fault)
		l.Add(l.LineOf(line, fault), "%s", fault)
	}
	return false
}

func (l *loader) rates() Rates {
	limits := l.file.Limits
	if t := limits.CallTimeout; t.Line != 0 && (t.V < 10*time.Millisecond || t.V > time.Minute) {
		l.Add(t.Line, `"call_timeout" must be from 10ms to 1m`)
	}
	return Rates{
		RequestsPerMinute:  limits.RequestsPerMinute.Or(DefaultRates.RequestsPerMinute),
		CasesPerHour:       limits.CasesPerHour.Or(DefaultRates.CasesPerHour),
		PasswordsPerMinute: limits.PasswordsPerMinute.Or(DefaultRates.PasswordsPerMinute),

		OperatorRequestsPerMinute: limits.OperatorRequestsPerMinute.Or(DefaultRates.OperatorRequestsPerMinute),
		OperatorCasesPerHour:      limits.OperatorCasesPerHour.Or(DefaultRates.OperatorCasesPerHour),
	}
}

func (l *loader) logging(cfg *Config) {
	if level := l.file.LogLevel; level.V != "" && cfg.LogLevel.UnmarshalText([]byte(level.V)) != nil {
		l.Add(level.Line, `"log_level" must be debug, info, warn or error`)
	}
	format := l.file.LogFormat
	cfg.LogJSON = strings.EqualFold(format.V, "json")
	if format.V != "" && !cfg.LogJSON && !strings.EqualFold(format.V, "text") {
		l.Add(format.Line, `"log_format" must be text or json`)
	}
}
