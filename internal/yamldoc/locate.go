package yamldoc

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// LineOf returns the line of the field whose path starts a message, as in "shop.steps[0].call: ...". The search begins at
// the given line, which must hold one of the path's keys. For a field that the file lacks, it returns the line of its parent.
func (r *Report) LineOf(line int, message string) int {
	if r.root == nil {
		return line
	}
	return locate(r.root, line, "."+message)
}

func locate(n *yaml.Node, line int, path string) int {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Line == line {
			if _, rest, found := strings.Cut(path, "."+child.Value+"."); found {
				return descend(n.Content[i+1], line, "."+rest)
			}
		}
		if found := locate(child, line, path); found != line {
			return found
		}
	}
	return line
}

// descend takes the longest key that fits, since a key may itself hold dots and colons.
func descend(n *yaml.Node, line int, path string) int {
	n = resolve(n)
	var next *yaml.Node
	rest := path
	for i, child := range n.Content {
		step, value := fmt.Sprintf("[%d]", i), child
		if n.Kind == yaml.MappingNode {
			if i%2 == 1 {
				continue
			}
			step, value = "."+child.Value, n.Content[i+1]
		}
		if after, ok := strings.CutPrefix(path, step); ok && len(after) < len(rest) && strings.IndexAny(after, ".[:") == 0 {
			next, line, rest = value, child.Line, after
		}
	}
	if next == nil {
		return line
	}
	return descend(next, line, rest)
}
