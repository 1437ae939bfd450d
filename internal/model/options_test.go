package model

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/internal/model/modeltest"
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/settings"
)

func TestAQuestionSetsItsTemperatureSchemaAndLogprobs(t *testing.T) {
	tokens := []sdk.Token{{Token: "7", Logprob: -0.5, TopLogprobs: []sdk.Alternative{{Token: "7", Logprob: -0.5}, {Token: "8", Logprob: -1}}}}
	q := sdk.Question{Messages: []sdk.Message{{From: sdk.FromUser, Text: "Pick."}}, Temperature: new(0.0), Schema: json.RawMessage(`{"type":"integer"}`), TopLogprobs: 2}
	for _, provider := range []string{"openai", "responses", "ollama", "anthropic"} {
		r := newRig(t, Options{Model: settings.Model{Provider: provider, Temperature: new(0.7)}, APIKey: key}, modeltest.Reply{Text: "7", Logprobs: tokens})
		reply, err := r.Complete(t.Context(), q, nil)
		if err != nil {
			t.Fatal(err)
		}
		sent := r.Requests()[0]
		want := []any{q.Schema, q.Temperature, 2, tokens, ""}
		if provider == "anthropic" { // which has neither, and says so
			want = []any{q.Schema, (*float64)(nil), 0, []sdk.Token(nil), "replies have no log-probabilities, since the server gives none"}
		}
		if diff := cmp.Diff(want, []any{sent.Schema, sent.Temperature, sent.TopLogprobs, reply.Logprobs, reply.Fallback}); diff != "" {
			t.Errorf("%s: %s", provider, diff)
		}
	}
}

func TestEmbeddingsComeInOrderAndAreCached(t *testing.T) {
	r, asked := newRig(t, Options{Model: settings.Model{Provider: "openai", Cache: t.TempDir()}, APIKey: key}), 0
	r.Server.Embed = func(_, text string) []float64 { asked++; return []float64{float64(len(text))} }
	texts := []string{""}
	for i := range 2 * embedBatch {
		texts = append(texts, strings.Repeat("a", i+1))
	}
	for range 2 {
		all, used, err := r.Client.Embed(t.Context(), texts)
		if err != nil || len(all) != len(texts) || used.Input != len(texts) || asked != len(texts) {
			t.Fatalf("got %d, %+v, %v, after the server made %d", len(all), used, err, asked)
		}
		for i := 1; i < len(all); i++ {
			if all[i].Vector[0] != float64(i) {
				t.Fatalf("text %d got %v", i, all[i])
			}
		}
	}
	_, _, err := newRig(t, Options{Model: settings.Model{Provider: "anthropic"}, APIKey: key}).Client.Embed(t.Context(), texts)
	if !strings.Contains(fmt.Sprint(err), "anthropic has no embeddings") {
		t.Errorf("got %v", err)
	}
}
