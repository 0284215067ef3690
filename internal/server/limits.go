package server

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/internal/web/console"
	"github.com/handfast/handfast/internal/wire"
)

// limits bound what one client address may do, on this replica.
type limits struct {
	proxies      []netip.Prefix
	requests     *allowance // to the doors for programs
	pages        *allowance // apart, so that no agent can use up the way to signing in
	visitors     *allowance // for each person or member of staff who has signed in
	costly       map[gate.Costly]*allowance
	proxyWarning rate.Sometimes

	operatorRequests, operatorCases *allowance // for each verified operator of agents
}

func newLimits(cfg *config.Config) *limits {
	return &limits{
		proxies:          cfg.TrustedProxies,
		requests:         newAllowance(cfg.Rates.RequestsPerMinute, time.Minute),
		pages:            newAllowance(cfg.Rates.RequestsPerMinute, time.Minute),
		visitors:         newAllowance(cfg.Rates.RequestsPerMinute, time.Minute),
		proxyWarning:     rate.Sometimes{Interval: 10 * time.Minute},
		operatorRequests: newAllowance(cfg.Rates.OperatorRequestsPerMinute, time.Minute),
		operatorCases:    newAllowance(cfg.Rates.OperatorCasesPerHour, time.Hour),
		costly: map[gate.Costly]*allowance{
			gate.OpeningCase:    newAllowance(cfg.Rates.CasesPerHour, time.Hour),
			gate.TryingPassword: newAllowance(cfg.Rates.PasswordsPerMinute, time.Minute),
		},
	}
}

// admit is the gate's hook, so that a rate holds whichever door is used.
func (l *limits) admit(ctx context.Context, what gate.Costly) bool {
	x, remote := ctx.Value(exchangeKey{}).(*exchange)
	if access, connected := gate.AccessOf(ctx); remote && connected {
		// An assistant makes the calls of all its users from a few addresses.
		return l.costly[what].allow(x, client{tenant: access.Issuer, person: access.Account})
	}
	return !remote || what == gate.OpeningCase && l.operatorCases.allowOperator(x) || l.costly[what].allow(x, client{address: x.client})
}

// origin is the gate's hook for the address that a call came from.
func origin(ctx context.Context) string {
	if x, remote := ctx.Value(exchangeKey{}).(*exchange); remote {
		return x.client.String()
	}
	return ""
}

// allow counts a request against a verified operator or whoever has signed in, and otherwise against its address.
func (l *limits) allow(t *tenant, x *exchange, r *http.Request) bool {
	if l.operatorRequests.allowOperator(x) {
		return true
	}
	token, _ := wire.Bearer(r)
	if t.gate.IsConversation(token) {
		// The company's own agent makes the calls of all its conversations from one address.
		return l.visitors.allow(x, client{tenant: t.Name, conversation: ident.OwnerOf(token)})
	}
	if !isPage(r) {
		return l.requests.allow(x, client{address: x.client}) || t.gate.RoleOf(token) != "" // the company's own programs are never refused
	}
	who := client{tenant: t.Name, person: web.Visitor(t.pages, r), staff: console.Visitor(t.pages, r)}
	if who.person != "" || who.staff != "" {
		return l.visitors.allow(x, who)
	}
	return l.pages.allow(x, client{address: x.client})
}

// warnOfProxy names a peer that forwards requests and is not trusted to. Anybody can send the header, and a client's
// address is not for the log, so a public address is named only once it has been refused.
func (l *limits) warnOfProxy(log *slog.Logger, x *exchange, r *http.Request) {
	if r.Header["X-Forwarded-For"] == nil && r.Header["Forwarded"] == nil && r.Header["X-Real-Ip"] == nil {
		return
	}
	peer := parseAddress(r.RemoteAddr)
	if !l.trusts(peer) && (peer.IsPrivate() || peer.IsLoopback() || x.status == http.StatusTooManyRequests) {
		l.proxyWarning.Do(func() {
			log.Warn("all clients behind this proxy share one allowance; if it is yours, add it to trusted_proxies", "proxy", peer)
		})
	}
}

// clientOf returns the nearest address that is not a trusted proxy. Anything before that in X-Forwarded-For is
// the client's own claim. An IPv6 client is its /64, since it can choose any address there.
func (l *limits) clientOf(r *http.Request) netip.Addr {
	client := parseAddress(r.RemoteAddr)
	if l.trusts(client) {
		hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
		for _, hop := range slices.Backward(hops) {
			address := parseAddress(strings.TrimSpace(hop))
			if !address.IsValid() {
				break
			}
			if client = address; !l.trusts(client) {
				break
			}
		}
	}
	if client.Is6() {
		return netip.PrefixFrom(client, 64).Masked().Addr()
	}
	return client
}

func (l *limits) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(l.proxies, func(network netip.Prefix) bool { return network.Contains(address) })
}

// parseAddress reads an address with or without a port, as proxies differ.
func parseAddress(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}
