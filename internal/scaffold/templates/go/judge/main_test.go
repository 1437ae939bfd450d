package main

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestAnErrorOnThePageIsNotSuccess(t *testing.T) {
	for text, want := range map[string]sdk.Verdict{"Table held": sdk.Complete, "Something went wrong.": sdk.Incomplete} {
		page := &sdk.Page{Nodes: []sdk.Node{{Ref: 1, Parent: -1, Role: "document"}, {Ref: 2, Role: "text", Name: text}}}
		if reply, err := judge(&sdk.JudgeRequest{Request: sdk.Request{Page: page}}, defaults); reply.Verdict != want {
			t.Errorf("on %q, got %q, %v; want %q", text, reply.Verdict, err, want)
		}
	}
}
