package audit

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/handfast/handfast/internal/store"
)

// ErrTampered marks an error that is itself a sign of tampering, as opposed to a failure to check.
var ErrTampered = errors.New("tampering found")

// Checkpoint is a signed statement of where a tenant's log ended.
type Checkpoint struct {
	store.Head
	At     time.Time
	Signed []byte // the note itself
	File   string
}

func (c Checkpoint) String() string { return "the checkpoint " + c.File }

// origin names a tenant's log in its checkpoints and its key.
func origin(tenant string) string { return "handfast/" + tenant }

func sign(tenant string, head store.Head, now time.Time, signer note.Signer) (c Checkpoint, err error) {
	c = Checkpoint{Head: head, At: now.UTC().Truncate(time.Second)}
	text := fmt.Sprintf("%s\n%d\n%s\n%s\n", origin(tenant), c.Size, base64.StdEncoding.EncodeToString(c.Hash), c.At.Format(time.RFC3339))
	c.Signed, err = note.Sign(&note.Note{Text: text}, signer)
	return c, err
}

// ReadCheckpoint reads a file that one of the keys has signed for a tenant.
func ReadCheckpoint(file, tenant string, keys []note.Verifier) (Checkpoint, error) {
	text, err := readText(file)
	if err != nil {
		return Checkpoint{}, err
	}
	c := Checkpoint{File: file, Signed: []byte(text + "\n")}
	opened, err := note.Open(c.Signed, keyring(keys))
	if _, ok := errors.AsType[*note.InvalidSignatureError](err); ok {
		return c, fmt.Errorf("%w: %s does not match its signature", ErrTampered, c)
	}
	if _, ok := errors.AsType[*note.UnverifiedNoteError](err); ok {
		return c, fmt.Errorf("%s is signed by a key that is not known here; give its public key with --key", c)
	}
	if err != nil {
		return c, fmt.Errorf("%s is not a checkpoint as `handfast audit checkpoint` prints it: %w", file, err)
	}
	fields := strings.Split(opened.Text, "\n")
	if len(fields) != 5 || fields[0] != origin(tenant) {
		return c, fmt.Errorf("%s is for %q, not for the tenant %q; choose the tenant with --tenant", c, fields[0], tenant)
	}
	var sizeErr, hashErr, timeErr error
	c.Size, sizeErr = strconv.ParseInt(fields[1], 10, 64)
	c.Hash, hashErr = base64.StdEncoding.DecodeString(fields[2])
	c.At, timeErr = time.Parse(time.RFC3339, fields[3])
	if err := errors.Join(sizeErr, hashErr, timeErr); err != nil {
		return c, fmt.Errorf("read %s: %w", c, err)
	}
	return c, nil
}

// keyring lists each key once, since note takes one that is given twice for two that it cannot tell apart.
func keyring(keys []note.Verifier) note.Verifiers {
	var distinct []note.Verifier
	for _, key := range keys {
		if !slices.ContainsFunc(distinct, func(k note.Verifier) bool { return k.Name() == key.Name() && k.KeyHash() == key.KeyHash() }) {
			distinct = append(distinct, key)
		}
	}
	return note.VerifierList(distinct...)
}

// ReadKey reads a public key, given as itself or as the name of its file.
func ReadKey(keyOrFile string) (note.Verifier, error) {
	if key, err := note.NewVerifier(strings.TrimSpace(keyOrFile)); err == nil {
		return key, nil
	}
	if strings.Contains(keyOrFile, "PRIVATE+KEY+") {
		return nil, errors.New("that is a signing key; give the public key, from public.key")
	}
	text, err := readText(keyOrFile)
	if err != nil {
		return nil, fmt.Errorf("the key is neither a public key nor a file that can be read: %w", err)
	}
	key, err := note.NewVerifier(text)
	if err != nil {
		return nil, fmt.Errorf("%s does not hold a public key; give the one from public.key", keyOrFile)
	}
	return key, nil
}

// maxNoteBytes is far more than a checkpoint or a key takes.
const maxNoteBytes = 16 << 10

// readText undoes what mail and editors do to a few lines of text.
func readText(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxNoteBytes), unicode.BOMOverride(transform.Nop)))
	var text strings.Builder
	for line := range strings.Lines(string(data)) {
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	return strings.TrimSpace(text.String()), err
}
