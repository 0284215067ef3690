package audit_test

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/store/storetest"
)

func TestReadingACheckpoint(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	signed := string(s.checkpoint().Signed)
	keys, err := s.folder.Keys()
	s.Must(err)
	read := func(text, tenant string, keys []note.Verifier) (audit.Checkpoint, error) {
		file := filepath.Join(t.TempDir(), "kept.txt")
		s.Must(os.WriteFile(file, []byte(text), 0o600))
		return audit.ReadCheckpoint(file, tenant, keys)
	}
	for _, text := range []string{signed, "\uFEFF" + signed, strings.ReplaceAll(signed, "\n", " \r\n"), "\n" + strings.TrimSpace(signed)} {
		if c, err := read(text, "shop", keys); err != nil || c.Size != 1 {
			t.Errorf("%q: size %d, %v", text, c.Size, err)
		}
	}
	if _, err := read(strings.Replace(signed, "\n1\n", "\n0\n", 1), "shop", keys); !errors.Is(err, audit.ErrTampered) {
		t.Errorf("an edited checkpoint: %v", err)
	}
	if _, err := read(signed, "other", keys); err == nil || !strings.Contains(err.Error(), "--tenant") {
		t.Errorf("another tenant's checkpoint: %v", err)
	}
	if _, err := read(signed, "shop", append(keys, keys...)); err != nil {
		t.Errorf("one key, from two replicas: %v", err)
	}
	if _, err := read(signed, "shop", nil); err == nil || !strings.Contains(err.Error(), "--key") {
		t.Errorf("an unknown key: %v", err)
	}
}

func TestASigningKeyGivenByMistakeIsNotRepeated(t *testing.T) {
	secret, _, err := note.GenerateKey(rand.Reader, "handfast/shop")
	if err != nil {
		t.Fatal(err)
	}
	for _, given := range []string{secret, " " + secret + "\n", "\uFEFF" + secret, `"` + secret + `"`} {
		if _, err := audit.ReadKey(given); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: %v", given, err)
		}
	}
}

func TestTheFolderKeepsTheLatestThirty(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	for range 33 {
		s.Must(s.store.Commit(&store.Change{At: time.Now(), Events: []store.Event{{Stream: "s", Kind: "k", Body: []byte("{}")}}}))
		s.checkpoint()
	}
	if r := s.verify(); !r.Intact || r.Checkpoints != 30 || r.Covered != 34 {
		t.Errorf("%+v", r)
	}
	dir, err := s.folder.SetAside(31)
	s.Must(err)
	moved, err := os.ReadDir(dir)
	s.Must(err)
	if r := s.verify(); len(moved) != 3 || r.Covered != 31 {
		t.Errorf("moved %d, leaving %+v", len(moved), r)
	}
}

func TestProcessesThatShareAFolderShareOnePrivateKey(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := s.folder.Checkpoint(t.Context(), s.store, time.Now()); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantIntact(t, s.verify())
	info, err := os.Stat(filepath.Join(filepath.Dir(s.folder.PublicKeyFile()), "signing.key"))
	if s.Must(err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the signing key has mode %v", info.Mode())
	}
}

func TestKeepSignsAtTheEnd(t *testing.T) {
	s := newShop(t, storetest.SQLite(t))
	finish := s.folder.Keep(t.Context(), s.store, slog.New(slog.DiscardHandler))
	s.refund("order-1", 4000)
	finish()
	if r := s.verify(); r.Covered != r.Entries {
		t.Errorf("%+v", r)
	}
}
