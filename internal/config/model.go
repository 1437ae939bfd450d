package config

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

var providers = map[string]struct {
	keyEnv         string
	maxTemperature float64
}{
	"anthropic": {"ANTHROPIC_API_KEY", 1},
	"openai":    {"OPENAI_API_KEY", 2},
}

func (r *resolver) model(m *Model) {
	p := path{"model"}
	r.choice(p.to("provider"), &m.Provider, "", "anthropic", "openai")
	r.baseURL(p.to("base_url"), &m.BaseURL)
	r.keyVariable(p.to("api_key_env"), &m.APIKeyEnv)
	r.number(p.to("max_tokens"), &m.MaxTokens, 4096, math.MaxInt32)
	r.choice(p.to("tool_calls"), &m.ToolCalls, "auto", "auto", "native", "text")
	r.duration(p.to("timeout"), &m.Timeout, 2*time.Minute)
	m.Name = strings.TrimSpace(m.Name)

	provider, known := providers[m.Provider]
	if !known {
		if m.Name != "" || m.BaseURL != "" || m.APIKeyEnv != "" || m.Temperature != nil {
			r.report(r.source.errorAt(p, "[model] has no provider", `add provider = "anthropic", or "openai" for any OpenAI-compatible server`))
		}
		return
	}
	if m.Name == "" {
		r.report(r.source.errorAt(p, "[model] has no name", `add name = "..." with the model's name at the provider`))
	}
	if t := m.Temperature; t != nil && (math.IsNaN(*t) || *t < 0 || *t > provider.maxTemperature) {
		r.refuse(p.to("temperature"), *t, "is out of range", fmt.Sprintf("write a number from 0 to %g", provider.maxTemperature))
	}
	if m.APIKeyEnv == "" && m.BaseURL == "" && r.err == nil {
		m.APIKeyEnv = provider.keyEnv
	}
}

// baseURL never repeats the value, which may hold a credential.
func (r *resolver) baseURL(p path, base *string) {
	text := strings.TrimSpace(*base)
	switch u, err := url.Parse(text); {
	case *base == "":
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		r.refuse(p, *base, "is not an http or https URL", `write one such as "http://localhost:8080/v1"`)
	case u.User != nil:
		r.refuse(p, *base, "has a user name or a password, which every run would record", "put the key in a variable, and name that in api_key_env")
	default:
		*base = text
	}
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// keyVariable never repeats the value, which may be the key itself.
func (r *resolver) keyVariable(p path, name *string) {
	switch text := strings.TrimSpace(*name); {
	case strings.HasPrefix(text, "$") || strings.HasPrefix(text, "%"):
		r.refuse(p, *name, "is not expanded", `write the variable's name alone, without "$" or "%"`)
	case text != "" && !variableName.MatchString(text) || slices.ContainsFunc(strings.Split(text, "_"), isRandom):
		r.refuse(p, *name, "looks like a key, and not the name of a variable",
			`put the key in an environment variable, and write its name here, such as "MY_API_KEY"`)
	default:
		*name = text
	}
}

// isRandom reports whether a part of a name is long and mixed, as no word is.
func isRandom(part string) bool {
	mixedCase := part != strings.ToLower(part) && part != strings.ToUpper(part)
	return len(part) >= 20 && (mixedCase || strings.ContainsAny(part, "0123456789"))
}
