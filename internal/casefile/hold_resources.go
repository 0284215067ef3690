package casefile

import (
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// HeldResources returns the resources that the case's open concerns and restrictions name. They outlast its requests.
// Once those are erased, it returns what a request for a person named too, since nothing else says whom to speak to.
func (c *Case) HeldResources() (refs []ident.Ref) {
	for _, h := range c.Holds {
		for _, ref := range h.Resources {
			if h.Open() && (h.Type != HoldHandover || c.Erased()) && ref != sh.NoResource {
				refs = values.AddOnce(refs, ref)
			}
		}
	}
	return refs
}

// FoundBy returns each resource under which staff can find the case.
func (c *Case) FoundBy() []ident.Ref {
	refs := c.Resources()
	for _, ref := range c.HeldResources() {
		refs = values.AddOnce(refs, ref)
	}
	return refs
}
