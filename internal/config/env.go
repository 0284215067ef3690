package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// reference matches $${, a whole ${NAME} with any slash after it, or the start of a malformed one.
var reference = regexp.MustCompile(`\$\$\{|\$\{([A-Za-z_][A-Za-z0-9_]*\}/?)?`)

// expand replaces each ${NAME} with that environment variable. Its errors never quote a value.
func expand(text string) (string, error) { return expandWith(text, os.Getenv) }

func expandWith(text string, getenv func(name string) string) (string, error) {
	var fault error
	expanded := reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$${" {
			return "${"
		}
		match, slash := strings.CutSuffix(match, "/")
		name := strings.Trim(match, "${}")
		value := strings.TrimSpace(getenv(name))
		if name == "" {
			fault = cmp.Or(fault, errors.New("write ${NAME} for an environment variable, or $${ for those characters"))
		} else if value == "" {
			fault = cmp.Or(fault, fmt.Errorf("the environment variable %s is missing or empty: set it", name))
		}
		if slash { // a URL is often copied with a final slash of its own
			return strings.TrimSuffix(value, "/") + "/"
		}
		return value
	})
	return expanded, fault
}
