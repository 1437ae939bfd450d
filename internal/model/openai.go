package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wasmharness/harness/sdk"
)

// This file finds out what kind of server is behind provider = "openai", and so which format it gets.

var openAIProvider = Provider{
	URL:            "https://api.openai.com/v1",
	KeyEnv:         "OPENAI_API_KEY",
	MaxTemperature: 2,
	HasSchemas:     true,
	basePath:       openAIPath,
	connect:        connectOpenAI,
	embed:          embedOpenAI,
}

func openAIPath(u *url.URL) string {
	if onAzure(u) && (u.Path == "" || u.Path == "/openai") {
		return "/openai/v1"
	}
	return strings.TrimSuffix(cmp.Or(u.Path, "/v1"), "/chat/completions")
}

func onAzure(u *url.URL) bool {
	return u.Query().Has(apiVersion) || within(u, "openai.azure.com", "openai.azure.us", "services.ai.azure.com", "cognitiveservices.azure.com")
}

func within(u *url.URL, domains ...string) bool {
	host := "." + strings.ToLower(u.Hostname())
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) })
}

// openAIAPI returns the server with its key, and whether base_url asks for the Responses API.
func openAIAPI(o Options) (api jsonAPI, responses bool) {
	base, _ := url.Parse(o.BaseURL) // New has parsed it
	base.Path, responses = strings.CutSuffix(base.Path, "/responses")
	api = jsonAPI{base, http.Header{}}
	switch {
	case o.APIKey == "":
	case onAzure(base) && !strings.HasPrefix(o.APIKey, "eyJ"): // an Entra token is a JWT, and a bearer's
		api.header.Set("Api-Key", o.APIKey)
	default:
		api.header.Set("Authorization", "Bearer "+o.APIKey)
	}
	return api, responses
}

func connectOpenAI(ctx context.Context, o Options) (_ server, err error) {
	api, asked := openAIAPI(o)
	base := api.base
	both := &openAISender{chat: newChat(o, api), responses: &responsesSender{opts: o, api: api}}
	if asked || within(base, "api.openai.com") || onAzure(base) && strings.HasSuffix(base.Path, "/v1") {
		both.useResponses.Store(true)
		return server{sender: both, kind: "the Responses API"}, nil
	}
	compatible := server{sender: both, kind: "Chat Completions"}
	root := *base
	var versioned bool
	if root.Path, versioned = strings.CutSuffix(root.Path, "/v1"); !versioned {
		return compatible, nil
	}
	api.base = &root
	if running, err := isOllama(ctx, api); err != nil {
		return server{}, err
	} else if running {
		return connectOllama(ctx, o, api)
	}
	if compatible.localModel, err = askLlamaCpp(ctx, api, o.Name); err == nil && compatible.context == 0 {
		compatible.localModel, err = askVLLM(ctx, api, o.Name)
	}
	both.chat.hasTemplate = compatible.context > 0
	return compatible, err
}

// An openAISender changes to the other of OpenAI's two formats if a model takes only that.
type openAISender struct {
	chat         *chatSender
	responses    *responsesSender
	useResponses atomic.Bool
}

func (p *openAISender) send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error) {
	onResponses := p.useResponses.Load()
	var first, other sender = p.chat, p.responses
	if onResponses {
		first, other = other, first
	}
	reply, err := first.send(ctx, q, images)
	if !p.wantsOther(err, onResponses) {
		return reply, err
	}
	reply, otherErr := other.send(ctx, q, images)
	if e, refused := errors.AsType[*statusError](otherErr); refused && e.status == http.StatusNotFound {
		return reply, err
	}
	if otherErr == nil {
		p.useResponses.Store(!onResponses)
	}
	return reply, otherErr
}

// wantsOther reports whether an error points to Responses, or says that one of Azure's models lacks it.
func (p *openAISender) wantsOther(err error, onResponses bool) bool {
	switch e, refused := errors.AsType[*statusError](err); {
	case !refused:
		return false
	case onResponses:
		return onAzure(p.chat.api.base) && refusesField(err, "operation", "model") && !e.mentions("parameter", "value")
	default:
		return e.mentions("/responses")
	}
}
