package main

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestWaitsForWorkButNotForEver(t *testing.T) {
	request := []sdk.Work{{Kind: sdk.RequestWork}}
	for want, signals := range map[sdk.SettleStatus]sdk.Signals{
		sdk.Settled: {Load: "complete"},
		sdk.Waiting: {Load: "complete", Work: request},
		sdk.GaveUp:  {Load: "complete", Work: request, ElapsedMS: 6000},
	} {
		if reply, err := settle(&sdk.SettleRequest{Signals: signals}, defaults); reply.Status != want {
			t.Errorf("got %q, %v; want %q", reply.Status, err, want)
		}
	}
}
