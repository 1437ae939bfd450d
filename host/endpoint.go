package host

import (
	"context"
	"errors"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/endpoint"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/model"
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/settings"
)

// An Endpoint is a [Model] that a provider's server runs. Its fields are the keys
// of [model] in harness.toml; do not change them after the first use.
type Endpoint settings.Model

func tableOf(m Model) settings.Model {
	if e, ok := m.(*Endpoint); ok {
		return settings.Model(*e)
	}
	return settings.Model{Custom: m != nil}
}

func (e *Endpoint) client(log hclog.Logger) (*model.Client, error) {
	return endpoint.Client((*settings.Model)(e), log)
}

// prepare checks the settings and reads the key. It does not contact the server.
func (e *Endpoint) prepare(log hclog.Logger) error {
	_, err := e.client(log)
	return err
}

// contextSize returns how many tokens the model can take: the configured number, or else the server's, or zero.
func (e *Endpoint) contextSize(ctx context.Context) int {
	client, err := e.client(nil)
	if err != nil {
		return e.Context
	}
	return client.ContextSize(ctx)
}

// Complete implements [Model]. It retries after a transient failure, such as a 429,
// and shortens a question that is too long for the model.
func (e *Endpoint) Complete(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	client, err := e.client(nil)
	if err != nil {
		return sdk.Completion{}, err
	}
	reply, err := client.Complete(ctx, q, images)
	if errors.Is(err, model.ErrNoRoom) {
		err = fail.Mark(fail.ErrBudget, err)
	}
	return reply, err
}

// Embed implements [Embedder].
func (e *Endpoint) Embed(ctx context.Context, texts []string) ([]sdk.Embedding, sdk.Usage, error) {
	client, err := e.client(nil)
	if err != nil {
		return nil, sdk.Usage{}, err
	}
	return client.Embed(ctx, texts)
}
