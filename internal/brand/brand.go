// Package brand turns a company's logo and colour into what its pages load, so that its customers know them.
package brand

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// maxLogoBytes keeps a page quick on a phone.
const maxLogoBytes = 256 << 10

// Brand is a company's own look. The zero Brand is Handfast's.
type Brand struct {
	Stylesheet []byte // empty if it has no colour
	Logo       []byte
	LogoType   string
}

// SetLogo takes the bytes of an image file.
func (b *Brand) SetLogo(image []byte) error {
	kind := http.DetectContentType(image)
	switch {
	case len(image) > maxLogoBytes:
		return fmt.Errorf("it is larger than %d KB", maxLogoBytes>>10)
	case slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, kind):
	case bytes.Contains(image, []byte("<svg")):
		kind = "image/svg+xml"
	default:
		return errors.New("it is not a PNG, JPEG, WebP, GIF or SVG image")
	}
	b.Logo, b.LogoType = image, kind
	return nil
}
