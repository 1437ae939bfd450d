package chromium

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A scratch folder's name holds the id of the process that made it.
const scratchPrefix = "harness-"

// makeScratch makes a folder for one browser, after clearing away those of
// programs that were killed before they could.
func makeScratch() (string, error) {
	leftovers, _ := filepath.Glob(filepath.Join(os.TempDir(), scratchPrefix+"*", "profile"))
	for _, profile := range leftovers {
		dir := filepath.Dir(profile)
		var pid, serial int
		_, err := fmt.Sscanf(filepath.Base(dir), scratchPrefix+"%d-%d.tmp", &pid, &serial)
		if err == nil && !alive(pid) {
			_ = os.RemoveAll(dir)
		}
	}
	return os.MkdirTemp("", fmt.Sprintf("%s%d-*.tmp", scratchPrefix, os.Getpid()))
}

// maxSocketDir leaves room, in the 104 bytes of a Unix socket's path, for the
// folder and the socket that Chromium makes in its temporary folder.
const maxSocketDir = 56

// socketDir returns the browser's temporary folder: the scratch folder, unless
// its path is too long for a socket.
func socketDir(scratch string) string {
	if len(scratch) > maxSocketDir {
		return "/tmp"
	}
	return scratch
}

// removeScratch tries for a while, since a dying helper may still hold a file.
func removeScratch(dir string) {
	if socket, err := os.Readlink(filepath.Join(dir, "profile", "SingletonSocket")); err == nil {
		for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
			_ = os.Remove(filepath.Join(filepath.Dir(socket), name))
		}
	}
	for deadline := time.Now().Add(3 * time.Second); os.RemoveAll(dir) != nil && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}
