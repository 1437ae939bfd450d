package config

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/sdk"
)

var providers = map[string]struct {
	keyEnv         string
	maxTemperature float64
}{
	"anthropic": {"ANTHROPIC_API_KEY", 1},
	"openai":    {"OPENAI_API_KEY", 2},
}

// ModelFor returns the model that a role asks, and whether there is one.
func (c *Config) ModelFor(role sdk.Role) (Model, bool) {
	m := c.Model
	if name := c.Plugins[role].Model; name != "" {
		m = c.Models[name]
	}
	return m, m.Provider != "" || m.Custom
}

func (r *resolver) models(given map[string]Model) map[string]Model {
	all := maps.Clone(given)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p, m := path{"models", name}, given[name]
		if r.model(p, &m); m.Provider == "" && !m.Custom {
			r.report(r.source.errorAt(p, p.table()+" has no provider", providerFix))
		}
		all[name] = m
	}
	return all
}

// modelName checks a reference to one of [models], which may be empty.
func (r *resolver) modelName(p path, name string, models map[string]Model) {
	if _, known := models[name]; name == "" || known {
		return
	}
	fix := "add a table " + path{"models", name}.table()
	if len(models) > 0 {
		fix = nearOrAll(name, slices.Sorted(maps.Keys(models)))
	}
	r.refuse(p, name, "names the model "+sdk.Quote(name)+", and there is none", fix)
}

const providerFix = `add provider = "anthropic", or "openai" for any OpenAI-compatible server`

func (r *resolver) model(p path, m *Model) {
	r.choice(p.to("provider"), &m.Provider, "", "anthropic", "openai")
	r.baseURL(p.to("base_url"), &m.BaseURL)
	r.keyVariable(p.to("api_key_env"), &m.APIKeyEnv)
	r.number(p.to("max_tokens"), &m.MaxTokens, 4096, math.MaxInt32)
	r.choice(p.to("tool_calls"), &m.ToolCalls, "auto", "auto", "native", "text", "schema")
	r.number(p.to("context"), &m.Context, 0, math.MaxInt32)
	r.within(p.to("top_p"), m.TopP, 1)
	r.within(p.to("input_price"), &m.InputPrice, maxPrice)
	r.within(p.to("cached_price"), m.CachedPrice, maxPrice)
	r.within(p.to("output_price"), &m.OutputPrice, maxPrice)
	r.duration(p.to("timeout"), &m.Timeout, 2*time.Minute)
	m.Name = strings.TrimSpace(m.Name)

	provider, known := providers[m.Provider]
	if !known {
		if m.Name != "" || m.BaseURL != "" || m.APIKeyEnv != "" || m.Temperature != nil {
			r.report(r.source.errorAt(p, p.table()+" has no provider", providerFix))
		}
		return
	}
	if m.Name == "" {
		r.report(r.source.errorAt(p, p.table()+" has no name", `add name = "..." with the model's name at the provider`))
	}
	if m.ToolCalls == "schema" && m.Provider != "openai" {
		r.refuse(p.to("tool_calls"), m.ToolCalls, "cannot be \"schema\" with this provider", `write "native", or use an OpenAI-compatible server`)
	}
	r.within(p.to("temperature"), m.Temperature, provider.maxTemperature)
	if m.APIKeyEnv == "" && m.BaseURL == "" && r.err == nil {
		m.APIKeyEnv = provider.keyEnv
	}
}

const maxPrice = 1e9

// within checks a number that may be absent.
func (r *resolver) within(p path, n *float64, limit float64) {
	if n != nil && (math.IsNaN(*n) || *n < 0 || *n > limit) {
		r.refuse(p, *n, "is out of range", fmt.Sprintf("write a number from 0 to %g", limit))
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

// Cost returns the price of some tokens.
func (m Model) Cost(u sdk.Usage) float64 {
	cached := m.InputPrice
	if m.CachedPrice != nil {
		cached = *m.CachedPrice
	}
	return (float64(u.Input-u.Cached)*m.InputPrice + float64(u.Cached)*cached + float64(u.Output)*m.OutputPrice) / 1e6
}
