package host

import (
	"slices"
	"time"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

// RoleUsage is what one role used in a run.
type RoleUsage struct {
	// Millis is the time in its plugins, with what they asked for, and for settle the waits.
	Millis float64   `json:"millis"`
	Usage  sdk.Usage `json:"usage,omitzero"`
	// Cost is by the prices of its [Endpoint].
	Cost float64 `json:"cost,omitempty"`
	// Models are those that answered it, as their servers name them.
	Models []string `json:"models,omitempty"`
}

// A tally is what a run has used so far.
type tally struct {
	usage      sdk.Usage
	roles      map[sdk.Role]RoleUsage
	spent      map[*grant]int
	viewTokens int
	compiling  time.Duration // plugins that are not built in
}

func newTally() tally { return tally{roles: map[sdk.Role]RoleUsage{}, spent: map[*grant]int{}} }

func (t *tally) addTime(role sdk.Role, since time.Time) {
	used := t.roles[role]
	used.Millis += float64(time.Since(since).Microseconds()) / 1000
	t.roles[role] = used
}

func (t *tally) addCompletion(role sdk.Role, c sdk.Completion, model config.Model) {
	sum := func(a, b sdk.Usage) sdk.Usage {
		return sdk.Usage{Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output}
	}
	used := t.roles[role]
	t.usage, used.Usage = sum(t.usage, c.Usage), sum(used.Usage, c.Usage)
	if used.Cost = model.Cost(used.Usage); c.Model != "" && !slices.Contains(used.Models, c.Model) {
		used.Models = append(used.Models, c.Model)
	}
	t.roles[role] = used
}
