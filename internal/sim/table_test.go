package sim

import (
	"slices"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/next"
)

// walkFrom brings a case to a state, and walks it to its end.
func walkFrom(t *testing.T, state next.State, eager string, b bend) (*walker, error) {
	r, ok := recipes[state]
	if !ok {
		t.Fatal("no recipe reaches this state")
	}
	s := newScene(t, r.shop)
	r.reach(s)
	k := newWalker(s.Env, 1, b)
	k.facts, k.eager, k.wholePolicy = s.facts, eager, gatetest.Policy(t)
	k.done = func(key string) bool {
		outcome, _ := s.Office.Lookup(s.ctx, connect.Order{Key: key}) // it is healthy by now
		return outcome.State == connect.Completed
	}
	return k, k.walk([]walked{s.walked})
}

// stalled has whoever should act wait, dismisses whoever should wait, and keeps everybody else waiting.
func stalled(step next.Step) next.Step {
	if step == next.Wait {
		return next.Nothing
	}
	return next.Wait
}

// misled gives each party a step that belongs in another row.
func misled(step next.Step) next.Step {
	if step == next.Start {
		return next.Settle
	}
	return next.Start
}

// twoWays are the states that only some of the parties are shown, while another can still finish the request.
// Stalling their rows slows the walk, and does not stop it.
var twoWays = []next.State{next.OursToOffer, next.Superseded}

func TestEveryRowLeadsToAnEndAndNoBrokenOneDoes(t *testing.T) {
	for _, state := range next.States() {
		t.Run(string(state), func(t *testing.T) {
			t.Parallel()
			met := false
			for _, eager := range []string{"agent", "person", "staff"} {
				k, err := walkFrom(t, state, eager, unbent)
				if met = met || k.seen[state]; err != nil {
					t.Fatalf("with the %s first: %v, by\n%s", eager, err, strings.Join(last(k.trail, 12), "\n"))
				}
			}
			if !met {
				t.Fatal("its recipe does not reach it")
			}
			breakage := stalled
			if slices.Contains(twoWays, state) {
				breakage = misled
			}
			k, err := walkFrom(t, state, "agent", func(in next.State, step next.Step) next.Step {
				if in == state {
					return breakage(step)
				}
				return step
			})
			if err == nil {
				t.Errorf("with its row broken, the walk passes by\n%s", strings.Join(k.trail, "\n"))
			}
		})
	}
}
