// Package problem carries an error's class and its remedy as data, so that
// every front end can render them.
package problem

import (
	"errors"
	"fmt"
)

// Class is the sort of failure. Its value is the command's exit code.
type Class int

// The classes.
const (
	Failure Class = 1
	Misuse  Class = 2
	Refusal Class = 3
)

// Error is a cause and what to do next.
type Error struct {
	Class Class
	Cause error
	Hint  string
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// Next sets the remedy.
func (e *Error) Next(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Failed reports that something went wrong.
func Failed(format string, args ...any) *Error {
	return &Error{Class: Failure, Cause: fmt.Errorf(format, args...)}
}

// Usage reports a command that was put wrongly.
func Usage(format string, args ...any) *Error {
	return &Error{Class: Misuse, Cause: fmt.Errorf(format, args...)}
}

// Refused reports a valid request that hone declined, having changed nothing.
func Refused(format string, args ...any) *Error {
	return &Error{Class: Refusal, Cause: fmt.Errorf(format, args...)}
}

// ClassOf returns the class of any error. One that states none is a Failure.
func ClassOf(err error) Class {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Class
	}
	return Failure
}

// HintOf returns the remedy that err carries, if any.
func HintOf(err error) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Hint
	}
	return ""
}

// Explain joins the cause and the remedy, for reports that list many problems.
func Explain(err error) string {
	if hint := HintOf(err); hint != "" {
		return err.Error() + "; " + hint
	}
	return err.Error()
}
