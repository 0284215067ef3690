package policy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

// Load reads a policy, and the declaration that it names, from a file system.
func Load(fsys fs.FS, name string) (*Policy, error) {
	source, err := yamldoc.Read(fsys.Open(name))
	if err != nil {
		return nil, err
	}
	return new(compiler).run(name, source, func(declaration string) ([]byte, error) {
		return yamldoc.Read(fsys.Open(path.Join(path.Dir(name), declaration)))
	})
}

// LoadFile reads a policy, and the declaration that it names, from disk.
func LoadFile(name string) (*Policy, error) {
	source, err := yamldoc.Read(os.Open(name))
	if err != nil {
		return nil, err
	}
	return LoadSource(name, source)
}

// LoadSource is LoadFile for a policy that has already been read.
func LoadSource(name string, source []byte) (*Policy, error) {
	return new(compiler).run(name, source, func(declaration string) ([]byte, error) {
		if !filepath.IsAbs(declaration) {
			declaration = filepath.Join(filepath.Dir(name), declaration)
		}
		return yamldoc.Read(os.Open(declaration))
	})
}

// Compile makes a policy from its source and its declaration's bytes. The name is for messages.
func Compile(name string, source, declaration []byte) (*Policy, error) {
	return new(compiler).run(name, source, func(string) ([]byte, error) { return declaration, nil })
}

// CompileStored is Compile for a version that was once in force, so that its decisions can be checked again.
// It skips the checks that only keep an author from a mistake, which an earlier release may not have made.
func CompileStored(name string, source, declaration []byte) (*Policy, error) {
	c := compiler{stored: true}
	return c.run(name, source, func(string) ([]byte, error) { return declaration, nil })
}

// compiler turns the file into a Policy. It carries on past a fault, so that all are reported together.
type compiler struct {
	yamldoc.Report
	warnings yamldoc.Report
	stored   bool // see CompileStored
	file     policyFile
	policy   *Policy
	named    map[string]*expr.Type // the types that have been built so far
	tables   *expr.Type
	proxy    *Proxied // set while a proxied tool is being compiled
	numbers  []string // the number terms of the action being compiled
}

type declarationReader func(name string) ([]byte, error)

func (c *compiler) run(name string, source []byte, read declarationReader) (*Policy, error) {
	c.policy = &Policy{Source: slices.Clone(source), Actions: map[string]*Action{}}
	c.File, c.warnings.File = name, name
	if !yamldoc.Decode(&c.Report, source, &c.file) {
		return nil, faultsOf(&c.Report)
	}
	c.declaration(read)
	c.toolsAsActions()
	c.useShared()
	c.settings()
	c.namedTypes()
	c.readTables()
	c.meanings()
	for _, entry := range c.ownActions() {
		c.policy.Actions[entry.Key] = c.action(entry.Key, entry.Line, entry.V)
	}
	c.nameTools()
	c.proxiedTools()
	c.caps()
	c.completeDeclaration()
	c.companyBoundaries()
	if faults := faultsOf(&c.Report); faults != nil {
		return nil, faults
	}
	c.warn()
	p := c.policy
	p.SHA256 = fmt.Sprintf("%x", sha256.Sum256(append([]byte(p.Company.SHA256()), source...)))
	return p, nil
}

func (c *compiler) declaration(read declarationReader) {
	named := c.file.Declaration
	if named.V == "" {
		return
	}
	c.policy.DeclarationPath = named.V
	data, err := read(named.V)
	if err != nil {
		c.Add(named.Line, "the declaration cannot be read (%v): give its path from the policy's folder", err)
		return
	}
	c.policy.Company, err = sh.ParseDeclaration(data)
	faults, ok := errors.AsType[sh.Faults](err)
	if !ok {
		c.AddJSON(named.Line, named.V, err)
	}
	for _, f := range faults {
		message := strings.TrimPrefix(f.Pointer+": "+f.Problem+". "+f.Remedy, ": ")
		c.Faults = append(c.Faults, yamldoc.Fault{File: named.V, Line: f.Line, Message: message})
	}
}
