// Command wasm is the distill strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/distill"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(distill.Strategies()...) }

func main() {}
