package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/share"
	"github.com/wasmharness/harness/sdk"
)

// BuiltIn is the name of the module that holds the built-in strategies.
const BuiltIn = "built-in"

// A Member is one entry of a plugin's use. With neither Source nor Path, it is built in.
type Member struct {
	Source, Path string
	// Strategy may be empty if the module has only one for the role.
	Strategy string
}

// Member reads an entry of a plugin's use. A source wins over a built-in of its name.
func (c *Config) Member(entry string) Member {
	name, strategy, _ := strings.Cut(entry, "#")
	if _, isSource := c.Sources[name]; isSource {
		return Member{Source: name, Strategy: strategy}
	}
	path, strategy := SplitUse(entry)
	return Member{Path: path, Strategy: strategy}
}

// takesList reports whether the role may be filled by several plugins.
func takesList(role sdk.Role) bool {
	return role == sdk.Inject || role == sdk.Plan || role == sdk.Judge
}

func defaultStrategies(hasModel bool) map[sdk.Role]string {
	defaults := map[sdk.Role]string{
		sdk.Settle: "signals", sdk.Inject: "layered", sdk.Distill: "salient",
		sdk.Plan: "steps", sdk.Verify: "diff", sdk.Judge: "rules",
	}
	if hasModel {
		defaults[sdk.Plan], defaults[sdk.Judge] = "react", "webjudge"
	}
	return defaults
}

// inUse returns a role's entries. The first, if it is empty, is the default.
func (c *Config) inUse(role sdk.Role) []string {
	use := c.Plugins[role].Entries()
	for i, entry := range use {
		use[i] = strings.TrimSpace(entry)
	}
	_, hasModel := c.ModelFor(role)
	use[0] = cmp.Or(use[0], defaultStrategies(hasModel)[role])
	return use
}

func (r *resolver) plugins(c *Config) {
	for _, role := range slices.Sorted(maps.Keys(c.Plugins)) {
		if !slices.Contains(sdk.Roles(), role) {
			r.report(&Error{Message: "unknown role " + sdk.Quote(string(role)), Fix: nearOrAll(string(role), roleNames())})
		}
		p, plugin, use := path{"plugins", string(role)}, c.Plugins[role], c.inUse(role)
		r.use(c, role, use)
		r.modelName(p.to("model"), plugin.Model, c.Models)
		for i, name := range plugin.Models {
			r.modelName(p.to("models").item(i), name, c.Models)
		}
		if _, err := json.Marshal(plugin.Settings); err != nil {
			r.reportAt(p, "a setting under "+p.table()+" is nan or inf, which no plugin can be given", "write a finite number")
		}
		plugin.Use, plugin.Also = use[0], use[1:]
		c.Plugins[role] = plugin
	}
}

// maxMembers bounds a list, since each member has a sandbox in every session.
const maxMembers = 16

func (r *resolver) use(c *Config, role sdk.Role, use []string) {
	refuse := func(problem, fix string) {
		r.refuse(path{"plugins", string(role), "use"}, c.Plugins[role].Entries(), problem, fix)
	}
	switch {
	case len(use) > 1 && !takesList(role):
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

func (r *resolver) sources(all map[string]Source) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		p, source := path{"sources", name}, all[name]
		source.From = strings.TrimSpace(source.From)
		_, badPlace := share.Parse(source.From)
		hash, isHash := share.ParseHash(source.SHA256)
		switch {
		case !isSourceName(name):
			r.reportAt(p, "a source cannot be named "+sdk.Quote(name), sourceNameFix)
		case source.From == "":
			r.reportAt(p, p.table()+" has no from", `add from = "..." with an OCI reference, an HTTPS URL or a file`)
		case badPlace != nil:
			r.reportAt(p.to("from"), p.to("from").String()+": "+badPlace.Error(), "")
		case source.SHA256 == "":
			r.reportAt(p, p.table()+" has no sha256", "pin it with `harness plugin add "+source.From+" --name "+name+"`")
		case !isHash:
			r.refuse(p.to("sha256"), source.SHA256, "is not 64 hex digits", "copy it again, or pin it with `harness plugin add`")
		}
		source.SHA256 = hash
		all[name] = source
	}
}

// Using returns a role's table with other plugins in use. It drops the settings that are
// named after a module or strategy that has gone, since they would be refused as unknown.
func Using(p Plugin, use []string) Plugin {
	names := func(entries []string) (all []string) {
		for _, entry := range entries {
			module, strategy, _ := strings.Cut(filepath.Base(entry), "#")
			all = append(all, strings.TrimSuffix(module, ".wasm"), strategy)
		}
		return all
	}
	gone, kept := names(p.Entries()), names(use)
	p.Use, p.Also, p.Settings = use[0], use[1:], maps.Clone(p.Settings)
	maps.DeleteFunc(p.Settings, func(name string, _ map[string]any) bool {
		return slices.Contains(gone, name) && !slices.Contains(kept, name)
	})
	return p
}
