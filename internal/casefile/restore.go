package casefile

import (
	"cmp"
	"reflect"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// MayHaveBeenDone reports whether a restore could have lost the record of a request's being carried out.
func (s *Reader) MayHaveBeenDone(r *Request) bool {
	lost := s.PredatesRestore() || s.Records.Control().SoonAfterRestore(s.Now)
	// It needs no proposal: the data permission that one takes may have been lost too.
	return lost && r.Live() && s.Case.Link != nil && s.Case.Declaration != nil && !s.Unpicked(r) && s.IsService(r)
}

// InDoubt reports whether a request is unsent in a case that came back from a backup, and staff have yet to say that they have recorded
// all that the restore lost. Until then nobody may be told that it was not carried out.
func (s *Reader) InDoubt(r *Request) bool {
	return r.Execution == nil && (r.Live() || r.EndedInDoubt) && s.IsService(r) && s.Records.Control().Recovering && s.PredatesRestore()
}

// AmountToRecord reports whether RecordDone takes an amount, and gives its currency if that is known.
func (s *Reader) AmountToRecord(r *Request) (currency string, takes bool) {
	known := cmp.Or(values.OrZero(r.Offer).Proposal.Financial, r.Supplied.Financial, r.Asked.Financial)
	return cmp.Or(r.Currency(), values.OrZero(known).Currency), known != nil || s.Action(r).NeedsFinancial()
}

func (s *Reader) readAmount(r *Request, typed string) (*sh.Financial, error) {
	currency, takes := s.AmountToRecord(r)
	if !takes {
		return nil, nil
	}
	paid, err := sh.ParseMoney(typed, currency)
	if err != nil {
		return nil, refuse.Invalid.Because("The amount: %v.", err)
	}
	if paid.AmountMinor == 0 && s.Action(r).NeedsFinancial() && assess.IsRemedy(s.Action(r), nil) {
		return nil, refuse.Invalid.Because("The amount is nothing. Give what was paid.")
	}
	paid.Recurrence = values.OrZero(values.OrZero(r.Offer).Proposal.Financial).Recurrence
	return &paid, nil
}

// RecordDone books an action that was carried out before a restore, so that it counts against limits and repeats. Nothing is sent.
// The proposal's amount comes from today's facts, which that very action has changed, so staff say what was paid.
// If that differs, restate is called to decide on the amount that they gave.
func (s *Step) RecordDone(r *Request, said Settlement, restate func(*Request, *sh.Financial)) error {
	if !s.MayHaveBeenDone(r) || !said.Done {
		return refuse.Conflict.Because("No restore can have lost the record of this request's being carried out.")
	}
	outcome, err := s.outcomeFrom(said, r, Unknown)
	if err != nil {
		return err
	}
	history := s.Records.Ledger(s.LedgerKey(r, s.Case.Account()))
	paid, err := s.readAmount(r, said.Amount)
	if err != nil {
		return err
	}
	if r.Offer == nil || !reflect.DeepEqual(paid, r.Offer.Proposal.Financial) {
		restate(r, paid)
	}
	s.BookSent(r, Intent{Facts: cmp.Or(s.Case.AttestedFor(r), NoFacts), History: history})
	s.Settle(r, outcome)
	s.RecheckAll()
	s.WakeAccount(s.Case.Account())
	return nil
}
