//go:build outside

package channels

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/handfast/handfast/internal/testkit"
)

// The headless shell that the other tests use has no setting for cookies, so these need whole browsers.
func TestTheCardSurvivesRealBrowsers(t *testing.T) {
	for _, run := range [][2]string{{"chromium", "blocked"}, {"firefox-esr", "usual"}, {"firefox-esr", "blocked"}} {
		t.Run(run[0]+" with cookies "+run[1], func(t *testing.T) {
			browser, err := exec.LookPath(run[0])
			if err != nil {
				testkit.Missing(t, run[0]+" on PATH")
			}
			c := start(t).open(loggedIn)
			c.refund("order-1042", "40")
			c.page("/away", "")
			c.Must(testkit.Node(t, "test/channels", "browsers.js", browser, run[1], c.element()).Run())
			if !slices.Equal(c.paid(), []int64{4000}) {
				t.Errorf("paid %v", c.paid())
			}
		})
	}
}
