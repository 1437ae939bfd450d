// Package demo is the small site and the harness.toml that harness init writes.
package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed harness.toml site
var files embed.FS

// Write copies the demo into dir, and returns the names of its files. If any of
// them is there already, it writes nothing.
func Write(dir string) (written []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if there, err := os.Lstat(filepath.Join(dir, name)); err == nil && (!entry.IsDir() || !there.IsDir()) {
			return fmt.Errorf("%s exists already, so nothing was written; move it, or use an empty folder", name)
		}
		if !entry.IsDir() {
			written = append(written, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return written, os.CopyFS(dir, files)
}
