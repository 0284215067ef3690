package demo

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// transcript is a request that was really made, and its answer.
type transcript struct {
	Method, URL string
	Headers     []string
	Body        string
	Status      int // 0 if no answer came
	Answer      string
}

// Curl writes the request as a shell command.
func (t transcript) Curl() string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	parts := []string{"curl -X " + t.Method + " " + quote(t.URL)}
	for _, header := range t.Headers {
		parts = append(parts, "-H "+quote(header))
	}
	if t.Body != "" {
		parts = append(parts, "--data-raw "+quote(t.Body))
	}
	return strings.Join(parts, " \\\n  ")
}

// StatusLine says how the request was answered.
func (t transcript) StatusLine() string {
	if t.Status == 0 {
		return "none: the connection was dropped"
	}
	return fmt.Sprint(t.Status, " ", http.StatusText(t.Status))
}

// Readable returns the answer, indented if it is JSON.
func (t transcript) Readable() string {
	value := jsontext.Value(t.Answer)
	if value.Indent(jsontext.WithIndent("  ")) != nil {
		return t.Answer
	}
	return string(value)
}

// transcribe starts a transcript. It leaves out the secrets that are not the agent's own.
func transcribe(r *http.Request, url, body string) transcript {
	t := transcript{Method: r.Method, URL: url, Body: body}
	for _, name := range []string{"Authorization", "Content-Type", "Cookie", "Webhook-Signature"} {
		value := r.Header.Get(name)
		if value != "" && (name == "Cookie" || name == "Webhook-Signature") {
			value = "(not shown)"
		}
		if value != "" {
			t.Headers = append(t.Headers, name+": "+value)
		}
	}
	return t
}

// record calls keep with a transcript of each request that next handles, even if next drops the connection.
func record(next http.Handler, keep func(*http.Request, transcript)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body bytes.Buffer
		r.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(r.Body, &body), r.Body}
		tap := &tap{ResponseWriter: w}
		defer func() {
			t := transcribe(r, "http://"+r.Host+r.URL.RequestURI(), body.String())
			t.Status, t.Answer = tap.status, tap.body.String()
			keep(r, t)
		}()
		next.ServeHTTP(tap, r)
	})
}

type tap struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (t *tap) WriteHeader(status int) {
	t.status = status
	t.ResponseWriter.WriteHeader(status)
}

func (t *tap) Write(data []byte) (int, error) {
	if t.status == 0 {
		t.status = http.StatusOK
	}
	t.body.Write(data)
	return t.ResponseWriter.Write(data)
}
