package server

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime/debug"
	gauge "runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/server/servertest"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/sh"
)

// peakMemory returns the most that the process took from the system while do ran, the test's clients included.
// What it held before is left out, since that depends on which tests have run.
func peakMemory(do func()) (peak uint64) {
	samples := []gauge.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	held := func() uint64 {
		gauge.Read(samples)
		return samples[0].Value.Uint64() - samples[1].Value.Uint64()
	}
	debug.FreeOSMemory()
	before, done := held(), make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	for {
		peak = max(peak, max(held(), before)-before)
		select {
		case <-done:
			return peak
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func TestAThousandLargeBodiesTakeBoundedMemory(t *testing.T) {
	objects := func(n int) string { return `{"x":[` + strings.Repeat(`{"a":0},`, n) + `0]}` }
	padded := objects(4900) + strings.Repeat(" ", 200_000)
	s := open(t, plain+"limits: {cases_per_hour: 0}")
	s.bodies.patience = 500 * time.Millisecond
	s.stop = servertest.Run(t, s)
	a := s.client().Open("")
	want(t, a.Send(http.MethodPut, a.Case+"/declaration", objects(32_000)), http.StatusRequestEntityTooLarge, "JSON values")

	for path, body := range map[string]string{
		a.Case + "/declaration": padded,
		"/mcp":                  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"open_case","arguments":{"declaration":` + padded + `}}}`,
		"/a2a": `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"1","role":"ROLE_USER",
			"parts":[{"data":{"step":"open_case","declaration":` + padded + `}}]}}}`,
	} {
		peak := peakMemory(func() {
			var callers sync.WaitGroup
			for range 1000 {
				callers.Go(func() { sendLarge(t, s.URL()+path, a.Token, body) })
			}
			s.client().Open(string(gatetest.Declaration())) // an ordinary caller waits for none of them
			callers.Wait()
		})
		if t.Logf("%s: %d MB", path, peak>>20); peak > 256<<20 {
			t.Errorf("%s took %d MB", path, peak>>20)
		}
	}
}

// The calls are small, and so is each case's own row: what is large is the declaration that each must read again.
func TestCallsOnManyLargeDeclarationsTakeBoundedMemory(t *testing.T) {
	s := start(t, plain)
	declaration := gatetest.Declaration(func(d *sh.Declaration) {
		for i := range 4500 {
			d.Goals.NonGoals = append(d.Goals.NonGoals, fmt.Sprint(i, strings.Repeat(" word", 7)))
		}
	})
	agents := make([]servertest.Agent, 200)
	for i := range agents {
		agents[i] = s.client().Open(string(declaration))
	}
	for _, call := range [][2]string{{"/requests", `{"action_type":"refund","resource_ref":"order-1"}`}, {"/concerns", `{"kind":"safety"}`}} {
		path, body := call[0], call[1]
		peak := peakMemory(func() {
			var callers sync.WaitGroup
			for _, a := range agents {
				callers.Go(func() {
					// On a slow machine a request may be refused its turn. A stop never is.
					if status := a.Send(http.MethodPost, a.Case+path, body).Status; status >= 300 && (status != http.StatusTooManyRequests || path != "/requests") {
						t.Errorf("%s gave %d", path, status)
					}
				})
			}
			callers.Wait()
		})
		if t.Logf("%s: %d MB", path, peak>>20); peak > 256<<20 {
			t.Errorf("%s took %d MB", path, peak>>20)
		}
	}
}

// sendLarge may be cut off, since the server does not read the rest of a body that it refuses.
func sendLarge(t *testing.T, url, token, body string) {
	r, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if r.Close = true; strings.Contains(url, "/v1/") {
		r.Method = http.MethodPut
		r.Header.Set("Authorization", "Bearer "+token)
	}
	if response, err := http.DefaultClient.Do(r); err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
		if response.Body.Close(); response.StatusCode >= http.StatusInternalServerError {
			t.Errorf("%s gave %d", url, response.StatusCode)
		}
	}
}

func TestABodyOfUnknownLengthArrivesWhole(t *testing.T) {
	for size, status := range map[int]int{0: http.StatusOK, smallBody: http.StatusOK, 300_000: http.StatusRequestEntityTooLarge} {
		a := start(t, plain).client().Open("")
		body := io.MultiReader(strings.NewReader(strings.Repeat(" ", size)), strings.NewReader(string(gatetest.Declaration())))
		r, err := http.NewRequest(http.MethodPut, a.Base+a.Case+"/declaration", body)
		must(t, err)
		r.Header, r.Close = a.Header, true
		response, err := http.DefaultClient.Do(r)
		must(t, err)
		if response.Body.Close(); response.StatusCode != status {
			t.Errorf("after %d spaces: %d, want %d", size, response.StatusCode, status)
		}
	}
}

func TestAThousandLongPollsOnALargeCaseTakeBoundedMemory(t *testing.T) {
	s := start(t, plain)
	a, path := s.client().Open(""), ""
	for i := range 16 {
		r := a.Ask(fmt.Sprintf(`{"action_type":"refund","resource_ref":"order-%d","material_terms":{"items":%q}}`, i, strings.Repeat("x", 15_000)))
		path = a.Case + "/requests/" + r.RequestID + "?wait=60"
	}
	answered := make(chan int, 1000)
	peak := peakMemory(func() {
		for range 1000 {
			go func() { answered <- statusOf(t, a, path) }()
		}
		s.client().Open(string(gatetest.Declaration())) // an ordinary caller waits for none of them
		for n := range 1000 {
			if n == 1000-txn.MaxWaitersOnCase {
				a.Send(http.MethodPost, a.Case+"/close", "") // which wakes the few that were let wait
			}
			if status := <-answered; status >= http.StatusInternalServerError {
				t.Errorf("a poll gave %d", status)
			}
		}
	})
	if t.Logf("%d MB", peak>>20); peak > 256<<20 {
		t.Errorf("they took %d MB", peak>>20)
	}
}

// statusOf makes a GET with no client of Go's, whose buffers would count as the server's memory.
func statusOf(t *testing.T, a servertest.Agent, path string) (status int) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(a.Base, "http://"))
	if err == nil {
		defer conn.Close()
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", path, a.Token)
		_, err = fmt.Fscanf(conn, "HTTP/1.1 %d", &status)
	}
	if err != nil {
		t.Error(err)
	}
	return status
}
