package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/internal/share"
	"github.com/wasmharness/harness/sdk"
)

// BuiltIn is the name of the module that holds the built-in strategies.
const BuiltIn = "built-in"

// Use lists what fills a role; see [Config.Member]. A list of one is written as a string.
type Use []string

func (u Use) written() any {
	if len(u) > 1 {
		return []string(u)
	}
	return strings.Join(u, "")
}

// MarshalJSON implements [json.Marshaler].
func (u Use) MarshalJSON() ([]byte, error) { return json.Marshal(u.written()) }

// UnmarshalJSON implements [json.Unmarshaler], for the config in a record.
func (u *Use) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*u = Use{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(u))
}

// MarshalTOML implements the TOML library's Marshaler.
func (u Use) MarshalTOML() ([]byte, error) { return []byte(literal(u.written())), nil }

// A Member is one entry of a [Use]. With neither Source nor Path, it is built in.
type Member struct {
	Source, Path string
	// Strategy is empty for a module's only one in the role.
	Strategy string
}

// Member reads an entry of a [Use]. A source wins over a built-in of its name.
func (c *Config) Member(entry string) Member {
	name, strategy, _ := strings.Cut(entry, "#")
	if _, isSource := c.Sources[name]; isSource {
		return Member{Source: name, Strategy: strategy}
	}
	path, strategy := SplitUse(entry)
	return Member{Path: path, Strategy: strategy}
}

// composes reports whether a list has a meaning for the role.
func composes(role sdk.Role) bool { return role == sdk.Inject || role == sdk.Plan || role == sdk.Judge }

func defaultStrategies(hasModel bool) map[sdk.Role]string {
	defaults := map[sdk.Role]string{
		sdk.Settle: "signals", sdk.Inject: "layered", sdk.Distill: "relevant",
		sdk.Plan: "steps", sdk.Verify: "diff", sdk.Judge: "rules",
	}
	if hasModel {
		defaults[sdk.Plan], defaults[sdk.Judge] = "react", "webjudge"
	}
	return defaults
}

// inUse returns a role's entries. The first, if it is missing or empty, is the default.
func (c *Config) inUse(role sdk.Role) Use {
	use := make(Use, max(1, len(c.Plugins[role].Use)))
	for i, entry := range c.Plugins[role].Use {
		use[i] = strings.TrimSpace(entry)
	}
	_, hasModel := c.ModelFor(role)
	use[0] = cmp.Or(use[0], defaultStrategies(hasModel)[role])
	return use
}

func (r *resolver) plugins(c *Config) map[sdk.Role]Plugin {
	for _, role := range slices.Sorted(maps.Keys(c.Plugins)) {
		if !slices.Contains(sdk.Roles(), role) {
			r.report(&Error{Message: "unknown role " + sdk.Quote(string(role)), Fix: nearOrAll(string(role), roleNames())})
		}
	}
	all := map[sdk.Role]Plugin{}
	maps.Copy(all, c.Plugins)
	for _, role := range sdk.Roles() {
		p, plugin := path{"plugins", string(role)}, c.Plugins[role]
		plugin.Use = c.inUse(role)
		r.use(c, role, plugin.Use)
		r.modelName(p.to("model"), plugin.Model, c.Models)
		r.duration(p.to("timeout"), &plugin.Timeout, 10*time.Second)
		r.number(p.to("memory_mb"), &plugin.MemoryMB, 256, 4096)
		r.number(p.to("reply_mb"), &plugin.ReplyMB, 16, 1024)
		r.number(p.to("model_tokens"), &plugin.ModelTokens, 0, math.MaxInt)
		if _, err := json.Marshal(plugin.Settings); err != nil {
			r.report(r.source.errorAt(p, "a setting under "+p.table()+" is nan or inf, which no plugin can be given", "write a finite number"))
		}
		all[role] = plugin
	}
	return all
}

// maxMembers bounds a list, since each member has a sandbox in every session.
const maxMembers = 16

func (r *resolver) use(c *Config, role sdk.Role, use Use) {
	refuse := func(problem, fix string) {
		r.refuse(path{"plugins", string(role), "use"}, c.Plugins[role].Use, problem, fix)
	}
	switch {
	case len(use) > 1 && !composes(role):
		refuse(fmt.Sprintf("lists %d plugins, but only inject, plan and judge take a list", len(use)), "keep one")
	case len(use) > maxMembers:
		refuse(fmt.Sprintf("lists %d plugins", len(use)), fmt.Sprintf("keep at most %d", maxMembers))
		return
	}
	for i, entry := range use {
		member := c.Member(entry)
		switch name, _, picks := strings.Cut(member.Strategy, "#"); {
		case entry == "":
			refuse("has an empty entry", "remove it")
		case slices.Contains(use[:i], entry):
			refuse("lists "+sdk.Quote(entry)+" twice", "keep one")
		case isAddress(entry):
			refuse("is an address, with no sha256 to hold it to", "pin it with `harness plugin add ADDRESS`")
		case member.Path == "" && strings.Contains(entry, ","):
			refuse("has a comma in "+sdk.Quote(entry), `for several plugins write a list, as in ["a", "b"], or repeat --plugin`)
		case picks && member.Source == "":
			refuse("names the source "+sdk.Quote(name)+", and there is none", "add it with `harness plugin add`")
		}
	}
}

var sourceName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

const sourceNameFix = "use letters, digits and hyphens, and begin with a letter"

func isSourceName(name string) bool { return sourceName.MatchString(name) && name != BuiltIn }

func (r *resolver) sources(given map[string]Source) map[string]Source {
	all := maps.Clone(given)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p, source := path{"sources", name}, given[name]
		source.From = strings.TrimSpace(source.From)
		_, badPlace := share.Parse(source.From)
		hash, isHash := share.ParseHash(source.SHA256)
		switch {
		case !isSourceName(name):
			r.report(r.source.errorAt(p, "a source cannot be named "+sdk.Quote(name), sourceNameFix))
		case source.From == "":
			r.report(r.source.errorAt(p, p.table()+" has no from", `add from = "..." with an OCI reference, an HTTPS URL or a file`))
		case badPlace != nil:
			r.report(r.source.errorAt(p.to("from"), p.to("from").String()+": "+badPlace.Error(), ""))
		case source.SHA256 == "":
			r.report(r.source.errorAt(p, p.table()+" has no sha256", "pin it with `harness plugin add "+source.From+" --name "+name+"`"))
		case !isHash:
			r.refuse(p.to("sha256"), source.SHA256, "is not 64 hex digits", "copy it again, or pin it with `harness plugin add`")
		}
		r.number(p.to("model_tokens"), &source.ModelTokens, 0, math.MaxInt)
		source.SHA256 = hash
		all[name] = source
	}
	return all
}

// Using returns the table with other plugins in use. The settings of a module that
// goes are dropped, as far as its name tells them, since nothing would know them.
func (p Plugin) Using(use Use) Plugin {
	names := func(entries Use) (all []string) {
		for _, entry := range entries {
			module, strategy, _ := strings.Cut(filepath.Base(entry), "#")
			all = append(all, strings.TrimSuffix(module, ".wasm"), strategy)
		}
		return all
	}
	gone, kept := names(p.Use), names(use)
	p.Use, p.Settings = use, maps.Clone(p.Settings)
	maps.DeleteFunc(p.Settings, func(name string, _ map[string]any) bool {
		return slices.Contains(gone, name) && !slices.Contains(kept, name)
	})
	return p
}
