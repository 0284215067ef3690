package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

// walker takes cases to their end by doing only what each party is told to do next. It fails if a step is refused,
// if nobody has one, or if they go round in a circle.
type walker struct {
	*gatetest.Env
	rand        *rand.Rand
	bend        bend
	facts       func(ref string) jsontext.Value // what staff find in the back office
	done        func(key string) bool           // whether they find that an action was carried out
	wholePolicy *policy.Policy                  // what an administrator puts in force when staff tell them that something is lacking
	// eager is a party that goes first, even unprompted, as staff do when a customer telephones.
	eager string

	carer gate.Caller
	leads [2]gate.Caller
	given map[string]bool // the requests whose approval URL the person has
	taken map[string]int  // how often each step has been taken on each request
	seen  map[next.State]bool
	trail []string
}

// walked is a case, with who is behind it.
type walked struct {
	id, customer string
	agent        gate.Caller
	hasAgent     bool
}

// position is a request as each party sees it now. The person's page is read only if they would have come to it.
type position struct {
	walked
	at       gate.RequestRef
	ofAgent  view.Case
	toAgent  view.Request
	ofStaff  view.StaffCase
	toStaff  view.StaffRequest
	toPerson view.Person
}

// option is a step that somebody can take.
type option struct {
	party string
	step  next.Step
	take  func(*walker, position, next.Step) error
}

func newWalker(e *gatetest.Env, seed uint64, b bend) *walker {
	k := &walker{Env: e, rand: rand.New(rand.NewPCG(seed, 1)), bend: b, carer: e.Staff("walker"),
		given: map[string]bool{}, taken: map[string]int{}, seen: map[next.State]bool{}}
	for i := range k.leads {
		k.leads[i] = e.Staff(fmt.Sprint("walking-lead-", i), "admin", "Care Lead", "Team Lead", "Safeguarding Lead")
	}
	return k
}

var errNoStep = errors.New("walk: nobody has a step")

// mostRounds is far more than any case needs: a round gives every case one step.
const mostRounds = 200

// walk returns what went wrong, or nil once every case has come to an end.
func (k *walker) walk(cases []walked) error {
	for round, waits := 0, 0; len(cases) > 0; round++ {
		if round == mostRounds {
			return fmt.Errorf("walk: %s never comes to an end, and the last step was %s", cases[0].id, last(k.trail, 1))
		}
		k.Work()
		var left []walked
		anyMoved := false
		for _, c := range cases {
			moved, over, err := k.step(c)
			if errors.Is(err, errNoStep) { // it may be behind what has just been done in another case of its account
				k.Work()
				moved, over, err = k.step(c)
			}
			if err != nil {
				return err
			}
			if anyMoved = anyMoved || moved; !over {
				left = append(left, c)
			}
		}
		if cases = left; !anyMoved && len(cases) > 0 {
			k.letTimePass(waits)
			waits++
		}
	}
	return nil
}

// letTimePass also does what an administrator would, in the end.
func (k *walker) letTimePass(waits int) {
	k.Must(k.Gate.SetPaused(k.T.Context(), k.leads[0], false, privateWords))
	if err := k.Gate.EndRecovery(k.T.Context(), k.leads[0], allRecorded); refuse.KindOf(err) == "" {
		k.Must(err)
	}
	k.Advance(min(time.Duration(waits*waits)*20*time.Minute, day))
}

