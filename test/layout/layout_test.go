// Package layout_test keeps the boundaries between packages.
package layout_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

const module = "github.com/handfast/handfast/"

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// listed is a package as go list describes it, without its tests.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles, Imports, Deps  []string
}

func list(t *testing.T, args ...string) (packages []listed) {
	t.Helper()
	objects := goList(t, append([]string{"-json=ImportPath,Dir,Export,GoFiles,Imports,Deps"}, args...)...)
	if err := json.Unmarshal([]byte("["+strings.ReplaceAll(objects, "}\n{", "},{")+"]"), &packages); err != nil || len(packages) == 0 {
		t.Fatalf("go list %v gave %d packages: %v", args, len(packages), err)
	}
	return packages
}

// compile returns the packages that match a pattern and all that they depend on, with an importer of them.
func compile(t *testing.T, pattern string) ([]listed, *token.FileSet, types.Importer) {
	t.Helper()
	packages, exports, files := list(t, "-export", "-deps", pattern), map[string]string{}, token.NewFileSet()
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	return packages, files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

func TestTheGuardDependsOnNothingOfTheGates(t *testing.T) {
	shared := strings.Fields(`sh policy assess client internal/guard internal/compiled internal/expr internal/reason internal/say
		internal/yamldoc internal/toolcall internal/safefile internal/evidence/jws internal/evidence/proof`)
	for path := range strings.FieldsSeq(goList(t, "-deps", module+"internal/guard", module+"client")) {
		if name, ours := strings.CutPrefix(path, module); ours && !slices.Contains(shared, name) {
			t.Errorf("the guard or the client depends on %s", name)
		}
	}
}

func TestPublicPackagesExposeNoInternalType(t *testing.T) {
	_, _, imports := compile(t, module+"client") // which imports the other three
	internalName := regexp.MustCompile(module + `internal/[\w/.]+`)
	for _, name := range []string{"sh", "policy", "assess", "client"} {
		pkg, err := imports.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		for where, exposed := range exposedTypes(pkg) {
			if found := internalName.FindString(exposed.String()); found != "" {
				t.Errorf("%s.%s exposes %s", name, where, found)
			}
		}
	}
}

// exposedTypes returns the type of everything in a package that another can name, promoted fields and methods included.
func exposedTypes(pkg *types.Package) map[string]types.Type {
	exposed := map[string]types.Type{}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		exposed[name] = types.Unalias(object.Type())
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				exposed[name+"."+method.Obj().Name()] = method.Type()
			}
		}
		addMembers(exposed, name, object.Type())
	}
	return exposed
}

func addMembers(exposed map[string]types.Type, name string, t types.Type) {
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		exposed[name+" (underlying)"] = t.Underlying()
		return
	}
	for field := range fields.Fields() {
		if field.Exported() {
			exposed[name+"."+field.Name()] = field.Type()
		} else if field.Embedded() {
			addMembers(exposed, name, field.Type())
		}
	}
}
