package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/wasmharness/harness"
)

const (
	kitDir = "kit"
	// kitNote marks a folder as ours to replace.
	kitNote = "HARNESS-KIT.txt"
)

// kitFor returns the files of a language's kit, by their paths within kit/.
func kitFor(lang language) map[string]string {
	files := map[string]string{kitNote: "This folder is the harness plugin kit. `harness plugin build --update-kit` replaces all of it.\n"}
	add := func(name, from string) {
		text, _ := fs.ReadFile(harness.Kits(), from) // it is embedded
		files[name] = string(text)
	}
	add("LICENSE", "LICENSE")
	for _, pattern := range lang.kitFiles {
		found, _ := fs.Glob(harness.Kits(), path.Join(lang.kit, pattern))
		for _, file := range found {
			add(strings.TrimPrefix(file, lang.kit+"/"), file)
		}
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "_test.go") })
	if lang.name == "go" {
		files["go.mod"] = "module github.com/wasmharness/harness\n\ngo " + goVersion + "\n"
	}
	return files
}

func writeKit(dir string, lang language) error {
	for name, text := range kitFor(lang) {
		if err := write(filepath.Join(dir, name), text); err != nil {
			return err
		}
	}
	return nil
}

// UpdateKit replaces the kit in a plugin's folder with the one that this program carries.
func UpdateKit(dir string) error {
	lang, err := languageIn(dir)
	if err != nil {
		return err
	}
	kit := filepath.Join(dir, kitDir)
	if entries, _ := os.ReadDir(kit); len(entries) > 0 && !hasKit(dir) {
		return fmt.Errorf("%s is not a kit that `harness plugin new` wrote; move it away, and try again", kit)
	}
	// The old kit goes only once the new one is whole.
	fresh := filepath.Join(dir, ".kit-new")
	defer os.RemoveAll(fresh)
	if err := cmp.Or(os.RemoveAll(fresh), writeKit(fresh, lang)); err != nil {
		return err
	}
	return cmp.Or(os.RemoveAll(kit), os.Rename(fresh, kit))
}

func hasKit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, kitDir, kitNote))
	return err == nil
}

// KitDiffers reports whether the plugin has a kit, and another than this program's.
func KitDiffers(dir string) bool {
	lang, err := languageIn(dir)
	if err != nil || !hasKit(dir) {
		return false
	}
	unix := strings.NewReplacer("\r\n", "\n") // git may have changed them
	for name, want := range kitFor(lang) {
		if got, _ := os.ReadFile(filepath.Join(dir, kitDir, name)); unix.Replace(string(got)) != unix.Replace(want) {
			return true
		}
	}
	return false
}
