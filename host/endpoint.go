package host

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/model"
	"github.com/wasmharness/harness/sdk"
)

// An Endpoint is a [Model] that Anthropic or an OpenAI-compatible server runs.
// Its fields are the keys of [model] in harness.toml; do not change them after
// the first use.
type Endpoint struct {
	Provider string // "anthropic" or "openai"
	Name     string
	BaseURL  string // empty is the provider's own
	// APIKeyEnv names the variable that holds the key. The default is the
	// provider's usual one, or with a BaseURL no key at all.
	APIKeyEnv   string
	MaxTokens   int           // of one reply; default 4096
	Temperature *float64      // nil is the server's default
	ToolCalls   string        // "auto" (the default), "native" or "text"
	Timeout     time.Duration // of one attempt; default 2 min

	once   sync.Once
	client *model.Client
	err    error
}

func (e *Endpoint) config() config.Model {
	return config.Model{
		Provider: e.Provider, Name: e.Name, BaseURL: e.BaseURL, APIKeyEnv: e.APIKeyEnv, MaxTokens: e.MaxTokens,
		Temperature: e.Temperature, ToolCalls: e.ToolCalls, Timeout: config.Duration(e.Timeout),
	}
}

// prepare checks the settings and reads the key. It does not contact the server.
func (e *Endpoint) prepare(log hclog.Logger) error {
	e.once.Do(func() {
		c := config.Config{Model: e.config()}
		if e.err = c.Resolve(); e.err != nil {
			return
		}
		m := c.Model
		key := os.Getenv(m.APIKeyEnv)
		if key == "" && m.APIKeyEnv != "" {
			e.err = fmt.Errorf("the model's key is missing; set the environment variable %s, or name another in [model] api_key_env", m.APIKeyEnv)
			return
		}
		e.client, e.err = model.New(model.Options{
			Provider: m.Provider, Name: m.Name, BaseURL: m.BaseURL, APIKey: key, MaxTokens: m.MaxTokens,
			Temperature: m.Temperature, ToolCalls: m.ToolCalls, Timeout: time.Duration(m.Timeout), Log: log,
		})
	})
	return e.err
}

// Complete implements [Model]. It retries what may pass, such as a 429.
func (e *Endpoint) Complete(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	if err := e.prepare(nil); err != nil {
		return sdk.Completion{}, err
	}
	pictures := map[string]model.Image{}
	for handle, data := range images {
		pictures[handle] = model.Image{MediaType: "image/jpeg", Data: data}
	}
	return e.client.Complete(ctx, q, pictures)
}
