package layout_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTransitionsWriteWhatACaseStores(t *testing.T) {
	packages, files, imports := compile(t, module+"...")
	stored := storedFields(t, imports)
	for _, p := range packages {
		if !slices.Contains(p.Deps, casefile) || strings.HasPrefix(p.ImportPath, casefile+"/") {
			continue
		}
		syntax, info := typeCheck(t, files, imports, p)
		for _, file := range syntax {
			for _, write := range writesTo(stored, file, info) {
				t.Errorf("%s writes %s: add a transition to package casefile instead", files.Position(write.Pos()), types.ExprString(write))
			}
		}
	}
}

func TestAWriteIsToldFromAConstruction(t *testing.T) {
	dir := t.TempDir()
	source := `package p
import "` + casefile + `"
func f(s *casefile.Step) {
	s.Case.Events++
	s.Case.Requests[0].Offer.Proposal.ID = ""
	delete(s.Case.Owners, "")
	*s.Case = casefile.Case{}
	s.Case = nil
	h := &casefile.Hold{}
	h.Note = ""
}`
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	_, files, imports := compile(t, casefile)
	syntax, info := typeCheck(t, files, imports, listed{ImportPath: "p", Dir: dir, GoFiles: []string{"p.go"}})
	var lines []int
	for _, write := range writesTo(storedFields(t, imports), syntax[0], info) {
		lines = append(lines, files.Position(write.Pos()).Line)
	}
	if want := []int{4, 5, 6, 7}; !slices.Equal(lines, want) {
		t.Errorf("found writes on lines %v, want %v", lines, want)
	}
}

func typeCheck(t *testing.T, files *token.FileSet, imports types.Importer, p listed) (syntax []*ast.File, info *types.Info) {
	t.Helper()
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		syntax = append(syntax, file)
	}
	info = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := (&types.Config{Importer: imports}).Check(p.ImportPath, files, syntax, info); err != nil {
		t.Fatal(err)
	}
	return syntax, info
}

// storedFields returns the fields of casefile's stored types, and of each of its types that those contain.
func storedFields(t *testing.T, imports types.Importer) map[types.Object]bool {
	t.Helper()
	pkg, err := imports.Import(casefile)
	if err != nil {
		t.Fatal(err)
	}
	stored := map[types.Object]bool{}
	var add func(types.Type)
	add = func(typ types.Type) {
		switch typ := typ.Underlying().(type) {
		case interface{ Elem() types.Type }:
			add(typ.Elem())
		case *types.Struct:
			for field := range typ.Fields() {
				if field.Pkg() == pkg && !stored[field] {
					stored[field] = true
					add(field.Type())
				}
			}
		}
	}
	for _, name := range []string{"Case", "Account", "Marks", "Control", "GrantIndex"} {
		add(pkg.Scope().Lookup(name).Type())
	}
	return stored
}

// writesTo finds where code changes a stored field. Filling in a value that it has just made from a literal is no change.
func writesTo(stored map[types.Object]bool, code ast.Node, info *types.Info) []ast.Expr {
	var targets []ast.Expr
	constructed := map[types.Object]bool{}
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = append(targets, node.Lhs...)
			for i, target := range node.Lhs {
				if name, ok := target.(*ast.Ident); ok {
					constructed[info.ObjectOf(name)] = i < len(node.Rhs) && isLiteral(node.Rhs[i])
				}
			}
		case *ast.IncDecStmt:
			targets = append(targets, node.X)
		case *ast.CallExpr:
			if slices.Contains([]string{"delete", "clear", "copy", "values.Set"}, types.ExprString(node.Fun)) {
				targets = append(targets, node.Args[0])
			}
		}
	}
	return slices.DeleteFunc(targets, func(target ast.Expr) bool {
		switch target := target.(type) {
		case *ast.SelectorExpr:
			if name, ok := target.X.(*ast.Ident); ok && constructed[info.ObjectOf(name)] {
				return true
			}
		case *ast.StarExpr:
			if whole, ok := info.TypeOf(target).Underlying().(*types.Struct); ok && whole.NumFields() > 0 && stored[whole.Field(0)] {
				return false
			}
		}
		return !reaches(stored, target, info)
	})
}

func isLiteral(e ast.Expr) bool {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	_, ok := e.(*ast.CompositeLit)
	return ok
}

// reaches reports whether an expression is a stored field, or lies within one.
func reaches(stored map[types.Object]bool, e ast.Expr, info *types.Info) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return stored[info.Uses[e.Sel]] || reaches(stored, e.X, info)
	case *ast.IndexExpr:
		return reaches(stored, e.X, info)
	case *ast.StarExpr:
		return reaches(stored, e.X, info)
	case *ast.UnaryExpr:
		return reaches(stored, e.X, info)
	}
	return false
}
