package config

import (
	"os"

	"github.com/handfast/handfast/internal/yamldoc"
)

type brandFile struct {
	Logo   text `yaml:"logo"`
	Colour text `yaml:"colour"`
}

func (l *loader) brand(t *Tenant, f brandFile) {
	if f.Colour.V != "" {
		l.blame(f.Colour.Line, "brand.colour: ", t.Gate.Brand.SetColour(f.Colour.V))
	}
	if f.Logo.V == "" {
		return
	}
	image, err := yamldoc.Read(os.Open(l.path(f.Logo.V))) // it stops at a size that is well over a logo's limit
	if err == nil {
		err = t.Gate.Brand.SetLogo(image)
	}
	l.blame(f.Logo.Line, "brand.logo: ", err)
}
