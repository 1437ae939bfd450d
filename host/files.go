package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/sdk"
)

// uploadPath returns the file that a name stands for, if that is within the
// upload folder once links are followed.
func uploadPath(folder, name string) (string, error) {
	root, err := filepath.Abs(folder)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", fmt.Errorf("upload_dir: %w", err)
	}
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(root, name)
	}
	// One message for all, so that it tells nothing of files elsewhere.
	missing := fail(sdk.NotFound, "the upload folder has no file %s", sdk.Quote(name))
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", missing
	}
	inside, err := filepath.Rel(root, path)
	if info, statErr := os.Stat(path); err != nil || statErr != nil || !filepath.IsLocal(inside) || !info.Mode().IsRegular() {
		return "", missing
	}
	return path, nil
}

// readStorageState reads the sign-in state that a session starts with. A file
// that is yet to be saved for the first time counts as empty.
func readStorageState(c config.Browser) (state browser.StorageState, err error) {
	data, err := os.ReadFile(c.StorageState)
	if c.StorageState == "" || errors.Is(err, fs.ErrNotExist) && c.StorageState == c.SaveStorageState {
		return state, nil
	}
	if err != nil {
		return state, fmt.Errorf("storage_state: %w", err)
	}
	// The decoder's message is left out, since it may quote a cookie.
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &state) != nil || state.Cookies == nil && state.Origins == nil {
		return state, fmt.Errorf(`storage_state: %s is not in Playwright's format, which is UTF-8 JSON of the form {"cookies": [...], "origins": [...]}`, c.StorageState)
	}
	return state, nil
}

// saveStorageState saves the sign-in state, if the user asked for that.
func (s *Session) saveStorageState() error {
	path := s.config.Browser.SaveStorageState
	if path == "" || s.backend.Gone() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	state, err := s.backend.SaveState(ctx)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	if path == s.config.Browser.StorageState {
		s.signIn = state
	}
	return extract.WriteFile(path, append(data, '\n'), 0o600)
}
