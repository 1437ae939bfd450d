package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/signin"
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

func openSignIn(c config.Browser) (signin.SignIn, error) {
	return signin.Open(signin.Files{Load: c.StorageState, Save: c.SaveStorageState})
}

// saveStorageState saves the sign-in state, if the user asked for that.
func (s *Session) saveStorageState() error {
	if s.config.Browser.SaveStorageState == "" || s.backend.Gone() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	state, err := s.backend.SaveState(ctx)
	if err != nil {
		return err
	}
	return s.signIn.Save(ctx, state)
}
