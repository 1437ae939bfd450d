// Package builtin holds the strategies under plugins/ as one compiled module.
// It is committed so that go install works; go generate rebuilds it.
package builtin

import _ "embed" // for the module

//go:generate go run ./gen

// Code is the module.
//
//go:embed builtin.wasm
var Code []byte
