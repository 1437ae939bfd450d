package config

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unicode"

	"github.com/wasmharness/harness/internal/answerschema"
	"github.com/wasmharness/harness/internal/share"
	"github.com/wasmharness/harness/sdk"
)

// SplitUse takes apart an entry that names no source: "compact" is built in, with
// no path, and "./a.wasm#x" is the strategy x of a module. A path is anything
// that has a separator or ".wasm"; its strategy may be empty.
func SplitUse(use string) (path, strategy string) {
	if !isModulePath(use) {
		return "", use
	}
	// A "#" may also be part of a folder's or a file's name.
	if at := strings.LastIndexByte(use, '#'); at >= 0 && !isModulePath(use[at:]) {
		return use[:at], use[at+1:]
	}
	return use, ""
}

func isModulePath(s string) bool {
	return hasSeparator(s) || strings.Contains(strings.ToLower(s), ".wasm")
}

// isAddress reports whether an entry is a URL or a tagged reference, which belong in a source.
func isAddress(entry string) bool {
	place, _ := share.Parse(entry)
	return strings.Contains(entry, "://") || place.InRegistry() && strings.Contains(entry, ":")
}

func hasSeparator(s string) bool { return strings.ContainsAny(s, `/\`) }

// Anchor makes every path absolute, as seen from a folder.
func (c *Config) Anchor(dir string) (failure error) {
	absolute := func(key path, file string) string {
		if file == "" || failure != nil {
			return file
		}
		file, failure = c.origin.absolute(dir, key, file)
		return file
	}
	eachKey(nil, reflect.ValueOf(c).Elem(), func(p path, tag reflect.StructTag, value any) {
		switch value := value.(type) {
		case *string:
			check := tag.Get("check")
			if check == "path" || check == "folder" || check == "json" && !answerschema.Inline(*value) ||
				check == "program" && (hasSeparator(*value) || hasControl(*value)) {
				*value = absolute(p, *value)
				c.origin.update(p, *value)
			}
		case *map[sdk.Role]Plugin:
			for role, plugin := range *value {
				key, use := p.to(string(role)).to("use"), plugin.Entries()
				for i, entry := range use {
					if file := c.Member(entry).Path; file != "" && !isAddress(entry) {
						use[i] = absolute(key, file) + entry[len(file):]
						plugin.Use, plugin.Also = use[0], use[1:]
					}
				}
				*value = withKey(*value, role, plugin)
				c.origin.update(key, use)
			}
		}
	})
	for name, source := range c.Sources {
		if place, err := share.Parse(strings.TrimSpace(source.From)); err == nil && place.File() != "" {
			source.From = absolute(path{"sources", name, "from"}, place.File())
			c.Sources[name] = source
		}
	}
	for i, file := range c.Study.TaskFiles {
		c.Study.TaskFiles[i] = absolute(path{"study", "task_files"}.item(i), file)
	}
	return failure
}

// absolute returns the path that is a key's value, as seen from a folder.
func (o *origin) absolute(dir string, key path, file string) (string, error) {
	// In "site\new" the escape is valid, and leaves a newline in the path.
	if hasControl(file) {
		return "", o.errorAt(key, windowsPath, windowsPathFix)
	}
	var noHome error
	if rest, found := strings.CutPrefix(filepath.ToSlash(file), "~/"); found {
		file, noHome = os.UserHomeDir()
		file = filepath.Join(file, rest)
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file, err := filepath.Abs(file)
	if err := cmp.Or(noHome, err); err != nil {
		return "", o.errorAt(key, key.String()+": "+err.Error(), "write the path in full")
	}
	return file, nil
}

func hasControl(s string) bool { return strings.ContainsFunc(s, unicode.IsControl) }
