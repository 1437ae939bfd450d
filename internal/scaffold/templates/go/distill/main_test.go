package main

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestShowsControlsAndHeadings(t *testing.T) {
	page := &sdk.Page{Nodes: []sdk.Node{
		{Ref: 1, Parent: -1, Role: "document"},
		{Ref: 2, Role: "heading", Name: "Welcome"},
		{Ref: 3, Role: "text", Name: "Some prose."},
		{Ref: 4, Role: "button", Name: "Sign up", States: sdk.Interactive},
	}}
	reply, err := distill(&sdk.DistillRequest{Request: sdk.Request{Page: page}}, defaults)
	if want := "@e2 heading \"Welcome\"\n@e4 button \"Sign up\"\n"; reply.Text != want {
		t.Errorf("got %q, %v; want %q", reply.Text, err, want)
	}
}
