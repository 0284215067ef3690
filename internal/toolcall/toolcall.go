// Package toolcall is what the gate's tools and the account holder's guard share: arguments, results and their schemas.
// It knows nothing of the gate, so that the guard does not depend on it.
package toolcall

import (
	"runtime/debug"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handfast/handfast/sh"
)

// release is set when a release is built. Otherwise the version is the one that Go recorded.
var release string

// Version is this program's version, which its command and its protocols all give.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Decode reads a call's arguments strictly. Clients write none as nothing, or as null.
func Decode(arguments []byte, into any) error {
	if len(arguments) == 0 || string(arguments) == "null" {
		return nil
	}
	return sh.Decode(arguments, into)
}

// Result gives a tool's answer as JSON text and, unless it is a failure, as the same in structured content.
func Result(out any, failed bool) (*sdk.CallToolResult, error) {
	text, err := json.Marshal(out, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{IsError: failed, Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}
	if !failed {
		result.StructuredContent = jsontext.Value(text)
	}
	return result, nil
}
