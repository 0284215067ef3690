// Package refuse holds the errors that are safe to show to a caller, and the checks of text that give them.
package refuse

import (
	"errors"
	"fmt"

	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/sh"
)

// Kind sorts refusals, so that each door can say them in its own way.
type Kind string

// The kinds of refusal.
const (
	Invalid      Kind = "invalid"
	Unauthorised Kind = "unauthorised"
	Forbidden    Kind = "forbidden"
	NotFound     Kind = "not_found"
	Conflict     Kind = "conflict"
	TooMany      Kind = "too_many"
	Unavailable  Kind = "unavailable"
	SignInAgain  Kind = "sign_in_again" // the person's sign-in is too old for what they are doing
)

// Error is a refusal. Any other error from the gate is not safe to show.
type Error struct {
	Kind    Kind
	Message string     // the cause and the remedy, in our words only
	Faults  sh.Faults  // for a document
	Phrase  say.Phrase // Message, for translating; zero if it is not meant for customers
}

func (e *Error) Error() string { return e.Message }

// Because returns a refusal of this kind.
func (k Kind) Because(format string, args ...any) error {
	return &Error{Kind: k, Message: fmt.Sprintf(format, args...)}
}

// Tell is Because, for a refusal that a customer can meet, which is shown in their language.
func (k Kind) Tell(m say.Message, args ...any) error {
	phrase := m.With(args...)
	return &Error{Kind: k, Message: phrase.String(), Phrase: phrase}
}

// KindOf returns the kind of a refusal, or "" for any other error.
func KindOf(err error) Kind {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Kind
	}
	return ""
}

// Declaration turns the faults of a caller's declaration into a refusal, and leaves any other error as it is.
func Declaration(err error) error {
	if faults, ok := errors.AsType[sh.Faults](err); ok {
		return &Error{Kind: Invalid, Message: "The declaration is not valid, and nothing was changed. " +
			"Correct each fault and send it again, or answer our questions instead.", Faults: faults}
	}
	return err
}
