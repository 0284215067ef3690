package evidence

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/evidence/botauth"
)

// bySignature checks a Web Bot Auth signature. The URL in it only chooses among the configured operators.
func (o *Operators) bySignature(ctx context.Context, r *http.Request, base *url.URL, now time.Time) (Operator, error) {
	signature, err := botauth.Read(r.Header, now)
	if err != nil {
		return Operator{}, err
	}
	var signers []keyHolder
	var key crypto.PublicKey
	cause := fmt.Errorf("its Signature-Agent, %.100q, is not a configured origin", signature.Agent)
	for _, signer := range o.signers {
		if signature.Agent != "" && !slices.Contains([]string{signer.Origin, signer.JWKSURL}, strings.TrimSuffix(signature.Agent, "/")) {
			continue
		}
		if found, err := signer.keyFor(ctx, signature, now); err != nil {
			cause = err
		} else {
			signers, key = append(signers, signer), found
		}
	}
	switch {
	case len(signers) == 0:
		return Operator{}, cause
	case len(signers) > 1: // anybody can publish somebody else's public key
		return Operator{}, errors.New("several operators publish its key, and no Signature-Agent says which one signed")
	}
	if err := signature.Verify(r, base, key); err != nil {
		return Operator{}, err
	}
	return Operator{Name: signers[0].Name, Source: signers[0].Origin}, nil
}

// keyFor fetches the keys again for one that is new, but only if the signature names their holder.
func (h keyHolder) keyFor(ctx context.Context, signature botauth.Signature, now time.Time) (crypto.PublicKey, error) {
	keys, err := h.keys.get(ctx, now)
	if err == nil && signature.Agent != "" && keys.namedBy(signature, now) == nil {
		keys, err = h.keys.refresh(ctx, now)
	}
	if err != nil {
		return nil, err
	}
	if key := keys.namedBy(signature, now); key != nil {
		return key, nil
	}
	return nil, fmt.Errorf("%s publishes no current key with its keyid", h.Origin)
}
