package modeltest

import (
	"errors"
	"net/http"
	"strings"
	"testing"
)

func TestInvalidRequestsAreRefused(t *testing.T) {
	const use = `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"click","input":{}}]}`
	tests := []struct {
		format         format
		messages, want string
	}{
		{anthropic{}, `{"role":"user","content":[{"type":"text","text":" "}]}`, "blank"},
		{anthropic{}, `{"role":"system","content":"x"}`, "role"},
		{anthropic{}, use + `,{"role":"user","content":"x"}`, "not answered"},
		{anthropic{}, use + `,{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"}]},` + use, "unique"},
		{openAI{}, `{"role":"tool","tool_call_id":"a","content":"x"}`, "no open call"},
		{openAI{}, `{"role":"assistant"}`, "content is required"},
		{openAI{}, `{"role":"user","content":"x","cache_control":{}}`, "unknown field"},
	}
	for _, tt := range tests {
		r := Request{
			Header: http.Header{"Anthropic-Version": {"2023-06-01"}},
			Body:   []byte(`{"model":"m","max_tokens":1,"messages":[` + tt.messages + `]}`),
		}
		err := tt.format.decode(&r)
		if err = errors.Join(err, validate(r)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.messages, err, tt.want)
		}
	}
}
