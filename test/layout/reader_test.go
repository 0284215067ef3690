package layout_test

import (
	"go/ast"
	"go/types"
	"slices"
	"testing"
)

// Whoever holds a case and no Step, as the views do, must find nothing to call that changes it.
func TestAReaderCannotChangeACase(t *testing.T) {
	packages, files, imports := compile(t, module+"internal/board")
	for _, p := range packages {
		switch p.ImportPath {
		case casefile:
			syntax, info := typeCheck(t, files, imports, p)
			writers := writersIn(t, syntax, info)
			if !writers["(*"+casefile+".Step).Approve"] {
				t.Fatal("approving was not found to change a case")
			}
			for _, object := range info.Defs {
				// A value fills itself in when it is decoded, and a record tidies itself when it is saved, which takes a Step.
				if f, ok := object.(*types.Func); ok && f.Exported() && writers[f.FullName()] && f.Name() != "Tidy" && f.Name() != "UnmarshalJSONFrom" &&
					f.FullName() != "(*"+casefile+".Step)."+f.Name() {
					t.Errorf("%s changes a case, so it must be a method of Step", f.FullName())
				}
			}
		case module + "internal/view", module + "internal/board":
			_, info := typeCheck(t, files, imports, p)
			for e, found := range info.Types {
				if found.Type.String() == "*"+casefile+".Step" {
					t.Errorf("%s has a Step, where a Reader would do", files.Position(e.Pos()))
				}
			}
		}
	}
}

// writersIn returns the full names of casefile's functions that write a stored field, or call one that does.
func writersIn(t *testing.T, syntax []*ast.File, info *types.Info) map[string]bool {
	stored := storedFields(t, sameAs{info.Defs[firstFunction(syntax).Name].Pkg()})
	writers, calls := map[string]bool{}, map[string][]string{}
	for _, file := range syntax {
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			name := info.Defs[f.Name].(*types.Func).FullName()
			writers[name] = len(writesTo(stored, f, info)) > 0
			for node := range ast.Preorder(f) {
				if id, ok := node.(*ast.Ident); ok {
					if callee, ok := info.Uses[id].(*types.Func); ok {
						calls[name] = append(calls[name], callee.FullName())
					}
				}
			}
		}
	}
	for grew := true; grew; {
		grew = false
		for name, callees := range calls {
			if !writers[name] && slices.ContainsFunc(callees, func(callee string) bool { return writers[callee] }) {
				writers[name], grew = true, true
			}
		}
	}
	return writers
}

func firstFunction(syntax []*ast.File) *ast.FuncDecl {
	for _, decl := range syntax[0].Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			return f
		}
	}
	return firstFunction(syntax[1:])
}

// sameAs imports a package that has been checked already, so that its fields are the same objects.
type sameAs struct{ pkg *types.Package }

func (s sameAs) Import(string) (*types.Package, error) { return s.pkg, nil }
