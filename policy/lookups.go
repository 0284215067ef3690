package policy

import (
	"slices"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
)

type lookupSpec struct {
	Tool      text                `yaml:"tool,required" doc:"One of the server's tools that changes nothing. It need not be listed under tools."`
	Arguments yamldoc.Map[source] `yaml:"arguments" doc:"Its arguments, as expressions over account, args and the lookups above."`
	Each      source              `yaml:"each" doc:"A list: one call for each item, and a list of results."`
	Keep      source              `yaml:"keep" doc:"The part of result that is the fact. Default: all of it."`
	Optional  bool                `yaml:"optional" doc:"If the tool gives an error, the fact is absent. Otherwise the call is held."`
}

// lookups compiles the facts that the company's own tools give. Each may read those above it, so none can read itself.
func (c *compiler) lookups() map[string]*compiled.Lookup {
	all := map[string]*compiled.Lookup{}
	for i, entry := range c.file.Lookups {
		spec := entry.V
		if c.checkName(entry.Line, entry.Key); entry.Key == ownerFact || entry.Key == ResourceRef {
			c.Add(entry.Line, "each tool gives its own %s: choose another name for this lookup", entry.Key)
		}
		if slices.ContainsFunc(c.file.Tools, func(t yamldoc.Entry[toolSpec]) bool { return t.Key == spec.Tool.V && !t.V.Read }) {
			c.Add(spec.Tool.Line, "a lookup must change nothing, and %s is not a read: add read: true to it, or use another tool", spec.Tool.V)
		}
		env := c.lookupEnv(c.file.Lookups[:i], expr.Field{Name: "args", Type: anyObject})
		lookup := &compiled.Lookup{Tool: spec.Tool.V, Each: c.compile(env, spec.Each, expr.Any), Optional: spec.Optional, Line: entry.Line}
		if spec.Each.V != "" {
			env = env.With(expr.Field{Name: "item", Type: anyType})
		}
		for _, argument := range spec.Arguments {
			lookup.Arguments = append(lookup.Arguments, compiled.Formula{Name: argument.Key, Line: argument.Line, Program: c.compile(env, argument.V, expr.Any)})
		}
		lookup.Keep = c.compile(env.With(expr.Field{Name: "result", Type: anyType}), spec.Keep, expr.Any)
		all[entry.Key] = lookup
	}
	return all
}

func (c *compiler) lookupEnv(known yamldoc.Map[lookupSpec], args expr.Field) expr.Env {
	facts := &expr.Type{Kind: expr.Struct, Name: "facts"}
	for _, entry := range known {
		facts.Fields = append(facts.Fields, expr.Field{Name: entry.Key, Type: anyType})
	}
	return expr.NewEnv(args, accountVariable, expr.Field{Name: "facts", Type: facts}, expr.Field{Name: "tables", Type: c.tables}).OverJSON()
}

var accountVariable = expr.Field{Name: "account", Type: scalarType(expr.String)}

// checkArguments finds a lookup that a tool's rules need, and that reads an argument which the tool does not have.
func (c *compiler) checkArguments(a *Action) {
	parts := compiled.Of(a.Proxy)
	names := slices.Concat(parts.Needs, membersRead(parts.Owner, "facts"), membersRead(parts.Resource, "facts"))
	for i := 0; i < len(names); i++ {
		lookup := parts.Lookups[names[i]]
		if lookup == nil || slices.Index(names, names[i]) < i {
			continue
		}
		for _, program := range append(programsOf(lookup.Arguments), lookup.Each, lookup.Keep) {
			names = append(names, membersRead(program, "facts")...)
			for _, argument := range membersRead(program, "args") {
				_, listed := compiled.Of(a).RecordType.Field(argument)
				if !listed && !slices.Contains(program.Reads, expr.Read{Variable: "args", Member: argument, Tested: true}) {
					c.Add(a.Proxy.Line, "%s uses the lookup %s, which reads args.%s, and that is not among its arguments", a.Tool, names[i], argument)
				}
			}
		}
	}
}

func programsOf(formulas []compiled.Formula) (programs []*expr.Program) {
	for _, f := range formulas {
		programs = append(programs, f.Program)
	}
	return programs
}

// membersRead returns the members of a variable that a program reads. The program may be nil.
func membersRead(p *expr.Program, variable string) (names []string) {
	if p == nil {
		return nil
	}
	for _, read := range p.Reads {
		if read.Variable == variable && read.Member != "" {
			names = append(names, read.Member)
		}
	}
	return names
}
