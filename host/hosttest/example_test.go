package hosttest_test

import (
	"context"
	"fmt"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/host/hosttest"
)

func Example() {
	sim := hosttest.Pages(map[string]string{
		"/": `<label>Name <input></label> <button>Greet</button> <p role="status"></p>`,
	})
	sim.On(hosttest.Click, "button", func(e *hosttest.Event) {
		e.Find("[role=status]").SetText("Hello, " + e.Find("input").Value())
	})

	h := host.New()
	defer h.Close()
	result, err := h.Run(context.Background(),
		host.Task{URL: "https://app.example/", Goal: `Type "Ida" into Name, click Greet, expect "Hello, Ida"`},
		sim.Options(host.Options{Guard: guard.Policy{Autonomy: guard.HighAutonomy}, Record: host.Record{Off: true}}))
	fmt.Println(result.Status, result.Browser, err)
	// Output: completed simulator <nil>
}
