package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A process holds a lock on one of these files for as long as it writes the record:
// the first if it began the run, and the second if it resumes it.
const (
	runningFile = ".running"
	lockFile    = ".lock"
)

// Close releases the lock that marks the run as under way. If the process is killed, the system releases it.
func (r *Record) Close() {
	if r.running != nil {
		_, _ = r.running.Close(), os.Remove(r.running.Path())
		r.running = nil
	}
}

// InUse reports whether a process is writing the record in dir.
func InUse(dir string) bool {
	return isLocked(filepath.Join(dir, runningFile)) || isLocked(filepath.Join(dir, lockFile))
}

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// ownFiles lists everything that belongs to a record, in the order of deletion.
// result.json and run.json go last, so that an interrupted [Remove] can be run again.
var ownFiles = []string{
	PauseFile, capturesDir, picturesDir, EventsFile, CallsFile, ModelFile, StateFile, TraceFile, ReplayFile, HARFile,
	"report.html", ".part", runningFile, ResultFile, RunFile,
}

// Usage returns the bytes in the record's own files, and when its run last wrote to it.
func Usage(dir string) (size int64, written time.Time) {
	for _, file := range ownFiles {
		_ = filepath.WalkDir(filepath.Join(dir, file), func(_ string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				size += info.Size()
			}
			return err
		}) // most records lack some
	}
	for _, file := range []string{RunFile, EventsFile, ResultFile} {
		if info, err := os.Stat(filepath.Join(dir, file)); err == nil && info.ModTime().After(written) {
			written = info.ModTime()
		}
	}
	return size, written
}

// ErrInUse is a record that a process is writing.
var ErrInUse = errors.New("its run is under way")

// Remove deletes the record in dir. Anything else there stays, such as
// an output file or a later run, and the folder goes only if it is then empty.
func Remove(dir string) error {
	lock := flock.New(filepath.Join(dir, lockFile)) // so that no one resumes half a record
	defer lock.Close()
	if free, err := lock.TryLock(); err == nil && !free || isLocked(filepath.Join(dir, runningFile)) {
		return ErrInUse
	}
	for _, file := range ownFiles {
		if err := os.RemoveAll(filepath.Join(dir, file)); err != nil {
			return err
		}
	}
	_, _, _ = lock.Close(), os.Remove(lock.Path()), os.Remove(dir)
	return nil
}
