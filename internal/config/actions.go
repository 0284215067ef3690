package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/mapping"
	"github.com/handfast/handfast/internal/connect/stripe"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// checkActions reports everything that a policy asks of the tenant's connectors and they cannot safely do.
func (t *Tenant) checkActions(p *policy.Policy) error {
	faults := []error{t.Gate.CheckProxy(p)}
	for _, actionType := range slices.Sorted(maps.Keys(p.Actions)) {
		if a := p.Actions[actionType]; a.Proxy == nil {
			faults = append(faults, t.checkExecutor(a), t.checkReference(a))
		}
	}
	return errors.Join(faults...)
}

func (t *Tenant) checkExecutor(a *policy.Action) error {
	if a.Executor == "" || a.Executor == gate.ByHand {
		return t.checkUnusedMapping(a)
	}
	executor, configured := t.Gate.Executors[a.Executor]
	if !configured {
		return fmt.Errorf("%q has the executor %q: add it to connectors, or write %q", a.Type, a.Executor, gate.ByHand)
	}
	if err := t.checkInformation(a, a.Executor); err != nil {
		return err
	}
	if choosy, chooses := executor.(interface{ Executes(actionType string) bool }); chooses && !choosy.Executes(a.Type) {
		return fmt.Errorf("the connector %q cannot carry out %q: map that action, or name another executor", a.Executor, a.Type)
	}
	return nil
}

// checkInformation keeps information from changing anything, and public information from needing an account.
func (t *Tenant) checkInformation(a *policy.Action, name string) error {
	_, isStripe := t.Gate.Executors[name].(*stripe.Connector)
	mapped := describe(t.Gate.Executors[name], a.Type)
	switch {
	case a.Category == sh.ServiceAction:
	case isStripe:
		return fmt.Errorf("%q is %s, and the connector %q only makes refunds: name an executor that maps a read",
			a.Type, a.Category, name)
	case mapped.Writes:
		return fmt.Errorf("%q is %s, which must change nothing, and the connector %q maps an execute for it: "+
			"map a read instead, or make it a service_action", a.Type, a.Category, name)
	case mapped.ReadsAccount && a.Category == sh.PublicInformation:
		return fmt.Errorf("%q is answered for anybody, so its read in the connector %q has no account or facts: "+
			"do without them, or make it protected_information", a.Type, name)
	}
	return nil
}

// checkUnusedMapping finds public information that would be answered without the data mapped for it.
func (t *Tenant) checkUnusedMapping(a *policy.Action) error {
	if a.Category != sh.PublicInformation {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(t.Gate.Executors)) {
		switch mapped := describe(t.Gate.Executors[name], a.Type); {
		case mapped.Writes:
			return t.checkInformation(a, name)
		case mapped.Reads:
			return fmt.Errorf("%q would be answered with no data, since it does not name the connector that maps its read: "+
				"write \"executor: %s\" under it in the policy, or remove the read", a.Type, name)
		}
	}
	return nil
}

// checkReference refuses mapped facts that give no resource_ref for an action on an existing resource. The connector
// cannot check this as it loads, since only the policy knows whether an action creates its resource.
func (t *Tenant) checkReference(a *policy.Action) error {
	_, fromStripe := t.Gate.FactsFor[a.Type].(*stripe.Connector)
	if a.Creates || a.Category == sh.PublicInformation || fromStripe || !describe(t.Gate.Facts, a.Type).FactsWithoutRef {
		return nil
	}
	return fmt.Errorf("%q does not create its resource, so its facts must name it: under their result, write "+
		"\"resource_ref: STEP.id\" for the step that finds it, or \"resource_ref: account\" if it is the account: %s",
		a.Type, connect.WhyCanonical)
}

// describe gives the zero Description for a connector that has no mapping.
func describe(connector any, actionType string) mapping.Description {
	if mapped, ok := connector.(interface {
		Describe(actionType string) mapping.Description
	}); ok {
		return mapped.Describe(actionType)
	}
	return mapping.Description{}
}
