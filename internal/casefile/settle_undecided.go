package casefile

// LeaveToStaff records a look-up's finding that only a person can settle an action, and what it says is left to do.
// One that was pending becomes unknown, since waiting would not end it.
func (s *Step) LeaveToStaff(r *Request, detail string) {
	x, detail := r.Execution, shortened(detail)
	if x.Status != Pending && x.Status != Unknown {
		return
	}
	x.TurnedAway = false // something was done
	if x.Status == Pending || x.Detail != detail {
		x.Status, x.Detail = Unknown, detail
		s.logOutcome(r, "The back office cannot settle this, so a member of staff must.")
	}
}
