package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/connecttest"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/sh"
)

// addAction appends "shop:stock" to the policy beside a configuration.
func addAction(t *testing.T, flags config.Flags, fields string) {
	t.Helper()
	name := filepath.Join(filepath.Dir(flags.File), starter.PolicyFile)
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	action := `  "shop:stock": {version: 1, meaning: Says what is in stock., ` + fields + "}\n"
	if err := os.WriteFile(name, append(source, action...), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnActionAndItsMappingMustAgree(t *testing.T) {
	const (
		data      = "data: {sources: [order_reference], purpose: problem_resolution}, "
		public    = "category: public_information, "
		protected = data + "category: protected_information, "
		service   = data + "category: service_action, "
		read      = `read: {steps: [{name: s, call: "GET /stock/{resource_ref}"}], data: {left: s.left}}`
		ownRead   = `read: {steps: [{name: s, call: "GET /stock/{account}"}], data: {left: s.left}}`
		execute   = `execute: {call: POST /stock, state: "'completed'", receipt: response.id}`
		noRef     = "facts: {result: {owner: account}}"
	)
	for _, c := range []struct{ action, mapping, fault string }{
		{public + "executor: shop", read, ""},
		{protected + "executor: shop", ownRead, ""},
		{public + "executor: shop", execute, "map a read instead"},
		{protected + "executor: shop", execute, "map a read instead"},
		{public, execute, "map a read instead"},
		{public + "executor: pay", read, "only makes refunds"},
		{protected + "executor: pay", read, "only makes refunds"},
		{public + "executor: shop", ownRead, "no account or facts"},
		{public + "executor: shop", "read: {data: {left: facts.left}}", "no account or facts"},
		{public, read, `write "executor: shop"`},
		{public + "executor: staff", read, `write "executor: shop"`},
		{service + "creates: true", noRef, ""},
		{service, noRef, `"resource_ref: account"`},
		{service, "facts: {result: {owner: account, resource_ref: account}}", ""},
	} {
		flags := write(t, "policy: policy.yaml\nfacts: shop\nconnectors:\n  pay: {stripe: {api_key: sk_test_x}}\n"+
			`  shop: {rest: {url: "https://a.test", actions: {"shop:stock": {`+c.mapping+"}}}}", "staff")
		running := load(t, flags).Tenants[0]
		addAction(t, flags, c.action)
		_, atStart := config.Load(flags)
		_, _, atReload := running.LoadPolicy()
		for _, err := range []error{atStart, atReload} {
			if c.fault != "" {
				connecttest.WantError(t, err, `"shop:stock"`, c.fault)
			} else if err != nil {
				t.Errorf("%s with %s: %v", c.action, c.mapping, err)
			}
		}
	}
}

func TestTheGatesSourcesOfFactsNarrow(t *testing.T) {
	for _, setting := range []string{"", "payment_fact: payment_id"} {
		gate := load(t, write(t, "policy: policy.yaml\nfacts: shop\nconnectors:\n  "+factsOnly+
			"\n  pay: {stripe: {api_key: sk_test_x, "+setting+"}}", "pay")).Tenants[0].Gate
		for _, source := range []connect.FactSource{gate.Facts, gate.FactsFor["refund"]} {
			narrower, ok := source.(connect.Narrower)
			if !ok {
				t.Fatalf("%T does not narrow", source)
			}
			got := narrower.Narrow(connect.Query{ActionType: "refund", ResourceRef: "1", Account: "a", Terms: sh.Terms{"n": sh.Int(1)}})
			if want := (connect.Query{ResourceRef: "1", Account: "a"}); !reflect.DeepEqual(got, want) {
				t.Errorf("%T gives %+v; want %+v", source, got, want)
			}
		}
	}
}
