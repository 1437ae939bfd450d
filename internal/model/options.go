package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
)

// Options says which model to ask, and how.
type Options struct {
	// Provider is "anthropic" or "openai".
	Provider string
	Name     string
	// BaseURL is the server's, with or without /v1. Empty is the provider's own.
	BaseURL string
	// APIKey may be empty if BaseURL is not. Nothing is read from the environment.
	APIKey string
	// MaxTokens limits a reply. Zero is 4096.
	MaxTokens int
	// Temperature is left to the server if nil.
	Temperature *float64
	// TopP is likewise.
	TopP *float64
	// Seed goes to the servers that take one. It always sets replies apart in the cache.
	Seed *int
	// ToolCalls is "native", "text", "schema", or "auto", the default, which is
	// native until the server refuses tools.
	ToolCalls string
	// Context is how many tokens the model can take, prompt and reply together. Zero is unknown.
	Context int
	// Cache is a folder of earlier replies, which are given again. Empty keeps none.
	Cache string
	// Offline, if set, is the error for any question that the cache cannot answer.
	Offline error
	// Timeout limits one attempt. Zero is two minutes.
	Timeout time.Duration
	// Log hears of retries. Nil is no log.
	Log hclog.Logger
}

const (
	anthropicURL = "https://api.anthropic.com"
	openAIURL    = "https://api.openai.com/v1"
)

// complete checks the options and fills in the defaults.
func (o *Options) complete() (err error) {
	o.APIKey = strings.TrimSpace(o.APIKey)
	o.MaxTokens, o.Timeout, o.ToolCalls = cmp.Or(o.MaxTokens, 4096), cmp.Or(o.Timeout, 2*time.Minute), cmp.Or(o.ToolCalls, "auto")
	switch {
	case o.Provider != "anthropic" && o.Provider != "openai":
		return fmt.Errorf(`provider is %q; use "anthropic", or "openai" for any compatible server`, o.Provider)
	case o.Name == "":
		return errors.New("name is missing; set it to the model's name")
	case o.ToolCalls != "auto" && o.ToolCalls != "native" && o.ToolCalls != "text" && o.ToolCalls != "schema":
		return fmt.Errorf(`tool_calls is %q; use "auto", "native", "text" or "schema"`, o.ToolCalls)
	case o.ToolCalls == "schema" && o.Provider != "openai":
		return errors.New(`tool_calls = "schema" is for OpenAI-compatible servers; use "native"`)
	case o.MaxTokens < 0 || o.Timeout < 0 || o.Context < 0:
		return errors.New("max_tokens, context and timeout cannot be negative")
	case o.TopP != nil && !(0 <= *o.TopP && *o.TopP <= 1):
		return fmt.Errorf("top_p is %v; use a number from 0 to 1", *o.TopP)
	case o.Temperature != nil && !(0 <= *o.Temperature && *o.Temperature <= 2):
		return fmt.Errorf("temperature is %v; use a number from 0 to 2", *o.Temperature)
	case strings.ContainsFunc(o.APIKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("the API key has a line break or another stray character in it; copy it again")
	}
	if o.BaseURL, err = baseURL(o.Provider, o.BaseURL); err != nil {
		return err
	}
	if o.APIKey == "" && o.Offline == nil && (o.BaseURL == anthropicURL || o.BaseURL == openAIURL) {
		return fmt.Errorf("%s needs an API key; set the environment variable that api_key_env names", o.Provider)
	}
	return nil
}

// baseURL returns the URL in the form that the provider's SDK adds its path to.
// Its errors do not repeat the URL, which may hold a secret.
func baseURL(provider, given string) (string, error) {
	if given = strings.TrimSpace(given); given == "" {
		return map[string]string{"anthropic": anthropicURL, "openai": openAIURL}[provider], nil
	}
	u, err := url.Parse(given)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("base_url must begin with http:// or https://, as in http://localhost:11434/v1")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("base_url cannot have a user, a query or a fragment; give a key through api_key_env")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	if provider == "anthropic" {
		u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/messages"), "/v1")
	} else {
		u.Path = strings.TrimSuffix(cmp.Or(u.Path, "/v1"), "/chat/completions")
	}
	return u.String(), nil
}
