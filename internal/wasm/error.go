package wasm

import (
	"fmt"

	"github.com/wasmharness/harness/sdk"
)

// An Error is a plugin's fault: it cannot be loaded or set up, or a call to it
// broke a limit or the contract.
type Error struct {
	Module   string
	Role     sdk.Role // empty while the module is being loaded
	Strategy string
	// Table and Setting say which of the user's settings are wrong, if any are:
	// those for one strategy, or one of them.
	Table, Setting string
	Err            error
}

func (e *Error) Error() string {
	switch {
	case e.Strategy != "":
		return fmt.Sprintf("%s plugin %s (%s): %v", e.Role, sdk.Quote(e.Strategy), e.Module, e.Err)
	case e.Role != "":
		return fmt.Sprintf("%s plugin (%s): %v", e.Role, e.Module, e.Err)
	}
	return fmt.Sprintf("plugin %s: %v", e.Module, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
