package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/handfast/handfast/internal/lang"
)

// policyWatch is what is known of a policy's files. Only watchPolicies writes to it.
type policyWatch struct {
	seen, loaded string // the files' stamp at the last look, and at the last attempt to load them
	fault        string // the last one logged
	stale        atomic.Bool
}

// watchPolicies polls, which works on every system and follows a symbolic link that is swapped.
func (s *Server) watchPolicies(ctx context.Context) {
	ticks := time.NewTicker(time.Second)
	defer ticks.Stop()
	for {
		var asked bool
		select {
		case <-ctx.Done():
			return
		case <-s.Reload:
			asked = true
		case <-ticks.C:
		}
		for _, t := range s.tenants {
			if t.PolicyFile != "" {
				t.checkPolicy(ctx, asked)
			}
		}
	}
}

// checkPolicy loads changed files only once they have stood still between two looks: half of a policy can be
// valid, and lack its rules. A policy that failed is tried again, since the fault may have been elsewhere.
func (t *tenant) checkPolicy(ctx context.Context, asked bool) {
	w := &t.watch
	stamp := t.stamp()
	still := stamp == w.seen
	w.seen = stamp
	switch {
	case asked:
		w.fault = ""
		t.log.Info("reading the policy again; a change to the configuration needs a restart")
		t.reload(ctx, "by SIGHUP")
	case still && (stamp != w.loaded || w.stale.Load()):
		t.reload(ctx, "when its file changed")
	}
}

// stamp changes whenever the policy, its declaration or a language file does.
func (t *tenant) stamp() (stamp string) {
	declaration := t.gate.Policy().DeclarationPath
	if !filepath.IsAbs(declaration) {
		declaration = filepath.Join(filepath.Dir(t.PolicyFile), declaration)
	}
	names, folder := []string{t.PolicyFile, declaration}, filepath.Join(filepath.Dir(t.PolicyFile), lang.Folder)
	entries, _ := os.ReadDir(folder) // most companies have none
	for _, entry := range entries {
		names = append(names, filepath.Join(folder, entry.Name()))
	}
	for _, name := range names {
		target, _ := filepath.EvalSymlinks(name) // a missing file has no stamp, and loading it says why
		if info, err := os.Stat(target); err == nil {
			stamp += fmt.Sprintln(target, info.Size(), info.ModTime())
		}
	}
	return stamp
}

func (t *tenant) reload(ctx context.Context, how string) {
	w := &t.watch
	p, languages, err := t.LoadPolicy()
	if t.stamp() != w.seen {
		return // it changed while it was being read
	}
	changed := err == nil && p.SHA256 != t.gate.Policy().SHA256
	if changed {
		err = t.gate.SetPolicy(ctx, p, loadedBy(how))
	}
	if err == nil {
		t.gate.SetLanguages(languages)
	}
	w.loaded = w.seen
	wasStale := w.stale.Swap(err != nil)
	switch {
	case err != nil && err.Error() != w.fault:
		w.fault = err.Error()
		t.log.Error("the policy was not reloaded, and the old one stays in force", "in_force", t.gate.Policy().Ref, "error", err)
	case err == nil && (changed || wasStale):
		w.fault = ""
		t.log.Info("reloaded the policy", "policy", p.Ref, "sha256", p.SHA256)
		t.logWarnings()
		go t.gate.CheckTools(ctx) // a slow server must not hold up the next reload
	}
}

func (t *tenant) logWarnings() {
	for _, warning := range t.gate.Policy().Warnings {
		t.log.Warn("the policy may have a slip", "warning", warning.String())
	}
}

// loadedBy says who loaded a policy and how, as far as a process can know.
func loadedBy(how string) string {
	var name string
	if u, err := user.Current(); err == nil {
		name = u.Username
	}
	host, _ := os.Hostname()
	return fmt.Sprintf("%s@%s, %s", cmp.Or(name, "unknown"), cmp.Or(host, "unknown"), how)
}
