package page

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"net/http"
	"strings"

	"github.com/handfast/handfast/internal/brand"
)

// The types of assets.
const (
	CSS        = "text/css; charset=utf-8"
	JavaScript = "text/javascript; charset=utf-8"
)

// Asset is a file that pages load. Browsers may keep it, because its URL changes whenever its content does.
type Asset struct {
	Path, URL string
	kind      string
	content   []byte
}

// NewAsset returns the asset for a path. With no content it returns the zero Asset, which has no URL.
func NewAsset(path, contentType string, content []byte) Asset {
	if content == nil {
		return Asset{}
	}
	return Asset{path, fmt.Sprintf("%s?v=%.6x", path, sha256.Sum256(content)), contentType, content}
}

func (a Asset) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", a.kind)
	w.Header().Set("Cache-Control", "public, max-age=86400")
	if strings.HasPrefix(a.kind, "image/") {
		// An SVG can hold a script, which must not run on this site if somebody opens the file by itself.
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
	}
	_, _ = w.Write(a.content) // the browser has gone
}

var (
	//go:embed static/handfast.css
	stylesheet []byte
	//go:embed static/icon.svg
	icon []byte
)

// look is the assets of every page. Brand and Logo are the company's own, and are zero if it has none.
type look struct{ Stylesheet, Icon, Brand, Logo Asset }

func lookOf(b brand.Brand) look {
	return look{NewAsset("/static/handfast.css", CSS, stylesheet), NewAsset("/static/icon.svg", "image/svg+xml", icon),
		NewAsset("/static/brand.css", CSS, b.Stylesheet), NewAsset("/static/logo", b.LogoType, b.Logo)}
}

// handler returns the asset at a path, or else next.
func (l look) handler(path string, next http.Handler) http.Handler {
	for _, a := range []Asset{l.Stylesheet, l.Icon, l.Brand, l.Logo} {
		if a.Path == path && a.content != nil {
			return a
		}
	}
	return next
}
