package webhook

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/ident"
)

// SlackConfig describes one channel.
type SlackConfig struct {
	URL     string        `yaml:"url"`     // a secret: whoever has it can post
	Timeout time.Duration `yaml:"timeout"` // 10s by default
}

// Slack is a [connect.Subscriber] that posts urgent concerns and overdue reviews to an incoming webhook of Slack's kind.
// A channel is widely read, so a message has only the case's reference and a URL that needs a staff sign-in.
type Slack struct {
	url    *url.URL
	client *http.Client
}

// NewSlack checks the configuration. It makes no call.
func NewSlack(cfg SlackConfig) (*Slack, error) {
	endpoint, client, err := outbound.Open(cfg.URL, cfg.Timeout)
	if err != nil {
		return nil, err
	}
	return &Slack{endpoint, client}, nil
}

var openings = map[string]string{
	casefile.NoticeUrgent:  "An urgent concern needs somebody now",
	casefile.NoticeOverdue: "A review is overdue",
}

// Wants reports whether a type of notice is posted.
func (*Slack) Wants(n connect.Notice) bool { return openings[n.Type] != "" }

var escaped = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Deliver makes one attempt, which succeeds on any 2xx answer.
func (c *Slack) Deliver(ctx context.Context, n connect.Notice) error {
	body := ident.Encode(struct {
		Text string `json:"text"`
	}{openings[n.Type] + ": case " + ident.Reference(n.Data.CaseID) + ". " + escaped.Replace(n.Data.ConsoleURL)})
	answer, err := outbound.PostJSON(ctx, c.client, c.url, body, nil)
	if err != nil {
		return err
	}
	return answer.Err()
}
