package author

import (
	"context"
	"hash/crc32"
	"math"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A standIn takes the place of every model. It gives the next reply, whatever the question.
type standIn func() (sdk.Completion, error)

func uselessModel() (sdk.Completion, error) { return sdk.Completion{Text: "I am not sure."}, nil }

func (next standIn) Complete(context.Context, sdk.Question, map[string][]byte) (sdk.Completion, error) {
	return next()
}

// Embed counts each text's words into a few buckets, so that texts with the same words are alike.
func (standIn) Embed(_ context.Context, texts []string) (all []sdk.Embedding, _ sdk.Usage, _ error) {
	const buckets = 16
	for _, text := range texts {
		vector := make([]float64, buckets)
		for word := range strings.FieldsSeq(sdk.Fold(text)) {
			vector[crc32.ChecksumIEEE([]byte(word))%buckets]++
		}
		all = append(all, sdk.Embedding{Vector: vector})
	}
	return all, sdk.Usage{}, nil
}

// decide has the plugin decide with a stand-in, for which it needs no grant.
func decide(ctx context.Context, p *wasm.Plugin, c *config.Config, problem recorded.Problem, model standIn) (recorded.Outcome, error) {
	unlimited := *c
	unlimited.Budget.Tokens = math.MaxInt
	d := recorded.NewDecider(plugin.Adopt(p, 0, ""), &unlimited, map[string]plugin.Model{"": model})
	d.AnyModel, d.AtOnce = true, 1
	return d.Decide(ctx, problem)
}
