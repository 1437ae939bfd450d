// Command wasm is the built-in judge strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/judge"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(judge.Strategies()...) }

func main() {}
