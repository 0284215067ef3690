package sh

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxDecodeRounds bounds the faults that Decode looks for, since each costs a pass over the document.
const maxDecodeRounds = 10

// Decode reads JSON that a user wrote into the value that into points at, as strictly as the standard's
// documents are read. A field that into lacks is a fault, and so is null in place of a number or a boolean.
// An exact integer may be written 1.0 or 1e2. The error is Faults, and into must then not be used.
func Decode(data []byte, into any) error {
	if plain(data) && json.Unmarshal(data, into, strictDecoding) == nil {
		return nil
	}
	s, err := readSource(data)
	if err != nil {
		return err
	}
	if s.root.is('n') {
		s.add(s.root, "the document is null", "Supply a JSON object.")
	}
	// The first pass reads the user's own bytes, so that a jsontext.Value field receives them untouched.
	text := s.data
	for range maxDecodeRounds {
		if len(s.findings) > 0 {
			text = s.root.appendJSON(nil)
		}
		err := json.Unmarshal(text, into, strictDecoding)
		if err == nil {
			break
		}
		failure, ok := errors.AsType[*json.SemanticError](err)
		if !ok {
			failure = &json.SemanticError{Err: err}
		}
		at := cmp.Or(s.root.find(failure.JSONPointer), s.root)
		problem, remedy := wordDecodeFailure(failure, at)
		s.add(at, problem, remedy)
		if at == s.root {
			break
		}
		at.detach()
	}
	return s.err()
}

// plain reports whether data is an object within the limits, so that only a fault calls for its lines to be found.
func plain(data []byte) bool {
	return len(data) <= MaxDocumentBytes && jsontext.Value(data).Kind() == '{' &&
		bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= maxDepth
}

var (
	timeDecoder = json.UnmarshalFromFunc(func(dec *jsontext.Decoder, into *time.Time) error {
		if dec.PeekKind() != '"' {
			return errors.ErrUnsupported
		}
		token, err := dec.ReadToken()
		if err == nil {
			*into, err = parseInstant(token.String())
		}
		return err
	})
	strictDecoding = json.JoinOptions(json.RejectUnknownMembers(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(timeDecoder, json.UnmarshalFromFunc(decodeExactScalar))))

	errWrongKind  = errors.New("wrong kind of value")
	errOutOfRange = errors.New("out of range")
)

// decodeExactScalar reads integers however they are written, and keeps null from becoming 0 or false.
func decodeExactScalar(dec *jsontext.Decoder, into any) error {
	if decodesItself(into) {
		return errors.ErrUnsupported
	}
	target := reflect.ValueOf(into).Elem()
	integer := target.CanInt() || target.CanUint()
	switch next := dec.PeekKind(); {
	case next == 'n' && (integer || target.CanFloat() || target.Kind() == reflect.Bool):
		return &json.SemanticError{GoType: target.Type(), Err: cmp.Or(dec.SkipValue(), errWrongKind)}
	case next != '0' || !integer:
		return errors.ErrUnsupported
	}
	number, err := readNumeral(dec)
	if err != nil || !number.isInteger() {
		return &json.SemanticError{GoType: target.Type(), Err: cmp.Or(err, errWrongKind)}
	}
	n, err := strconv.ParseInt(number.bounded(), 10, 64)
	switch {
	case err == nil && target.CanInt() && !target.OverflowInt(n):
		target.SetInt(n)
	case err == nil && target.CanUint() && n >= 0 && !target.OverflowUint(uint64(n)):
		target.SetUint(uint64(n))
	default:
		return errOutOfRange
	}
	return nil
}

func decodesItself(into any) bool {
	switch into.(type) {
	case json.Unmarshaler, json.UnmarshalerFrom, encoding.TextUnmarshaler:
		return true
	}
	return false
}

func readNumeral(dec *jsontext.Decoder) (numeral, error) {
	text, err := dec.ReadValue()
	return parseNumeral(string(text)), err
}

func wordDecodeFailure(failure *json.SemanticError, at *node) (problem, remedy string) {
	target := failure.GoType
	for target != nil && target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	switch cause := failure.Err; {
	case errors.Is(cause, json.ErrUnknownName):
		return unknownField(at.name, fieldNames(target))
	case target == reflect.TypeFor[time.Time]():
		rule := schemaTrees()[schemaBase+"common.json"].get("$defs", "time")
		return at.describe() + " is not a date and time", rule.get("description").text
	case errors.Is(cause, errOutOfRange), errors.Is(cause, strconv.ErrRange):
		return at.describe() + " is out of range", "Write a number that this field can hold."
	case cause != nil && !errors.Is(cause, errWrongKind):
		return at.describe() + " cannot be read: " + displayable(cause.Error(), 2*maxQuoted), "Correct the value."
	}
	return wrongType(at, typeWords[schemaType(target)])
}

// schemaType names a Go type as a schema would.
func schemaType(t reflect.Type) string {
	if t == nil {
		return "object"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String, decodesItself(reflect.New(t).Interface()):
		return "string"
	case zero.CanInt(), zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "array"
	}
	return "object"
}

func fieldNames(t reflect.Type) []string {
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}
