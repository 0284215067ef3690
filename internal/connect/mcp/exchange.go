package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/tracing"
)

// maxAnswer is the size of the largest answer that is read. Many servers send a result twice, as text and as data.
const maxAnswer = 16 << 20

// These never quote the server, whose words may hold a customer's data.
var (
	errIncomplete = errors.New("the server gave no complete MCP answer")
	errTurnedAway = errors.New("the server did not take the request")
)

type request struct {
	method string
	params []byte // an object
	reads  bool
	call   connect.ToolCall // for tools/call
}

const sessionlessMeta = `"io.modelcontextprotocol/protocolVersion":"` + Sessionless +
	`","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":` + clientInfo

func (r request) encode(id string, s *session, traceparent string) []byte {
	body := append(make([]byte, 0, len(r.params)+320), `{"jsonrpc":"2.0","id":`+id+`,"method":"`+r.method+`","params":{`...)
	var meta []string
	if s.version == Sessionless {
		meta = append(meta, sessionlessMeta)
	}
	if traceparent != "" {
		meta = append(meta, `"`+tracing.Header+`":"`+traceparent+`"`)
	}
	if meta != nil {
		if body = append(body, `"_meta":{`+strings.Join(meta, ",")+`}`...); len(r.params) > len("{}") {
			body = append(body, ',')
		}
	}
	return append(append(body, r.params[1:]...), '}')
}

func (c *Client) newRequest(ctx context.Context, s *session, method string, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, outbound.NotSent(outbound.Scrub(err))
	}
	req.Header = c.header.Clone()
	if s.version != "" {
		req.Header.Set("Mcp-Protocol-Version", s.version)
	}
	if s.id != "" {
		req.Header.Set("Mcp-Session-Id", s.id)
	}
	return req, nil
}

// tell sends something that has no answer.
func (c *Client) tell(ctx context.Context, s *session, method, body string) error {
	req, err := c.newRequest(outbound.ReadOnly(ctx), s, method, []byte(body))
	if err != nil {
		return err
	}
	answer, err := outbound.Do(c.http, req)
	if err != nil {
		return err
	}
	return answer.Err()
}

// exchange makes one request, and returns its answer and any session that the server names.
func (c *Client) exchange(ctx context.Context, s *session, r request) (_ *connect.ToolReply, sessionID string, err error) {
	if ctx = outbound.UpTo(ctx, maxAnswer); r.reads {
		ctx = outbound.ReadOnly(ctx)
	}
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	req, err := c.newRequest(ctx, s, http.MethodPost, r.encode(id, s, tracing.Parent(ctx)))
	if err != nil {
		return nil, "", err
	}
	if r.reads {
		req.Header["Idempotency-Key"] = nil // never sent; it has net/http try again if a kept connection has gone stale
	}
	if req.Header.Set("Mcp-Method", r.method); s.version == Sessionless {
		c.mirror(ctx, req.Header, r)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, "", outbound.Scrub(err)
	}
	var reply *connect.ToolReply
	if resp.StatusCode == http.StatusOK && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		reply, err = c.readStream(ctx, s, resp.Body, id)
	} else {
		reply, err = readBody(resp, id)
	}
	return reply, resp.Header.Get("Mcp-Session-Id"), err
}

func readBody(resp *http.Response, id string) (*connect.ToolReply, error) {
	defer resp.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, min(max(resp.ContentLength, 0), maxAnswer)+bytes.MinRead))
	if _, err := body.ReadFrom(resp.Body); err != nil {
		return nil, fmt.Errorf("reading the answer: %w", err)
	}
	m, err := readMessage(body.Bytes())
	answered, failed := err == nil && m.answers(id), outbound.Answer{Status: resp.StatusCode, Header: resp.Header}.Err()
	switch status := resp.StatusCode; {
	case answered && (failed == nil || m.reply.Rejected()):
		return m.reply, nil
	case status == http.StatusBadRequest, status == http.StatusNotFound: // servers say both of a session that they do not know
		return nil, fmt.Errorf("%w: %w", errTurnedAway, failed)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, outbound.NotSent(failed)
	case failed != nil:
		return nil, failed
	}
	return nil, errIncomplete
}

// readStream reads server-sent events until one answers the request.
func (c *Client) readStream(ctx context.Context, s *session, body io.ReadCloser, id string) (*connect.ToolReply, error) {
	lines := bufio.NewReader(body)
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		if line = bytes.TrimRight(line, "\r\n"); err != nil && !errors.Is(err, io.EOF) {
			body.Close()
			return nil, fmt.Errorf("reading the answer: %w", err)
		}
		if more, ok := bytes.CutPrefix(line, []byte("data:")); ok && data == nil {
			data = more
		} else if ok {
			data = append(append(data, '\n'), more...)
		}
		if len(line) > 0 && err == nil {
			continue
		}
		switch m, unread := readMessage(data); {
		case unread == nil && m.answers(id):
			go drain(body)
			return m.reply, nil
		case err != nil:
			body.Close()
			return nil, errIncomplete
		case unread == nil && m.method != "" && m.id != nil:
			c.decline(ctx, s, m)
		}
		data = nil
	}
}

// drain reads a stream to its end, so that its connection can be used again. The client's timeout bounds it.
func drain(body io.ReadCloser) {
	_, _ = io.Copy(io.Discard, body)
	body.Close()
}

// decline answers a request of the server's, which would otherwise wait. The client declares no capabilities.
func (c *Client) decline(ctx context.Context, s *session, m message) {
	answer := `"error":{"code":-32601,"message":"Method not found"}`
	if m.method == "ping" {
		answer = `"result":{}`
	}
	_ = c.tell(ctx, s, http.MethodPost, `{"jsonrpc":"2.0","id":`+string(m.id)+`,`+answer+`}`) // if this fails, the call times out
}
