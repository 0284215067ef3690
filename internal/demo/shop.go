package demo

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/safefile"
)

// The shop's two accounts.
const (
	holder      = "acct-7"
	otherHolder = "acct-8"
)

type order struct {
	Ref       string    `json:"ref"`
	Account   string    `json:"account"`
	Item      string    `json:"item"`
	PaidMinor int64     `json:"paid_minor"`
	Status    string    `json:"status"`
	Placed    time.Time `json:"placed,omitzero"`
	Remedies  []remedy  `json:"remedies"`
	InChat    bool      `json:"in_chat,omitzero"` // it was placed for the chat window to talk about
}

// remedy is a refund, a voucher or a replacement that the shop has given.
type remedy struct {
	Kind        string    `json:"kind"`
	AmountMinor int64     `json:"amount_minor"` // for a replacement, what the goods cost
	Receipt     string    `json:"receipt"`
	Key         string    `json:"key"`
	At          time.Time `json:"at"`
	Dropped     bool      `json:"dropped"` // the shop hung up without answering
}

// leftMinor is what has not been given back.
func (o order) leftMinor() int64 {
	left := o.PaidMinor
	for _, r := range o.Remedies {
		left -= r.AmountMinor
	}
	return left
}

func lostTeapot(ref string) order {
	return order{Ref: ref, Account: holder, Item: "Stoneware teapot", PaidMinor: 4000, Status: "Lost in the post", Placed: daysAgo(9)}
}

func daysAgo(days int) time.Time { return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days) }

func firstOrders() []order {
	return []order{
		lostTeapot("order-1042"),
		{Ref: "order-1043", Account: holder, Item: "Two mugs", PaidMinor: 1850, Status: "Delivered damaged", Placed: daysAgo(6)},
		{Ref: "order-1044", Account: holder, Item: "Coffee machine", PaidMinor: 24900, Status: "Lost in the post", Placed: daysAgo(4)},
		{Ref: "order-1045", Account: otherHolder, Item: "Cast-iron pan", PaidMinor: 6500, Status: "On its way", Placed: daysAgo(1)},
	}
}

// shop keeps its orders in one file.
type shop struct {
	file string

	mu       sync.Mutex
	orders   []order
	dropping bool // it will take the next refund and hang up
}

func openShop(file string) (*shop, error) {
	s := &shop{file: file}
	saved, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return s, s.save(firstOrders())
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(saved, &s.orders); err != nil {
		return nil, fmt.Errorf("%s is damaged, so name a new folder with --data: %w", file, err)
	}
	return s, nil
}

// save makes these the shop's orders, once they are on disk. The caller holds the lock.
func (s *shop) save(orders []order) error {
	data, err := json.Marshal(orders)
	if err == nil {
		err = safefile.Write(s.file, data)
	}
	if err == nil {
		s.orders = orders
	}
	return err
}

// list returns the orders, which are never changed in place, and whether the shop is about to hang up.
func (s *shop) list() (orders []order, dropping bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.orders, s.dropping
}

func indexOf(orders []order, ref string) int {
	return slices.IndexFunc(orders, func(o order) bool { return o.Ref == ref })
}

func (s *shop) find(ref string) (order, bool) {
	orders, _ := s.list()
	if i := indexOf(orders, ref); i >= 0 {
		return orders[i], true
	}
	return order{}, false
}

// place makes a new order like order-1042, and returns its reference.
func (s *shop) place() (string, error) { return s.placeTeapot(false) }

func (s *shop) placeTeapot(inChat bool) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := lostTeapot(fmt.Sprintf("order-%d", 1042+len(s.orders)))
	o.InChat = inChat
	return o.Ref, s.save(append(slices.Clone(s.orders), o))
}

func (s *shop) setDropping(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropping = on
}

// give checks neither the balance nor the key, so that paying once is plainly the gate's doing.
func (s *shop) give(ref string, r remedy) (remedy, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	orders := slices.Clone(s.orders)
	i := indexOf(orders, ref)
	if i < 0 {
		return r, errors.New("no such order")
	}
	r.Receipt = fmt.Sprintf("%s-%s-%d", r.Kind, ref, len(orders[i].Remedies)+1)
	if r.Kind == "refund" {
		r.Dropped, s.dropping = s.dropping, false
	}
	orders[i].Remedies = append(slices.Clone(orders[i].Remedies), r)
	return r, s.save(orders)
}
