// Command wasm is the built-in plan strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/plan"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(plan.Strategies()...) }

func main() {}
