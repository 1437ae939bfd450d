package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// embedBatch keeps a reply of the largest models' vectors within [largestReply].
const embedBatch = 128

// Embed returns an embedding for each text, and retries as [Client.Complete] does.
func (c *Client) Embed(ctx context.Context, texts []string) (all []sdk.Embedding, used sdk.Usage, _ error) {
	for batch := range slices.Chunk(texts, embedBatch) {
		done, err := c.embedCached(ctx, batch)
		if err != nil {
			return nil, used, err
		}
		all, used.Input = append(all, done.Embeddings...), used.Input+done.Usage.Input
	}
	return all, used, nil
}

func (c *Client) embedCached(ctx context.Context, texts []string) (done entry, err error) {
	if c.opts.Cache == "" {
		return c.embed(ctx, texts)
	}
	// Unlike a reply, an embedding does not depend on the seed, so all episodes share it.
	question, _ := json.Marshal(texts) // strings cannot fail
	question, _ = withoutPorts(question)
	file := c.fileFor([]any{"embed", c.opts.Provider, c.opts.BaseURL, c.opts.Name}, question)
	if done = readEntry(file); len(done.Embeddings) == len(texts) {
		return done, nil
	}
	if done, err = c.embed(ctx, texts); err != nil {
		return done, err
	}
	if _, err := storeEntry(file, done); err != nil {
		return done, c.errorf("the embeddings cannot be kept (%w); set cache to a folder that can be written to", err)
	}
	return done, nil
}

func (c *Client) embed(ctx context.Context, texts []string) (entry, error) {
	done, embed := entry{Format: cacheFormat}, Providers[c.opts.Provider].embed
	switch {
	case embed == nil:
		return done, c.errorf(`%s has no embeddings; name a model with provider = "openai" under [models], and list it in the role's models`, c.opts.Provider)
	case c.opts.Offline != nil:
		return done, c.opts.Offline
	}
	err := c.retry(ctx, func(ctx context.Context) (err error) {
		done.Embeddings, done.Usage, err = embed(ctx, c.opts, texts)
		return err
	})
	done.Usage.Input = cmp.Or(done.Usage.Input, sdk.Tokens(strings.Join(texts, "\n")))
	return done, err
}

// embedOpenAI speaks /embeddings, which Ollama, llama.cpp and vLLM have too.
func embedOpenAI(ctx context.Context, o Options, texts []string) ([]sdk.Embedding, sdk.Usage, error) {
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = orNothing(text)
	}
	var resp struct {
		Data []struct {
			Index     int
			Embedding []float64
		}
		Usage struct {
			Input int `json:"prompt_tokens"`
		}
	}
	api, _ := openAIAPI(o)
	if err := api.call(ctx, "embeddings", object{"model": o.Name, "input": input}, &resp); err != nil {
		return nil, sdk.Usage{}, err
	}
	all := make([]sdk.Embedding, len(texts))
	for _, item := range resp.Data {
		if 0 <= item.Index && item.Index < len(all) {
			all[item.Index].Vector = item.Embedding
		}
	}
	if i := slices.IndexFunc(all, func(e sdk.Embedding) bool { return len(e.Vector) == 0 }); i >= 0 {
		return nil, sdk.Usage{}, fmt.Errorf("the server gave no embedding for text %d of %d; check that the model is one for embeddings", i+1, len(texts))
	}
	return all, sdk.Usage{Input: resp.Usage.Input}, nil
}
