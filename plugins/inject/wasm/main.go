// Command wasm is the inject strategies as a module of their own.
package main

import (
	"github.com/wasmharness/harness/plugins/inject"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() { guest.Register(inject.Strategies()...) }

func main() {}
