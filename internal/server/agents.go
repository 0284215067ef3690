package server

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
)

// keyPatience is how long a request waits for an operator's keys. It may be a call for help, and needs no identity.
const keyPatience = time.Second

// identifyAgent tells the gate, through the context, of a request that carries an agent's signature or token.
// One that cannot be verified is not refused: its sender is a stranger, like any other agent.
func (t *tenant) identifyAgent(x *exchange, r *http.Request) *http.Request {
	if !evidence.FromAgent(r.Header) {
		return r
	}
	ctx, cancel := context.WithTimeout(r.Context(), keyPatience)
	defer cancel()
	base, err := url.Parse(t.gate.BaseURL())
	if err == nil {
		x.operator, err = t.Operators.Identify(ctx, r, base, t.gate.Now())
	}
	if err != nil {
		t.log.DebugContext(ctx, "an agent's operator is not verified", "cause", err)
	}
	return r.WithContext(gate.FromAgent(r.Context(), x.operator))
}

// allowOperator takes one from a verified operator's allowance. If it is empty, callers fall back on the address's
// allowance, since the operator's other users, or somebody who has copied a signature, could have emptied it.
func (a *allowance) allowOperator(x *exchange) bool {
	return x.operator.Name != "" && a.allow(x, client{operator: x.operator})
}
