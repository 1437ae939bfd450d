package host

import (
	"errors"
	"fmt"

	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// The kinds of error that a caller may want to tell apart, with [errors.Is].
var (
	// ErrSetup is a mistake in the task or the options, a goal that the planner
	// refuses, or a browser that is missing.
	ErrSetup = errors.New("bad setup")
	// ErrGoal is the kind of [ErrSetup] in which every planner refuses the goal.
	ErrGoal = errors.New("the goal is refused")
	// ErrPlugin is a plugin that cannot be loaded, or that broke a limit or the
	// contract. The message names it.
	ErrPlugin = errors.New("bad plugin")
	// ErrNoOneToAsk is an action that needs an approval which nobody is there
	// to give. Nothing was done. A [Confirmer] may return it too.
	ErrNoOneToAsk = errors.New("there is no one to ask for approval")
)

// A kindOf error matches one of the kinds, without a word more in its message.
type kindOf struct {
	kind error
	error
}

func (e kindOf) Unwrap() []error { return []error{e.kind, e.error} }

// setupError marks an error as the caller's mistake, or a plugin's.
func setupError(err error) error {
	if _, ok := errors.AsType[*wasm.Error](err); ok {
		return kindOf{ErrPlugin, err}
	}
	return kindOf{ErrSetup, err}
}

func fail(code sdk.FailureCode, format string, args ...any) *sdk.Failure {
	return &sdk.Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

func failedWith(err error, code sdk.FailureCode) bool {
	failure, ok := errors.AsType[*sdk.Failure](err)
	return ok && failure.Code == code
}
