package main

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestClicksTheLinkThatTheGoalNames(t *testing.T) {
	page := &sdk.Page{Nodes: []sdk.Node{
		{Ref: 1, Parent: -1, Role: "document"},
		{Ref: 2, Role: "link", Name: "Home"},
		{Ref: 3, Role: "link", Name: "Prices"},
	}}
	reply, err := plan(&sdk.PlanRequest{Request: sdk.Request{Page: page}, Goal: "Open the prices"}, defaults)
	if len(reply.Calls) != 1 || string(reply.Calls[0].Arguments) != `{"ref":"@e3"}` {
		t.Errorf("got %+v, %v; want a click on @e3", reply, err)
	}
}
