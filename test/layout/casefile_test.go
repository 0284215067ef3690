package layout_test

import (
	"slices"
	"strings"
	"testing"
)

const casefile = module + "internal/casefile"

// The libraries that we use may import what they like: CEL needs context. Our own packages may not.
func TestTheCasesRulesReachNoContextStoreOrConnector(t *testing.T) {
	barred := []string{"context", "database/sql", "net/http", module + "internal/store", module + "internal/txn", module + "internal/connect"}
	for _, p := range list(t, "-deps", casefile+"/...") {
		for _, path := range p.Imports {
			isBarred := slices.ContainsFunc(barred, func(b string) bool { return strings.HasPrefix(path+"/", b+"/") })
			if isBarred && strings.HasPrefix(p.ImportPath, module) {
				t.Errorf("the case's rules need %s, which imports %s", p.ImportPath, path)
			}
		}
	}
}
