package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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
func (c *Config) Anchor(dir string) error {
	if err := c.anchor(dir); err != nil {
		return err
	}
	return nil
}

// anchor makes every path absolute, from a folder.
func (c *Config) anchor(dir string) *Error {
	var failure *Error
	absolute := func(key path, file string) string {
		if file == "" || failure != nil {
			return file
		}
		file, failure = c.absolute(dir, key, file)
		return file
	}
	c.Task.Serve = absolute(path{"task", "serve"}, c.Task.Serve)
	c.Task.Output = absolute(path{"task", "output"}, c.Task.Output)
	c.Browser.UploadDir = absolute(path{"browser", "upload_dir"}, c.Browser.UploadDir)
	c.Browser.DownloadDir = absolute(path{"browser", "download_dir"}, c.Browser.DownloadDir)
	c.Browser.StorageState = absolute(path{"browser", "storage_state"}, c.Browser.StorageState)
	c.Browser.SaveStorageState = absolute(path{"browser", "save_storage_state"}, c.Browser.SaveStorageState)
	c.Memory.Path = absolute(path{"memory", "path"}, c.Memory.Path)
	c.Record.Dir = absolute(path{"record", "dir"}, c.Record.Dir)
	if hasSeparator(c.Browser.Path) || hasControl(c.Browser.Path) {
		c.Browser.Path = absolute(path{"browser", "path"}, c.Browser.Path)
	}
	for name, source := range c.Sources {
		if place, err := share.Parse(strings.TrimSpace(source.From)); err == nil && place.File() != "" {
			source.From = absolute(path{"sources", name, "from"}, place.File())
			c.Sources[name] = source
		}
	}
	modules := func(table path, plugins map[sdk.Role]Plugin) {
		for role, plugin := range plugins {
			plugin.Use = slices.Clone(plugin.Use)
			for i, entry := range plugin.Use {
				if file := c.Member(entry).Path; file != "" && !isAddress(entry) {
					plugin.Use[i] = absolute(table.to(string(role)).to("use"), file) + entry[len(file):]
				}
			}
			plugins[role] = plugin
		}
	}
	modules(path{"plugins"}, c.Plugins)
	for name, arm := range c.Arms {
		modules(path{"arms", name, "plugins"}, arm.Plugins)
	}
	c.Model.Cache = absolute(path{"model", "cache"}, c.Model.Cache)
	for name, m := range c.Models {
		m.Cache = absolute(path{"models", name, "cache"}, m.Cache)
		c.Models[name] = m
	}
	c.Study.MiniWoBDir = absolute(path{"study", "miniwob_dir"}, c.Study.MiniWoBDir)
	for i, file := range c.Study.TaskFiles {
		c.Study.TaskFiles[i] = absolute(path{"study", "task_files"}.item(i), file)
	}
	return failure
}

func (c *Config) absolute(dir string, key path, file string) (string, *Error) {
	// In "site\new" the escape is valid, and leaves a newline in the path.
	if hasControl(file) {
		_, line := c.Locate(key...)
		return "", windowsPathError(line)
	}
	if rest, found := strings.CutPrefix(filepath.ToSlash(file), "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", c.source.errorAt(key, key.String()+": "+err.Error(), "write the path in full")
		}
		file = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file, err := filepath.Abs(file)
	if err != nil {
		return "", c.source.errorAt(key, key.String()+": "+err.Error(), "write the path in full")
	}
	return file, nil
}

func hasControl(s string) bool { return strings.ContainsFunc(s, unicode.IsControl) }
