// Package modeltest is a scripted model server on loopback. It is written from
// each provider's documented wire format, without their SDKs, and is as strict
// about requests as they are. It tests the wire and the loop, never an agent's
// quality.
package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

// A Request is a valid request to any provider, in neutral form. A message's Images are
// data URLs, and its Reasoning is the Thinking that has come back with it.
type Request struct {
	sdk.Question
	// N numbers the server's requests from 1.
	N           int
	Model       string
	Key         string
	Temperature *float64
	TopP        *float64
	Seed        *int
	Effort      string
	// Context is the size that Ollama is asked for.
	Context int
	// URL is the path and the query.
	URL string
	// Schema is that of response_format.
	Schema json.RawMessage
	Header http.Header
	Body   []byte
}

// Last returns the text of the last message, where planners put the view.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Text }

// A Reply is a completion, or with Status set, anything else.
type Reply struct {
	Text string
	// Thinking is sent in the provider's way. On Chat Completions that is
	// a signature for a model named gemini-*, and else reasoning_content.
	Thinking string
	// Calls get IDs if they have none.
	Calls  []sdk.ToolCall
	CutOff bool
	// Logprobs are sent if the request asks for them.
	Logprobs []sdk.Token
	// Usage is not sent if it is zero.
	Usage sdk.Usage

	// Status is sent with Text as the message of the provider's error, or with
	// Body as it is. A 200 always sends Body, even if that is empty.
	Status int
	Header http.Header
	Body   string
	// Drop closes the connection without a response.
	Drop bool
}

// Call makes a reply that is one tool call. Arguments is JSON.
func Call(name, arguments string) Reply {
	return Reply{Calls: []sdk.ToolCall{{Name: name, Arguments: json.RawMessage(arguments)}}}
}

// Script answers with each reply in turn, and with the last from then on.
func Script(replies ...Reply) func(Request) Reply {
	return func(r Request) Reply { return replies[min(r.N, len(replies))-1] }
}

// A Server speaks each provider's format, each at its own path.
type Server struct {
	// URL is the base URL for either provider. With /responses after it, it is that of the Responses API.
	URL string
	// Embed returns a model's vector for a text. Set it before the first request for one.
	Embed func(model, text string) []float64

	mux      *http.ServeMux
	t        testing.TB
	answer   func(Request) Reply
	mu       sync.Mutex
	requests []Request
}

// New starts a server that lasts as long as the test. It calls answer for one
// request at a time. A request that the provider would refuse fails the test.
func New(t testing.TB, answer func(Request) Reply) *Server {
	s := &Server{t: t, answer: answer, mux: http.NewServeMux()}
	s.mux.Handle("POST /v1/messages", s.handler(anthropic{}))
	s.mux.Handle("POST /v1/chat/completions", s.handler(openAI{}))
	s.mux.Handle("POST /v1/responses", s.handler(responses{}))
	s.mux.Handle("POST /openai/v1/responses", s.handler(responses{})) // these are Azure's
	s.mux.Handle("POST /openai/v1/chat/completions", s.handler(openAI{}))
	s.mux.Handle("POST /openai/deployments/{name}/chat/completions", s.handler(openAI{}))
	s.mux.HandleFunc("POST /v1/embeddings", s.embed)
	server := httptest.NewServer(s.mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Requests returns the valid requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// A format is one provider's wire format.
type format interface {
	decode(r *Request) error
	completion(r Request, reply Reply) object
	failure(status int, message string) object
}

type object = map[string]any

func (s *Server) handler(f format) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client went away
		}
		req := Request{URL: r.URL.String(), Header: r.Header, Body: body}
		var reply Reply
		if err = f.decode(&req); err == nil {
			err = validate(req)
		}
		if err != nil {
			s.t.Errorf("modeltest: invalid request: %v\n%s", err, body)
			reply = Reply{Status: http.StatusBadRequest, Text: err.Error()}
		} else {
			reply = s.record(&req)
		}
		if !req.Logprobs {
			reply.Logprobs = nil
		}
		if reply.Drop {
			panic(http.ErrAbortHandler)
		}

		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		switch {
		case reply.Body != "" || reply.Status == http.StatusOK:
			_, err = io.WriteString(w, reply.Body)
		case reply.Status != 0:
			err = json.NewEncoder(w).Encode(f.failure(reply.Status, cmp.Or(reply.Text, http.StatusText(reply.Status))))
		default:
			err = json.NewEncoder(w).Encode(f.completion(req, reply))
		}
		if _, ok := errors.AsType[*json.MarshalerError](err); ok {
			s.t.Errorf("modeltest: this provider cannot send the reply: %v", err)
		}
	}
}

// embed lists the vectors backwards, since only their indexes are promised.
func (s *Server) embed(w http.ResponseWriter, r *http.Request) {
	var wire struct {
		Model string
		Input []string
	}
	if body, _ := io.ReadAll(r.Body); strictly(body, &wire) != nil || len(wire.Input) == 0 || slices.Contains(wire.Input, "") {
		s.t.Errorf("modeltest: invalid request for embeddings: %s", body)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var data []object
	for i, text := range slices.Backward(wire.Input) {
		data = append(data, object{"index": i, "embedding": s.Embed(wire.Model, text)})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"data": data, "usage": object{"prompt_tokens": len(data)}})
}

func (s *Server) record(req *Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	req.N = len(s.requests) + 1
	s.requests = append(s.requests, *req)
	return s.answer(*req)
}

func callID(r Request, i int, call sdk.ToolCall) string {
	return cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", r.N, i))
}

// AsksTheUser plans a run that asks "Which room?", and then answers with the user's words as JSON. As a judge it agrees.
func AsksTheUser(r Request) Reply {
	if len(r.Tools) == 0 {
		return Reply{Text: `{"reason":"fine","verdict":"complete"}`}
	}
	for _, m := range r.Messages {
		if _, said, found := strings.Cut(m.Text, "The user answers: "); found {
			room, _, _ := strings.Cut(said, "\n")
			return Reply{Text: fmt.Sprintf("```json\n{\"room\":%q}\n```", room)}
		}
	}
	return Call("ask_user", `{"question":"Which room?"}`)
}
