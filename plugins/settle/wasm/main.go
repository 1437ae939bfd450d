// Command wasm is the settle strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/settle"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(settle.Strategies()...) }

func main() {}
