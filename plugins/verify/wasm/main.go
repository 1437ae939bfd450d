// Command wasm is the verify strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/verify"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(verify.Strategies()...) }

func main() {}
