// Package host runs browser tasks. Plugins decide; the host acts.
//
// A [Host] owns what runs can share: browsers and compiled plugins. A [Session]
// is one browser context behind one guard: it observes, proposes, acts and
// closes, and is the only way to the browser. An [Agent] is the loop that lets
// the plan and judge plugins drive a session toward a goal.
//
//	h := host.New()
//	defer h.Close()
//	result, err := h.Run(ctx, host.Task{Goal: "read the first heading", URL: "https://example.com"}, host.Options{})
package host
