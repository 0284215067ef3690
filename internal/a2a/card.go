package a2a

import (
	"fmt"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handfast/handfast/internal/operation"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/wire"
)

// usage is all that an agent needs to know beyond the steps themselves.
const usage = `To take a step, send {"step": NAME, "arguments": {...}} as a data or text part, or in the message's metadata under ` +
	Extension + `. Begin with the step of the action that you want, and from then on send its token as "Authorization: Bearer TOKEN". ` +
	`A message may give it as the argument "token" instead. Each request is a task, which GetTask shows as it stands.`

// describedStep is a step as the card describes it, for an agent that has no other description.
type describedStep struct {
	Step        string             `json:"step"`
	Description string             `json:"description"`
	Arguments   *jsonschema.Schema `json:"arguments"`
}

func (d *door) card() *sdk.AgentCard {
	service, set := d.g.Discovery(), d.tools(operation.Customer)
	var steps []describedStep
	for _, step := range set.Tools {
		steps = append(steps, describedStep{step.Name, step.Description, step.Input})
	}
	modes := []string{"application/json", "text/plain"}
	card := &sdk.AgentCard{
		Name: service.Company, Description: service.Disclosure + " " + service.Invitation, Version: toolcall.Version(),
		SupportedInterfaces: []*sdk.AgentInterface{sdk.NewAgentInterface(d.g.BaseURL()+"/a2a", sdk.TransportProtocolJSONRPC)},
		DefaultInputModes:   modes, DefaultOutputModes: modes, Skills: []sdk.AgentSkill{},
		Capabilities: sdk.AgentCapabilities{Extensions: []sdk.AgentExtension{{
			URI: Extension, Description: "Declarations and decisions of the Service Handshake. " + usage,
			Params: map[string]any{"instructions": set.Instructions, "steps": data{steps}},
		}}},
		// No requirement goes with the scheme, since anyone may open a case.
		SecuritySchemes: sdk.NamedSecuritySchemes{"case_token": sdk.HTTPAuthSecurityScheme{
			Scheme: "Bearer", Description: "The case token. It approves nothing.",
		}},
	}
	if tokens := d.g.AccessTokens(); tokens != nil {
		card.SecuritySchemes["access_token"] = sdk.HTTPAuthSecurityScheme{Scheme: "Bearer", Description: fmt.Sprintf(
			"In place of a case token: an OAuth access token from %s, with the scopes %s. It approves nothing. See %s",
			tokens.Issuer(), strings.Join(tokens.Scopes().List(), " and "), d.g.BaseURL()+wire.MetadataPath+"/a2a")}
	}
	for _, action := range service.Actions {
		example := fmt.Sprintf(`{"step": %q, "arguments": {...}}`, action.Tool)
		card.Skills = append(card.Skills, sdk.AgentSkill{
			ID: action.Type, Name: action.Title, Description: action.Meaning,
			Tags: []string{string(action.Category)}, Examples: []string{example},
		})
	}
	return card
}
