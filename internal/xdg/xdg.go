// Package xdg finds the user's own folders that the standard library does not.
package xdg

import (
	"os"
	"path/filepath"
)

// StateFile returns the path of a file of ours in the user's state folder.
func StateFile(name string) (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "harness", name), nil
}
