package wasm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// cachedModules is how many modules keep their compiled code. Each build of a
// Go plugin adds 10 to 20 MB, and its author makes many.
const cachedModules = 16

const cachePrefix = "module-"

// cacheFolder returns the folder under dir for the code with that hash, so that it can be
// deleted alone. It marks it as used, and makes room if it is new.
func cacheFolder(dir, hash string) string {
	if dir == "" {
		return ""
	}
	folder := filepath.Join(dir, cachePrefix+hash[:32])
	if now := time.Now(); os.Chtimes(folder, now, now) != nil {
		prune(dir, cachedModules-1)
	}
	return folder
}

// passedFile marks the folder of a module that has passed its [trialCompile].
const passedFile = "passed"

func passedTrial(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, passedFile))
	return folder != "" && err == nil
}

// prune deletes all but the modules that were used last. Failures cost only space.
func prune(dir string, keep int) {
	var folders []os.FileInfo
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), cachePrefix) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range folders[min(keep, len(folders)):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}

// UserCache returns the usual [Options.CacheDir], or "" if the user has no cache folder.
func UserCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "harness", "wasm")
}
