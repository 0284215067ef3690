package sim

import "github.com/handfast/handfast/internal/view"

// forStaff is the latest request, as the console has it.
func (s *scene) forStaff() view.StaffRequest {
	v, err := s.Gate.StaffCase(s.ctx, s.staff(), s.id)
	s.Must(err)
	return last(v.Details, 1)[0]
}

// onPage is the latest request, as the account holder's page has it.
func (s *scene) onPage() *view.PersonRequest {
	page, err := s.Gate.PersonPage(s.ctx, s.holder(), s.at)
	s.Must(err)
	return page.Request
}

// inAnotherCase has the account's agent do something in a linked case of its own.
func (s *scene) inAnotherCase(do func()) {
	was, at := s.walked, s.at
	s.open().linked()
	do()
	s.walked, s.at = was, at
}

// mandate is the account's newest.
func (s *scene) mandate() view.GrantState {
	account, err := s.Gate.Account(s.ctx, s.holder(), "")
	s.Must(err)
	return account.Grants[0]
}

// told is the latest request, as its agent has it.
func (s *scene) told() view.Request {
	v, err := s.Gate.Await(s.ctx, s.agent, s.at, 0)
	s.Must(err)
	return v
}
