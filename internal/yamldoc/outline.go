package yamldoc

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Part is a key at the top of a file, or one of its own keys.
type Part struct{ Key, Inner string }

// Outline returns a digest of what each key at the top of a file says. Comments, layout and quoting make no difference.
// The keys in divided have a digest for each of their own keys instead. The file must be one that Decode has taken.
func Outline(data []byte, divided ...string) map[Part][sha256.Size]byte {
	outline := map[Part][sha256.Size]byte{}
	add := func(part Part, n *yaml.Node) {
		h := sha256.New()
		digest(h, n)
		outline[part] = [sha256.Size]byte(h.Sum(nil))
	}
	eachKey(parse(new(Report), data), func(key string, value *yaml.Node) {
		if !slices.Contains(divided, key) {
			add(Part{Key: key}, value)
			return
		}
		eachKey(value, func(inner string, value *yaml.Node) { add(Part{key, inner}, value) })
	})
	return outline
}

func eachKey(n *yaml.Node, do func(key string, value *yaml.Node)) {
	if n == nil {
		return
	}
	n = resolve(n)
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		do(n.Content[i].Value, n.Content[i+1])
	}
}

func digest(h hash.Hash, n *yaml.Node) {
	n = resolve(n)
	fmt.Fprintf(h, "%s %q %d\n", n.ShortTag(), n.Value, len(n.Content))
	for _, child := range n.Content {
		digest(h, child)
	}
}
