package mapping

import (
	"cmp"
	"maps"
	"slices"

	"github.com/handfast/handfast/internal/connect"
)

// Description is how an action type is mapped, for checking against a policy.
type Description struct {
	Writes          bool // it has an execute
	Reads           bool // it has a read
	ReadsAccount    bool // its read names account or facts
	FactsWithoutRef bool // its facts give no resource_ref
}

// Describe tells how an action type is mapped.
func (c *Connector) Describe(actionType string) Description {
	a, chain := c.actions[actionType], c.chain(actionType)
	return Description{
		Writes:          a.execution != nil,
		Reads:           a.read != nil,
		ReadsAccount:    a.read["account"] || a.read["facts"],
		FactsWithoutRef: chain != nil && chain.result[refName] == nil,
	}
}

// FactNames lists the facts that are mapped for an action type.
func (c *Connector) FactNames(actionType string) []string {
	if chain := c.chain(actionType); chain != nil {
		return slices.Sorted(maps.Keys(chain.result))
	}
	return nil
}

// Narrow leaves out what the action's chain does not read. The action type stays if it chooses the chain.
func (c *Connector) Narrow(q connect.Query) connect.Query {
	chain := c.chain(q.ActionType)
	if chain == nil {
		return q
	}
	if chain == c.facts && !chain.reads["action_type"] {
		q.ActionType = ""
	}
	if !chain.reads["terms"] {
		q.Terms = nil
	}
	if !chain.reads["record"] {
		q.Record = nil
	}
	return q
}

// chain returns the action's own facts, or else the default ones, or nil.
func (c *Connector) chain(actionType string) *facts {
	return cmp.Or(c.actions[actionType].facts, c.facts)
}
