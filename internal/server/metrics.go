package server

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics has no label that a client can choose.
type metrics struct {
	registry *prometheus.Registry
	tallies  *prometheus.CounterVec
	requests *prometheus.HistogramVec
}

func newMetrics() *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		tallies: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "handfast_events_total", Help: "What this replica has committed, by event.",
		}, []string{"tenant", "event"}),
		requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "handfast_http_request_duration_seconds", Help: "Time taken to answer, by route.",
			Buckets: []float64{.001, .005, .025, .1, .25, 1, 5, 20, 65},
		}, []string{"tenant", "route", "status"}),
	}
	m.registry.MustRegister(m.tallies, m.requests,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{EnableOpenMetrics: true}))
	return routes
}

func (m *metrics) observer(tenant string) func(string, int64) {
	return func(event string, n int64) {
		m.tallies.WithLabelValues(tenant, event).Add(float64(max(n, 0))) // clocks differ, and a counter cannot fall
	}
}

func (m *metrics) request(tenant, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(tenant, cmp.Or(route, "none"), strconv.Itoa(status)).Observe(took.Seconds())
}

func (m *metrics) of(tenant string) prometheus.Registerer {
	return prometheus.WrapRegistererWith(prometheus.Labels{"tenant": tenant}, m.registry)
}

// gauges reads a tenant's state at each scrape.
type gauges struct{ *tenant }

var (
	databaseUp     = prometheus.NewDesc("handfast_database_up", "1 if the database answered this scrape.", nil, nil)
	paused         = prometheus.NewDesc("handfast_paused", "1 while execution is paused.", nil, nil)
	queued         = prometheus.NewDesc("handfast_queued_cases", "Cases that wait for staff.", nil, nil)
	recovering     = prometheus.NewDesc("handfast_recovering", "1 from a restore until staff have recorded what it lost.", nil, nil)
	unsettled      = prometheus.NewDesc("handfast_unsettled_actions", "Actions that have been sent and have no final outcome.", nil, nil)
	unsettledMoney = prometheus.NewDesc("handfast_unsettled_amount_minor", "Their amounts, in minor units.", []string{"currency"}, nil)
	unsettledAge   = prometheus.NewDesc("handfast_unsettled_oldest_seconds", "How long ago the oldest of them was sent.", nil, nil)
	policyStale    = prometheus.NewDesc("handfast_policy_stale", "1 while the policy on disk cannot be put in force.", nil, nil)
)

func (gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, paused, queued, recovering, unsettled, unsettledMoney, unsettledAge, policyStale} {
		out <- desc
	}
}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	flag := func(desc *prometheus.Desc, on bool) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, map[bool]float64{true: 1}[on])
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	health, err := g.gate.Health(ctx)
	sums, ledgerErr := g.store.Unsettled(ctx)
	err = cmp.Or(err, ledgerErr)
	flag(policyStale, g.watch.stale.Load())
	flag(databaseUp, err == nil)
	if err != nil {
		return
	}
	gauge := func(desc *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	flag(paused, health.Paused)
	flag(recovering, health.Recovering)
	gauge(queued, health.Queued)
	var count, age int64
	for _, sum := range sums {
		count, age = count+sum.Count, max(age, int64(g.gate.Now().Sub(sum.Oldest).Seconds()))
		if sum.Currency != "" {
			gauge(unsettledMoney, sum.AmountMinor, sum.Currency)
		}
	}
	gauge(unsettled, count)
	gauge(unsettledAge, age)
}
