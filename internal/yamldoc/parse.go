package yamldoc

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"regexp"

	"go.yaml.in/yaml/v4"
)

// The limits on a file. The last two count what its aliases expand to.
const (
	MaxBytes    = 1 << 20
	maxExpanded = 4 << 20
	maxDepth    = 64
)

// Read reads and closes a file, and passes on any error from opening it, as in Read(os.Open(name)).
// It stops one byte past MaxBytes, which is enough for Decode to refuse the file.
func Read(file fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Decode reads one YAML document into the struct that v points to, and adds each fault to the report.
// It returns false if the file could not be read as YAML at all.
func Decode(report *Report, data []byte, v any) bool { return DecodeExpanded(report, data, v, nil) }

// Expander rewrites a piece of text. What it returns is never read as YAML.
type Expander func(text string) (string, error)

// DecodeExpanded is Decode, with each value that is text put through expand.
func DecodeExpanded(report *Report, data []byte, v any, expand Expander) bool {
	root := parse(report, data)
	if root == nil {
		return false
	}
	budget := maxExpanded
	if tooBig := measure(root, 0, &budget); tooBig != nil {
		report.Add(tooBig.Line, "with its aliases expanded, the file is over %d MiB or nested over %d deep: simplify it",
			maxExpanded>>20, maxDepth)
		return false
	}
	if refuseTags(report, root) {
		return false
	}
	d := decoder{Report: report, key: "the file", expand: expand}
	before := len(report.Faults)
	d.into(root, reflect.ValueOf(v).Elem(), "")
	if len(report.Faults) > before {
		reportNoBreakSpace(report, data)
	}
	report.root = root
	return root.Kind == yaml.MappingNode
}

func parse(report *Report, data []byte) *yaml.Node {
	if len(data) > MaxBytes {
		report.Add(1, "the file is over the limit of %d MiB", MaxBytes>>20)
		return nil
	}
	stream := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	err := stream.Decode(&first)
	if errors.Is(err, io.EOF) {
		report.Add(1, "the file is empty")
		return nil
	}
	if err == nil {
		err = stream.Decode(&second)
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		plain := bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" "))
		if !reportNoBreakSpace(report, data) || yaml.Unmarshal(plain, new(yaml.Node)) != nil {
			report.Add(syntax.Mark.Line, "this is not valid YAML: %s; indent with spaces, and quote a value that has {, [, @ or a colon",
				syntax.Message)
		}
		return nil
	}
	switch {
	case err == nil:
		report.Add(second.Line, "a second YAML document starts here: remove the ---")
	case !errors.Is(err, io.EOF):
		report.Add(1, "this is not valid YAML: %v", err)
	default:
		return first.Content[0]
	}
	return nil
}

// noBreakSpace matches a no-break space where YAML wants a plain space: in an indent, after a dash, or beside a key's colon.
var noBreakSpace = regexp.MustCompile(`(?m)^[ -]*\x{a0}|^[^#\n]*[\w"']:\x{a0}|^[ -]*\w+\x{a0}+:`)

// reportNoBreakSpace reports the first misplaced no-break space. Text copied from a web page often has them, and editors do not show them.
func reportNoBreakSpace(report *Report, data []byte) bool {
	at := noBreakSpace.FindIndex(data)
	if at != nil {
		report.Add(1+bytes.Count(data[:at[0]], []byte("\n")), "this line has a no-break space, which YAML does not read as a space: type a plain one")
	}
	return at != nil
}

// measure returns the node at which the expanded document passes a limit. A cycle of aliases passes the depth.
func measure(n *yaml.Node, depth int, budget *int) *yaml.Node {
	target := resolve(n)
	*budget -= 2 + len(target.Value)
	if *budget < 0 || depth > maxDepth {
		return n
	}
	for _, child := range target.Content {
		if tooBig := measure(child, depth+1, budget); tooBig != nil {
			return tooBig
		}
	}
	return nil
}

// refuseTags reports each value that starts with "!". YAML takes that for a tag and drops it, which would
// turn "require: ! facts.closed" into its opposite.
func refuseTags(report *Report, n *yaml.Node) (found bool) {
	if found = n.Tag == "!" || n.Style&yaml.TaggedStyle != 0; found {
		report.Add(n.Line, `YAML reads a leading ! as a tag, and tags are not used here: put the whole value in quotes, as in "!facts.closed"`)
	}
	for _, child := range n.Content {
		found = refuseTags(report, child) || found
	}
	return found
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's members. What a merge key brings comes first, unless the mapping has its own.
func (d *decoder) pairs(n *yaml.Node) []pair {
	if n = resolve(n); n.Kind != yaml.MappingNode {
		d.want(n, "names with values, such as {name: value}")
		return nil
	}
	var own, merged []pair
	var sources []*yaml.Node
	seen := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), resolve(n.Content[i+1])
		first, repeated := seen[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			d.Add(key.Line, "a key must be text")
		case repeated:
			d.Add(key.Line, "%q is repeated from line %d: keep one", key.Value, first)
		case key.ShortTag() != "!!merge":
			own = append(own, pair{key, value})
		case value.Kind == yaml.SequenceNode:
			sources = value.Content
		default:
			sources = []*yaml.Node{value}
		}
		seen[key.Value] = key.Line
	}
	for _, source := range sources {
		for _, p := range d.pairs(source) {
			if _, overridden := seen[p.key.Value]; !overridden {
				seen[p.key.Value] = p.key.Line
				merged = append(merged, p)
			}
		}
	}
	return append(merged, own...)
}
