package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/starter"
)

// proxyStarter reads a server's tools, and returns the files to write and what to do next.
func proxyStarter(ctx context.Context, url string, headers []string) (files map[string][]byte, next string, err error) {
	var secrets secrets
	url = strings.TrimSpace(url)
	actual, written := mcp.Server{URL: url, Headers: map[string]string{}}, starter.Server{URL: url, Headers: map[string]string{}}
	if strings.Contains(url, "?") { // some servers take their key in the query
		written.URL = secrets.refer(url, "MCP_URL", "the server's URL")
	}
	for _, header := range headers {
		name, value, ok := strings.Cut(header, ":")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !ok || value == "" {
			return nil, "", errors.New("write --header as 'Name: value', such as \"Authorization: Bearer $MCP_TOKEN\"")
		}
		scheme := authScheme.FindString(value)
		if actual.Headers[name] = value; variableOnly.MatchString(value[len(scheme):]) {
			actual.Headers[name] = scheme + os.ExpandEnv(value[len(scheme):])
		}
		variable := "MCP_" + notInVariable.ReplaceAllString(strings.ToUpper(name), "_")
		written.Headers[name] = scheme + secrets.refer(actual.Headers[name][len(scheme):], variable, "what follows "+strings.TrimSpace(name+": "+scheme)+" in the header")
	}
	client, err := mcp.Open(actual)
	if err != nil {
		return nil, "", fmt.Errorf("--from-mcp: %w", err)
	}
	defer client.Close()
	tools, err := client.Tools(ctx)
	if err != nil {
		return nil, "", fmt.Errorf("nothing was written: %w\nGive the address of a running server's streamable HTTP endpoint, which often ends in /mcp, "+
			"and any credential with --header", err)
	}
	if files, err = starter.ForProxy(written, tools); err != nil {
		return nil, "", fmt.Errorf("nothing was written: %w", err)
	}
	return files, fmt.Sprintf("The policy lists the server's %d tools, and only observes them. In that folder:\n\n%s"+
		"  export APP_SECRET=$(openssl rand -hex 32)\n  handfast serve\n", len(tools), strings.Join(secrets, "")), nil
}

var (
	authScheme    = regexp.MustCompile(`(?i)^(Bearer|Basic|Token) +`)
	variableOnly  = regexp.MustCompile(`^\$\{?[A-Za-z_][A-Za-z0-9_]*\}?$`)
	variableName  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	notInVariable = regexp.MustCompile(`[^A-Z0-9]`)
)

// secrets is a line of advice for each environment variable that has yet to be set.
type secrets []string

// refer returns what the configuration says in place of a secret: the variable that holds it already, or else a new one.
func (s *secrets) refer(secret, variable, what string) string {
	for _, pair := range slices.Sorted(slices.Values(os.Environ())) {
		if name, value, _ := strings.Cut(pair, "="); strings.TrimSpace(value) == secret && variableName.MatchString(name) {
			return "${" + name + "}"
		}
	}
	*s = append(*s, fmt.Sprintf("  export %s=...   # %s, which was not written down\n", variable, what))
	return "${" + variable + "}"
}
