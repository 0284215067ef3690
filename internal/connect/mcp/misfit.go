package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/values"
)

// The bounds on looking for the cause of an error, which must not hold up the error itself.
const (
	listPatience = 2 * time.Second
	maxNamed     = 20
)

// misfit compares a call that failed with the server's list of tools, and returns a clause that says how they differ,
// or "". Unlike the server's own message, that list holds no customer's data.
func (p prepared) misfit(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	tools, err := p.client.Tools(ctx)
	if err != nil {
		return ""
	}
	var others []string
	for _, listed := range tools {
		if listed.Name == p.call.Tool {
			return misfitArguments(listed, p.call.Arguments)
		}
		others = append(others, listed.Name)
	}
	return ": the server lists no such tool, only " + named(others)
}

func misfitArguments(tool connect.Tool, encoded jsontext.Value) string {
	var arguments map[string]jsontext.Value
	var schema struct {
		Properties map[string]jsontext.Value `json:"properties"`
		Required   []string                  `json:"required"`
	}
	if json.Unmarshal(tool.Input, &schema) != nil || json.Unmarshal(encoded, &arguments) != nil {
		return ""
	}
	given, taken := slices.Sorted(maps.Keys(arguments)), slices.Sorted(maps.Keys(schema.Properties))
	if unknown := values.Without(given, taken); len(taken) > 0 && len(unknown) > 0 {
		return ": it has no argument " + named(unknown) + ", and takes " + named(taken)
	}
	if missing := values.Without(schema.Required, given); len(missing) > 0 {
		return ": it requires the argument " + named(missing)
	}
	return ""
}

func named(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%.64q and more", names[:maxNamed])
	}
	return fmt.Sprintf("%.64q", names)
}
