// Run books a table at the demo site. From the root of the checkout:
//
//	go run ./examples/run
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/sdk"
)

func main() {
	h := host.New()
	result, err := h.Run(context.Background(), host.Task{
		Goal:  `Type "Ida" into Guest name, select "Terrace" in Room, click Hold a table, read Booking code`,
		Serve: "examples/demo/site",
	}, host.Options{
		Confirm: host.ApproveAll,
		Checks:  []guard.Check{notTheCellar},
		Plugins: map[sdk.Role]host.Plugin{sdk.Distill: {Use: "interactive"}},
		Tools:   []string{"fill", "select", "click", "wait"},
		Record:  host.Record{Off: true},
		// For a goal in any words:
		// Model:        &host.Endpoint{Provider: "anthropic", Name: "MODEL"},
		// Instructions: "Prefer a quiet table.",
	})
	h.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Answer)
}

// notTheCellar is an extra rule for the guard. No approval lifts its Block.
func notTheCellar(p guard.Proposal) (guard.Outcome, string) {
	if p.Action.Option == "Cellar" {
		return guard.Block, "the cellar is damp"
	}
	return guard.Allow, ""
}
