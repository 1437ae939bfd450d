package modeltest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/wasmharness/harness/sdk"
)

// A Local is the model of a local server.
type Local struct {
	Template string
	// Context is the size that the server gives it, and Trained the most that it can take.
	Context, Trained int
	// Parameters are those of its Modelfile.
	Parameters string
}

// BeLlamaCpp makes the server describe itself as llama.cpp does.
func (s *Server) BeLlamaCpp(model Local) {
	s.mux.Handle("GET /props", giving(object{"default_generation_settings": object{"n_ctx": model.Context}, "chat_template": model.Template}))
}

// BeVLLM makes the server count tokens as vLLM does. Only a template that names tool_calls shows them.
func (s *Server) BeVLLM(model Local) {
	s.mux.HandleFunc("POST /tokenize", func(w http.ResponseWriter, r *http.Request) {
		var wire struct{ Messages []chatMessage }
		if err := json.NewDecoder(r.Body).Decode(&wire); err != nil {
			s.t.Errorf("modeltest: invalid request: %v", err)
		}
		count := 0
		for _, m := range wire.Messages {
			count += len(m.Content)
			if strings.Contains(model.Template, "tool_calls") {
				count += len(m.ToolCalls)
			}
		}
		giving(object{"count": count, "max_model_len": model.Context})(w, r)
	})
}

// BeOllama adds Ollama's own API, with a model named m that is not loaded yet.
func (s *Server) BeOllama(model Local) {
	var loaded atomic.Bool
	s.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Ollama is running") })
	s.mux.Handle("POST /api/show", giving(object{
		"template": model.Template, "parameters": model.Parameters, "capabilities": []string{"completion", "tools", "thinking"},
		"model_info": object{"general.architecture": "llama", "llama.context_length": model.Trained},
	}))
	s.mux.HandleFunc("GET /api/ps", func(w http.ResponseWriter, r *http.Request) {
		models := []object{{"name": "other:latest", "context_length": 1 << 20}}
		if loaded.Load() {
			models = append(models, object{"name": "m:latest", "context_length": model.Context})
		}
		giving(object{"models": models})(w, r)
	})
	s.mux.HandleFunc("POST /api/chat", func(w http.ResponseWriter, r *http.Request) {
		loaded.Store(true)
		body, _ := io.ReadAll(r.Body) // a part is refused as invalid
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"messages"`)) {
			s.handler(ollama{})(w, r)
		} else {
			giving(object{"done": true, "done_reason": "load"})(w, r)
		}
	})
}

func giving(reply object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(reply) }
}

// ollama is /api/chat.
type ollama struct{}

func (ollama) decode(r *Request) error {
	wire := struct {
		Model                   string
		Stream, Truncate, Shift bool
		Format                  json.RawMessage
		Think                   any
		Logprobs                bool
		TopLogprobs             int `json:"top_logprobs"`
		Tools                   functionTools
		Options                 struct {
			Context     int `json:"num_ctx"`
			MaxTokens   int `json:"num_predict"`
			Temperature *float64
			TopP        *float64 `json:"top_p"`
			Seed        *int
		}
		Messages []struct {
			Role              sdk.Speaker
			Content, Thinking string
			Images            [][]byte
			Tool              string `json:"tool_name"`
			CallID            string `json:"tool_call_id"`
			Calls             []struct {
				ID       string
				Function sdk.ToolCall
			} `json:"tool_calls"`
		}
	}{Stream: true, Truncate: true, Shift: true}
	switch err := strictly(r.Body, &wire); {
	case err != nil:
		return err
	case wire.Stream || wire.Truncate || wire.Shift:
		return errors.New("this server neither streams nor cuts a prompt")
	}
	o := wire.Options
	r.Model, r.MaxTokens, r.Context, r.Temperature, r.TopP, r.Seed = wire.Model, o.MaxTokens, o.Context, o.Temperature, o.TopP, o.Seed
	r.Key, r.Schema, r.Logprobs, r.TopLogprobs = openAIKey(r.Header), wire.Format, wire.Logprobs, wire.TopLogprobs
	switch wire.Think {
	case nil, true:
	case false:
		r.Effort = "none"
	case "low", "medium", "high":
		r.Effort, _ = wire.Think.(string)
	default:
		return errors.New("think must be a boolean or a level")
	}
	for _, each := range wire.Messages {
		m := sdk.Message{From: each.Role, Text: each.Content, Reasoning: each.Thinking, CallID: each.CallID}
		for _, call := range each.Calls {
			if !bytes.HasPrefix(call.Function.Arguments, []byte("{")) {
				return errors.New("a call's arguments must be an object")
			}
			m.Calls = append(m.Calls, sdk.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		for _, image := range each.Images {
			m.Images = append(m.Images, "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(image))
		}
		if m.From == "system" {
			r.System += m.Text
		} else {
			r.Messages = append(r.Messages, m)
		}
	}
	return wire.Tools.addTo(r)
}

func (ollama) completion(r Request, reply Reply) object {
	calls, reason := []object{}, "stop"
	for i, call := range reply.Calls {
		calls = append(calls, object{"id": callID(r, i, call), "function": object{"index": i, "name": call.Name, "arguments": call.Arguments}})
	}
	if reply.CutOff {
		reason = "length"
	}
	return object{
		"model": r.Model, "done": true, "done_reason": reason, "prompt_eval_count": reply.Usage.Input, "eval_count": reply.Usage.Output,
		"message": object{"role": "assistant", "content": reply.Text, "thinking": reply.Thinking, "tool_calls": calls}, "logprobs": reply.Logprobs,
	}
}

func (ollama) failure(_ int, message string) object { return object{"error": message} }
