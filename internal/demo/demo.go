// Package demo runs the real server before an example shop, with a simulated sign-in and a guided walk-through.
package demo

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/signed"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/server"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

//go:embed files templates window
var embedded embed.FS

// Demo is the server and the shop behind it.
type Demo struct {
	*server.Server
	passcode  passcode
	shop      *shop
	plays     *plays
	office    *http.Server
	window    *window
	authority *authority
	temporary string // a folder to remove
}

// Open starts the shop and opens the server. With no dir, the data lasts until Close.
func Open(ctx context.Context, listen, dir string, log *slog.Logger) (*Demo, error) {
	listen = cmp.Or(listen, config.DefaultListen)
	if err := config.CheckListen(listen); err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if !config.IsLoopback(listen) {
		return nil, errors.New("the demo's sign-in is simulated, so it listens on loopback only, such as " + config.DefaultListen)
	}
	d := &Demo{passcode: newPasscode(), plays: newPlays(), authority: newAuthority()}
	if err := d.open(ctx, listen, dir, log); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) open(ctx context.Context, listen, dir string, log *slog.Logger) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "handfast-demo-"); err != nil {
			return err
		}
		d.temporary = dir
	} else if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	connector, err := d.startShop(filepath.Join(dir, "shop.json"))
	if err != nil {
		return err
	}
	p, err := policy.Load(embedded, "files/policy.yaml")
	if err != nil {
		return err
	}
	files, _ := fs.Sub(embedded, "files") // the name is valid
	languages, err := lang.Load(p, files, "policy.yaml")
	if err != nil {
		return err
	}
	if d.window, err = listenForWindow(filepath.Join(dir, "window-port")); err != nil {
		return err
	}
	d.Server, err = server.Open(ctx, &config.Config{
		Listen: listen, Rates: config.DefaultRates, Storage: config.Storage{Data: dir, Database: filepath.Join(dir, "demo.db")},
		Tenants: []*config.Tenant{{Name: "demo", Gate: gate.Config{
			Policy: p, Languages: languages, Facts: listed{connector, d.shop}, Executors: map[string]connect.Executor{"shop": connector},
			PasskeysAtLocalhost: true,
			AccessTokens:        d.authority,
			Credentials:         []gate.Credential{d.window.credential},
			SignIn:              &view.SignIn{Description: "A simulated sign-in, with a passcode from the demo's terminal", Simulated: true},
		}}},
	}, server.Options{Log: log, Pages: d.pages})
	return err
}

// startShop serves the shop on a port of its own, under a secret that only the returned connector holds.
func (d *Demo) startShop(file string) (_ *signed.Connector, err error) {
	d.shop, err = openShop(file)
	if err != nil {
		return nil, err
	}
	secret := signed.NewSecret()
	handler, err := signed.Handler(secret, backOffice{d.shop})
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d.office = &http.Server{Handler: record(handler, d.plays.noteShopCall), ReadTimeout: 10 * time.Second}
	go func() { _ = d.office.Serve(listener) }() // until Close; the gate holds whatever gets no answer
	return signed.New(signed.Config{URL: "http://" + listener.Addr().String() + "/handfast", Secret: secret})
}

// Passcode returns what the simulated sign-in asks for.
func (d *Demo) Passcode() string { return string(d.passcode) }

// WalkthroughURL returns the URL for a newcomer, which carries the passcode.
func (d *Demo) WalkthroughURL() string {
	return d.URL() + walkthroughPath + "?passcode=" + d.Passcode()
}

// Close stops the shop and releases everything. Serve, if it was called, must have returned.
func (d *Demo) Close() error {
	var errs []error
	if d.Server != nil {
		errs = append(errs, d.Server.Close())
	}
	if d.office != nil {
		errs = append(errs, d.office.Close())
	}
	if d.window != nil {
		errs = append(errs, d.window.close())
	}
	if d.temporary != "" {
		errs = append(errs, os.RemoveAll(d.temporary))
	}
	return errors.Join(errs...)
}
