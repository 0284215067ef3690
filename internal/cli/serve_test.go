//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/server/servertest"
)

// process is a running handfast, which TestMain has put on the path.
type process struct {
	*exec.Cmd
	t      *testing.T
	output *bufio.Scanner
}

func launch(t *testing.T, args ...string) process {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "handfast", args...)
	pipe, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err != nil || cmd.Start() != nil {
		t.Fatalf("%v did not start: %v", args, err)
	}
	return process{cmd, t, bufio.NewScanner(pipe)}
}

// prints returns the next output that matches a pattern.
func (p process) prints(pattern string) string {
	p.t.Helper()
	for wanted := regexp.MustCompile(pattern); p.output.Scan(); {
		if found := wanted.FindString(p.output.Text()); found != "" {
			return found
		}
	}
	p.t.Fatalf("%v never printed %s", p.Args, pattern)
	return ""
}

func (p process) stop() {
	p.t.Helper()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		p.t.Fatal(err)
	}
	for p.output.Scan() {
		if strings.Contains(p.output.Text(), "token=") {
			p.t.Errorf("an unexpected invitation: %s", p.output.Text())
		}
	}
	if err := p.Wait(); err != nil {
		p.t.Errorf("stopping gave %v", err)
	}
}

const (
	address        = `http://127\.0\.0\.1:\d+`
	invitationPath = `/console/enrol\?token=\S+`
)

func TestServeFromAnEmptyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	enrol := func(base, path, password string) {
		t.Helper()
		c := servertest.New(t, base)
		if got := c.Submit(c.Get(path), path, "password", password, "again", password); got.Path != "/console/" {
			t.Fatalf("enrolling led to %d %s", got.Status, got.Path)
		}
	}
	server := launch(t, "serve", "--listen", "127.0.0.1:0")
	base := server.prints(address)
	enrol(base, server.prints(invitationPath), gatetest.StaffPassword)
	agent := servertest.New(t, base).Open("")
	server.stop()

	// It comes back with its data, and this time on files of its own.
	if err := exec.Command("handfast", "init").Run(); err != nil {
		t.Fatal(err)
	}
	server = launch(t, "serve", "--listen", "127.0.0.1:0")
	defer server.stop()
	agent.Base = server.prints(address)
	if agent.Get(agent.Case).Status != http.StatusOK {
		t.Error("the case was lost")
	}
	recovery, err := exec.Command("handfast", "staff", "invite-admin").Output()
	if err != nil {
		t.Fatal(err)
	}
	enrol(agent.Base, regexp.MustCompile(invitationPath).FindString(string(recovery)), "a different password")

	source, _ := os.ReadFile("policy.yaml")
	if err := os.WriteFile("policy.yaml", bytes.ReplaceAll(source, []byte("My Company"), []byte("Renamed")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := server.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if said := server.prints("reloaded the policy|token="); said == "token=" || !strings.Contains(agent.Get("/").Body, "Renamed") {
		t.Errorf("got %q, and the old policy or a second invitation", said)
	}
}

func TestAnInvitationToAServerWithTLSIsForHTTPS(t *testing.T) {
	t.Chdir(t.TempDir())
	lender := httptest.NewTLSServer(nil) // for a certificate
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, keyErr := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := errors.Join(keyErr, exec.Command("handfast", "init").Run(), os.WriteFile("both.pem", both, 0o600),
		os.WriteFile("handfast.yaml", []byte("policy: policy.yaml\ntls: {certificate: both.pem, key: both.pem}\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	server := launch(t, "serve", "--listen", "127.0.0.1:0", "--database", "gate.db")
	defer server.stop()
	base := server.prints(`https://127\.0\.0\.1:\d+`)
	server.prints(invitationPath)
	wantExit(t, 0, regexp.QuoteMeta(base)+invitationPath, "gate.db", "staff", "invite-admin", "--listen", strings.TrimPrefix(base, "https://"))
}

func TestTheDemoPrintsWhereToGo(t *testing.T) {
	demo := launch(t, "demo", "--listen", "127.0.0.1:0")
	defer demo.stop()
	browser := servertest.New(t, demo.prints(address))
	if got := browser.Get(demo.prints(address + `/demo\S+`)); !strings.Contains(got.Body, "Open the case") {
		t.Errorf("the link leads to %d %s", got.Status, got.Path)
	}
	demo.prints(address + "/mcp")
}
