// Package scaffold starts a plugin's folder, and builds it with its language's toolchain.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A plugin's files are those of templates/LANGUAGE/all and of templates/LANGUAGE/ROLE.
// A file that would confuse this repository's own tools ends in .tmpl.
//
//go:embed templates
var templates embed.FS

// A name must suit a strategy, a Go module, a crate and an npm package at once.
var validName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_][a-z0-9]+)*$`)

// goals holds the example goal for the README of each role that needs a special one.
var goals = map[sdk.Role]string{sdk.Plan: "Learn more", sdk.Judge: `expect "Example Domain"`}

var takenNames = []string{"built-in", "harness-plugin", "serde", "serde-json", "assemblyscript"}

// New writes a working plugin, named after dir, and returns the path of the file to edit.
func New(dir string, role sdk.Role, langName string) (source string, err error) {
	at := slices.Index(Languages(), langName)
	if at < 0 {
		return "", fmt.Errorf("there is no kit for the language %q; %s", langName, suggest.Choices(langName, Languages()))
	}
	lang := languages[at]
	name := strings.TrimSuffix(filepath.Base(Module(dir)), ".wasm")
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a plugin; use small letters, digits and hyphens, as in my-plugin", name)
	}
	if slices.Contains(takenNames, strings.ReplaceAll(name, "_", "-")) {
		return "", fmt.Errorf("the name %q is taken by harness or by a part of the kit; choose another", name)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w; choose another name", err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" }) {
		return "", fmt.Errorf("%s is not empty; choose another name", dir)
	}
	fill := strings.NewReplacer("my-plugin", name, "{{role}}", string(role), "{{source}}", lang.source, "{{test}}", lang.test, "{{go}}", goVersion,
		"{{goal}}", cmp.Or(goals[role], "read the first heading"))
	for _, folder := range []string{"all", lang.name + "/all", lang.name + "/" + string(role)} {
		if err := copyTemplates(path.Join("templates", folder), dir, fill); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, lang.source), writeKit(filepath.Join(dir, kitDir), lang)
}

func copyTemplates(from, dir string, fill *strings.Replacer) error {
	return fs.WalkDir(templates, from, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := templates.ReadFile(file)
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(strings.TrimPrefix(file, from+"/"), ".tmpl")
		if name == "gitignore" {
			name = ".gitignore"
		}
		return write(filepath.Join(dir, name), fill.Replace(string(text)))
	})
}

func write(file, text string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o644)
}
