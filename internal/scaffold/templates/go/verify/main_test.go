package main

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestSeesANewValue(t *testing.T) {
	page := func(value string) *sdk.Page {
		return &sdk.Page{Nodes: []sdk.Node{{Ref: 1, Parent: -1, Role: "document"}, {Ref: 2, Role: "textbox", Value: value}}}
	}
	for value, want := range map[string]sdk.Effect{"": sdk.NoEffect, "Ida": sdk.Changed} {
		reply, err := verify(&sdk.VerifyRequest{Request: sdk.Request{Before: page(""), Page: page(value)}}, defaults)
		if reply.Effect != want {
			t.Errorf("with the value %q, got %q, %v; want %q", value, reply.Effect, err, want)
		}
	}
}
