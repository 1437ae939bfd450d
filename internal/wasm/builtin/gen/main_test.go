package main

import (
	"bytes"
	"testing"

	"github.com/wasmharness/harness/internal/wasm/builtin"
)

func TestTheCommittedModuleIsNotStale(t *testing.T) {
	want, err := stamp()
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.HasSuffix(builtin.Code, want) {
		t.Fatal("builtin.wasm is older than plugins/ or sdk/: run `go generate ./...` and commit it")
	}
}
