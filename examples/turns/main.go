// Turns drives a run one turn at a time, and answers its confirmations itself.
// From the root of the checkout:
//
//	go run ./examples/turns
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/wasmharness/harness/host"
)

func main() {
	if err := book(); err != nil {
		log.Fatal(err)
	}
}

func book() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	h := host.New()
	defer h.Close()

	task := host.Task{Goal: `Type "Ida" into Guest name, click Hold a table, read Where`, Serve: "examples/demo/site"}
	agent, err := h.NewAgent(ctx, task, host.Options{Confirm: confirm, Record: host.Record{Off: true}})
	if err != nil {
		return err
	}
	defer agent.Close() // cancels the run if the loop is left early

	for shown, more := 0, true; more; shown = len(agent.History()) {
		if more, err = agent.Turn(ctx); err != nil {
			return err
		}
		for _, step := range agent.History()[shown:] {
			fmt.Println(step.Call.Name, step.Effect)
		}
	}
	result := agent.Result()
	fmt.Println(result.Status, result.Answer)
	return nil
}

func confirm(_ context.Context, c host.Confirmation) (host.Answer, error) {
	fmt.Println("approving", c.Element)
	return host.Once, nil
}
