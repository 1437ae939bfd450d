// Command plugins is every built-in strategy in one module, which the host
// embeds. Each role's folder holds the same for that role alone, in wasm/.
package main

import (
	"slices"

	"github.com/wasmharness/harness/plugins/distill"
	"github.com/wasmharness/harness/plugins/inject"
	"github.com/wasmharness/harness/plugins/judge"
	"github.com/wasmharness/harness/plugins/plan"
	"github.com/wasmharness/harness/plugins/settle"
	"github.com/wasmharness/harness/plugins/verify"
	"github.com/wasmharness/harness/sdk/guest"
)

func init() {
	guest.Register(slices.Concat(
		settle.Strategies(), inject.Strategies(), distill.Strategies(),
		plan.Strategies(), verify.Strategies(), judge.Strategies(),
	)...)
}

func main() {}