// step takes one of the steps that a case offers.
func (k *walker) step(c walked) (moved, over bool, err error) {
	p := position{walked: c}
	ctx := k.T.Context()
	if p.ofStaff, err = k.Gate.StaffCase(ctx, k.carer, c.id); err != nil {
		return false, true, ignoring(err, casefile.ErrNoCase) // it has been erased
	}
	if p.ofAgent, err = k.Gate.Case(ctx, c.agent, c.id); err != nil || !c.hasAgent {
		p.hasAgent = false
		if p.ofAgent, err = k.Gate.Case(ctx, companyAgent, c.id); err != nil {
			return false, false, err
		}
	}
	if fault := faultInOffer(p.ofAgent, p.ofStaff, k.bend); fault != "" {
		return false, false, errors.New(fault)
	}
	over = p.ofStaff.QueuedAt.IsZero()
	for i, r := range p.ofStaff.Details {
		p.at, p.toAgent, p.toStaff = gate.RequestRef{CaseID: c.id, RequestID: r.ID}, p.ofAgent.Requests[i], r
		options, err := k.options(&p)
		switch {
		case err != nil:
			return false, false, err
		case len(options) > 0:
			return true, false, k.take(p, options[k.rand.IntN(len(options))])
		case (unfinished(r) || r.Need != "") && !timeMoves(r):
			return false, false, fmt.Errorf("%w for %s, which is %s to its agent, %q to the person and %s to staff, for %+v; their page gives %+v",
				errNoStep, r.ID, p.toAgent.State, personsProgress(p.toPerson).State, r.Progress.State, r.Reasons,
				values.OrZero(p.toPerson.Request).Reasons)
		}
		over = over && !unfinished(r)
	}
	// What is left in the queue belongs to no request.
	if i := slices.IndexFunc(p.ofStaff.Holds, func(h *casefile.Hold) bool { return h.Open() && h.CaseID == c.id }); i >= 0 {
		return true, false, k.closeHold(p.ofStaff.Holds[i])
	}
	return false, over, nil
}

func ignoring(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

func personsProgress(page view.Person) view.Progress {
	if page.Request == nil {
		return view.Progress{}
	}
	return page.Request.Progress
}

// options lists who can do what. Staff see only what is in their queue, and a person only what they are led to.
func (k *walker) options(p *position) (all []option, err error) {
	r := p.toStaff
	k.seen[p.toAgent.State], k.seen[r.Progress.State], p.toPerson = true, true, view.Person{}
	add := func(party string, step next.Step, take func(*walker, position, next.Step) error) {
		// Once it is over, nobody tries the same thing twice, unless staff still owe it.
		if step.Acts() && (unfinished(r) || r.Need != "" && party == "staff" || k.taken[r.ID+party+string(step)] == 0) {
			all = append(all, option{party, step, take})
		}
	}
	if step := k.bend.agent(p.toAgent); p.hasAgent && (step != next.GiveURL || !k.given[r.ID]) {
		add("agent", step, (*walker).asAgent)
	}
	if r.Need != "" || k.eager == "staff" {
		add("staff", k.bend.of(r.Progress), (*walker).asStaff)
	}
	led := k.given[r.ID] || p.ofStaff.Account != "" && (p.ofStaff.Conversation || !p.hasAgent || k.eager == "person")
	if k.Config.SignIn != nil && led && (r.Live || k.taken[r.ID+"read"] == 0) {
		k.taken[r.ID+"read"]++
		step, err := k.readPage(p)
		if err != nil {
			return nil, err
		}
		add("person", step, (*walker).asPerson)
	}
	if i := slices.IndexFunc(all, func(o option) bool { return o.party == k.eager }); i >= 0 {
		return all[i : i+1], nil
	}
	return all, nil
}

func (k *walker) take(p position, o option) error {
	k.taken[p.at.RequestID+o.party+string(o.step)]++
	k.trail = append(k.trail, fmt.Sprintf("%s (%s, %s, %s): the %s takes %q", p.at.RequestID,
		p.toAgent.State, personsProgress(p.toPerson).State, p.toStaff.Progress.State, o.party, o.step))
	// Staff's page can be behind the back office. They are told to read it again, and it is then up to date.
	if err := o.take(k, p, o.step); err != nil && (o.party != "staff" || !errors.Is(err, casefile.ErrChanged)) {
		return fmt.Errorf("walk: a step that was offered is refused: %s: %w", last(k.trail, 1)[0], err)
	}
	return nil
}

var allRecorded = casefile.Recovery{Actions: true, Holds: true, Refusals: true, Staff: true, Checked: privateWords}
