// Package mcp reaches an existing MCP server, unchanged: for the proxy, or through a configured mapping.
package mcp

import (
	"errors"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/mapping"
)

// Config is a server and its mapping.
type Config struct {
	Server  Server               `yaml:",inline"`
	Mapping mapping.Config[Call] `yaml:",inline"`
}

// Call is one use of a tool.
type Call struct {
	Tool      string            `yaml:"tool"`      // its name
	Arguments map[string]string `yaml:"arguments"` // expressions
}

type server struct {
	client    *Client
	trustsKey bool
}

// New checks the configuration and compiles its expressions. It makes no call.
func New(cfg Config) (*mapping.Connector, error) {
	client, openErr := Open(cfg.Server)
	var missingErr error
	if cfg.Mapping.MissingWhen == "" { // an error for an invented resource alone would show which ones are real
		missingErr = errors.New("missing_when: required, as MCP has no 404: " +
			"want how a tool says that there is no such record, such as text.startsWith('Not found')")
		cfg.Mapping.MissingWhen = "false" // so that the default is not reported too
	}
	mapped, mappingErr := mapping.New(cfg.Mapping, server{client, cfg.Mapping.KeyLifetime > 0}.compile, "status", "headers")
	if err := errors.Join(openErr, missingErr, mappingErr); err != nil {
		return nil, err
	}
	return mapped, nil
}

func (srv server) compile(call Call, s mapping.Scope, writes bool) mapping.Caller {
	if call.Tool == "" {
		s.At("tool").Fault("required: want the name of one of the server's tools")
	}
	arguments := s.At("arguments").Fields(call.Arguments)
	if writes && srv.trustsKey && !arguments.Uses("key") {
		s.At("arguments").Fault("none passes key, so a repeat would act twice; pass it, or remove key_lifetime")
	}
	return func(vars mapping.Vars) (mapping.Prepared, error) {
		filled, err := arguments.JSON(vars)
		return prepared{srv.client, connect.ToolCall{Tool: call.Tool, Arguments: filled, Reads: !writes}}, err
	}
}
