package audit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/text/encoding/unicode"

	"github.com/handfast/handfast/internal/store"
)

// notary signs and reads checkpoints under a fixed key, since fuzzing shares its inputs between processes.
type notary struct {
	signer note.Signer
	key    note.Verifier
	file   string
}

func newNotary(f *testing.F, seed string) notary {
	secret, public, err := note.GenerateKey(strings.NewReader(strings.Repeat(seed, 32)), origin("shop"))
	signer, signerErr := note.NewSigner(secret)
	key, keyErr := ReadKey(public)
	if err := errors.Join(err, signerErr, keyErr); err != nil {
		f.Fatal(err)
	}
	return notary{signer, key, filepath.Join(f.TempDir(), "kept.checkpoint")}
}

func (n notary) sign(t testing.TB, tenant string, size, seconds int64) Checkpoint {
	at := time.Unix(seconds, 0)
	hash := sha256.Sum256([]byte(at.UTC().String()))
	c, err := sign(tenant, store.Head{Size: size, Hash: hash[:]}, at, n.signer)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (n notary) read(t testing.TB, data []byte, tenant string) (Checkpoint, error) {
	if err := os.WriteFile(n.file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadCheckpoint(n.file, tenant, []note.Verifier{n.key})
}

func saysTheSame(a, b Checkpoint) bool {
	return a.Size == b.Size && bytes.Equal(a.Hash, b.Hash) && a.At.Equal(b.At)
}

// FuzzReadCheckpoint checks that no file is read as saying anything but what the key signed for that tenant.
func FuzzReadCheckpoint(f *testing.F) {
	ours, stranger := newNotary(f, "a"), newNotary(f, "b")
	genuine := ours.sign(f, "shop", 42, 1_800_000_000)
	forged := stranger.sign(f, "shop", 7, 1_800_000_000)
	_, signature, _ := strings.Cut(string(genuine.Signed), "\n\n")
	for _, seed := range []string{
		string(genuine.Signed), string(forged.Signed), string(ours.sign(f, "other", 7, 1_800_000_000).Signed), "",
		string(forged.Signed) + signature, string(forged.Signed) + string(genuine.Signed), string(genuine.Signed) + string(forged.Signed),
		strings.Replace(string(genuine.Signed), "\n42\n", "\n41\n", 1), "\xff\xfe" + string(genuine.Signed),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := ours.read(t, data, "shop")
		if err != nil {
			return
		}
		if !saysTheSame(c, genuine) {
			t.Fatalf("%q was read as %d entries, %x, at %v", data, c.Size, c.Hash, c.At)
		}
		// `audit checkpoint` prints Signed, for an auditor to read again.
		if again, err := ours.read(t, c.Signed, "shop"); err != nil || !bytes.Equal(again.Signed, c.Signed) {
			t.Fatalf("%q became %q (%v)", c.Signed, again.Signed, err)
		}
	})
}

// FuzzSignedCheckpoint checks that any checkpoint survives mail and editors, and that no changed byte of its statement does.
func FuzzSignedCheckpoint(f *testing.F) {
	n := newNotary(f, "a")
	f.Add(uint64(0), uint32(0), uint8(0), uint8(0), byte('x'))
	f.Add(uint64(1<<64-1), uint32(1<<32-1), uint8(0b11111), uint8(14), byte('1'))
	f.Add(uint64(84), uint32(1_800_000_000), uint8(0b0101), uint8(13), byte(' '))
	f.Fuzz(func(t *testing.T, size uint64, seconds uint32, habits, place uint8, with byte) {
		want := n.sign(t, "shop", int64(size>>1), int64(seconds))
		mailed := mail(string(want.Signed), habits)
		if got, err := n.read(t, mailed, "shop"); err != nil || !saysTheSame(got, want) || !bytes.Equal(got.Signed, want.Signed) {
			t.Fatalf("%q was read as %q (%v)", mailed, got.Signed, err)
		}
		if _, err := n.read(t, mailed, "other"); err == nil || errors.Is(err, ErrTampered) {
			t.Fatalf("for another tenant, %q gave %v", mailed, err)
		}

		edited := bytes.Clone(want.Signed)
		at := int(place) % bytes.Index(edited, []byte("\n\n"))
		if edited[at] == with {
			return
		}
		edited[at] = with
		visible := with > ' ' && with <= '~' // any other byte may leave something that is no note at all
		if _, err := n.read(t, edited, "shop"); err == nil || visible && !errors.Is(err, ErrTampered) {
			t.Fatalf("%q gave %v", edited, err)
		}
	})
}

// mail does to a text what each bit of habits stands for.
func mail(text string, habits uint8) []byte {
	for bit, habit := range []func(string) string{
		func(s string) string { return strings.ReplaceAll(s, "\n", " \r\n") },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\n\t") },
		func(s string) string { return "\n\n" + strings.TrimSpace(s) },
		func(s string) string { return "\ufeff" + s },
	} {
		if habits>>bit&1 == 1 {
			text = habit(text)
		}
	}
	if strings.HasPrefix(text, "\ufeff") && habits>>4&1 == 1 {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text) // it is valid UTF-8
	}
	return []byte(text)
}
