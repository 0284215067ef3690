package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
)

// ResourceRef names the resource under show, where it is given a title and a label as a term is.
// It is also the fact that holds the company's own reference for it.
const ResourceRef = "resource_ref"

// Column says how to show a member of a terms record, or of an object within one.
type Column struct {
	Name   string
	Path   string // as the policy writes it, and as labels are kept: record.lines.item_id
	Title  string
	Hidden bool
	SetBy  Setter // ByRequester or ByPolicy
	// Columns are the members of its object, or of each object in its list or map, in the order to show them.
	Columns []Column

	kind string // of the value, or of each in its list or map
}

// show gives the terms and the record's columns their titles and order: first those that the policy lists.
func (c *compiler) show(a *Action, specs yamldoc.Map[showSpec]) {
	parts := compiled.Of(a)
	if parts.FullRecordType != nil {
		a.Record = columnsOf(parts.FullRecordType, recordPrefix, func(member string) bool {
			_, asked := parts.RecordType.Field(member)
			return asked
		}, specs)
	}
	slices.SortStableFunc(a.Terms, func(x, y Term) int { return placeIn(specs, x.Name) - placeIn(specs, y.Name) })
	for _, entry := range specs {
		var kind string
		var material bool
		if term := a.term(entry.Key); term != nil {
			term.Title, term.Hidden = cmp.Or(entry.V.Title, term.Title), entry.V.Hidden
			kind, material = term.Type, isMaterial(term.Name, term.SetBy)
		} else if entry.Key == ResourceRef {
			a.ResourceTitle, kind, material = entry.V.Title, expr.String, true
		} else if column := findColumn(a.Record, entry.Key); column != nil {
			column.Title, column.Hidden = cmp.Or(entry.V.Title, column.Title), entry.V.Hidden
			kind, material = column.kind, column.isMaterial()
		}
		switch {
		case kind == "" && a.Proxy != nil:
			c.Add(entry.Line, "%s has nothing to show called %q: name one of its arguments, or resource", a.Type, strings.TrimPrefix(entry.Key, recordPrefix))
		case kind == "":
			c.Add(entry.Line, "%s has nothing to show called %q: name resource_ref, a term, record.MEMBER or record.MEMBER.COLUMN", a.Type, entry.Key)
		case entry.V.Hidden && material:
			c.Add(entry.Line, "%s cannot be hidden: people must see money, where things go, a waiver and whatever their agent chose. "+
				"Give it a title or a label instead", entry.Key)
		case entry.V.Label.Line != 0 && kind != expr.String && a.Proxy == nil:
			c.Add(entry.Line, "only text can have a label, and %s is not text: remove it", entry.Key)
		}
	}
}

func columnsOf(t *expr.Type, prefix string, asked func(member string) bool, specs yamldoc.Map[showSpec]) []Column {
	var columns []Column
	for _, field := range t.Fields {
		inner := field.Type
		for inner.Elem != nil {
			inner = inner.Elem
		}
		column := Column{Name: field.Name, Path: prefix + field.Name, Title: titleOf(field.Name), SetBy: ByPolicy, kind: inner.Kind}
		if asked(field.Name) {
			column.SetBy = ByRequester
		}
		if strings.Count(column.Path, ".") < maxColumnDepth {
			column.Columns = columnsOf(inner, column.Path+".", func(string) bool { return column.SetBy == ByRequester }, specs)
		}
		columns = append(columns, column)
	}
	slices.SortStableFunc(columns, func(x, y Column) int { return placeIn(specs, x.Path) - placeIn(specs, y.Path) })
	return columns
}

// maxColumnDepth bounds the number of columns, which could grow exponentially where named types use each other.
// Deeper members are shown by their names.
const maxColumnDepth = 3

// placeIn is where show first mentions something, or one of its columns. Whatever it leaves out comes last.
func placeIn(specs yamldoc.Map[showSpec], path string) int {
	for i, entry := range specs {
		if strings.HasPrefix(entry.Key+".", path+".") {
			return i
		}
	}
	return len(specs)
}

func findColumn(columns []Column, path string) *Column {
	for i := range columns {
		switch column := &columns[i]; {
		case column.Path == path:
			return column
		case strings.HasPrefix(path, column.Path+"."):
			return findColumn(column.Columns, path)
		}
	}
	return nil
}

func isMaterial(name string, by Setter) bool {
	return by == ByRequester || IsMoney(name) || strings.Contains(name, "waive") || name == "destination" || name == "delivery_address_ref"
}

// isMaterial is true of a column that holds anything material, or whose contents are not all known.
func (c Column) isMaterial() bool {
	return isMaterial(c.Name, c.SetBy) || c.kind == expr.Any || c.kind == expr.Struct && c.Columns == nil ||
		slices.ContainsFunc(c.Columns, Column.isMaterial)
}

func (c *compiler) labels(a *Action, env expr.Env, specs yamldoc.Map[showSpec]) {
	parts := compiled.Of(a)
	for _, entry := range specs {
		if label := entry.V.Label; label.Line != 0 {
			program := c.compile(env.With(expr.Field{Name: "value", Type: scalarType(expr.String)}), label, expr.String)
			parts.Labels = append(parts.Labels, compiled.Formula{Name: entry.Key, Line: label.Line, Program: program})
		}
	}
}
