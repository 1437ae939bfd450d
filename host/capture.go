package host

import (
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// ReadCapture returns a page from the record in dir, by the path that an event or a call gives for it.
func ReadCapture(dir, file string) (*sdk.Page, error) { return record.ReadCapture(dir, file) }
