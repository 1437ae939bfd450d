package study

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
)

// Format is the version of a study's folder.
const Format = 1

// The files of a study.
const (
	ManifestFile = "study.json"
	ReportFile   = "report.html"
	journalFile  = "journal.jsonl"
	summaryFile  = "summary.json"
	linesFile    = "episodes.jsonl"
	csvFile      = "episodes.csv"
	runsDir      = "runs"
	pluginsDir   = "plugins"
)

// A Manifest describes a study. Its plan has every arm, task and seed that any run of the study has used.
type Manifest struct {
	Format    int       `json:"format"`
	Harness   string    `json:"harness"` // the version that began it
	StartedAt time.Time `json:"started_at"`
	Plan
	// Fingerprints are by "arm NAME", "task ID", "grader" and "checker".
	Fingerprints map[string]string `json:"fingerprints"`
}

// A Study is a folder of results. It keeps only an index of the journal in memory.
type Study struct {
	Dir string
	Manifest

	index map[Key]journalLine
	end   int64 // the offset after the journal's last whole line
}

// A journalLine is an episode's line in the journal.
type journalLine struct {
	offset int64
	size   int
	fault  bool
}

// Open reads the study in dir, which may be unfinished or running.
func Open(dir string) (*Study, error) {
	s := &Study{Dir: dir, index: map[Key]journalLine{}}
	err := record.Read(dir, ManifestFile, &s.Manifest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not a study (%w); give the folder that `harness eval --out` named", dir, fs.ErrNotExist)
	case s.Format > Format:
		return nil, fmt.Errorf("%s has study format %d, and this harness reads up to %d; upgrade harness", dir, s.Format, Format)
	case err != nil:
		return nil, err
	}
	// A last line that a crash cut short is left out. Of two lines for one episode, the first is a fault that was tried again.
	line, err := record.EachLine(s.path(journalFile), s.addToIndex)
	if line > 0 {
		err = fmt.Errorf("%s:%d is damaged (%w); delete that line, and its episode is run again", s.path(journalFile), line, err)
	}
	return s, err
}

// IsIn reports whether dir holds a study, and not just another program's file of the same name.
func IsIn(dir string) bool {
	var manifest struct{ Harness string }
	return record.Read(dir, ManifestFile, &manifest) == nil && manifest.Harness != ""
}

func (s *Study) path(file string) string { return filepath.Join(s.Dir, filepath.FromSlash(file)) }

// RecordDir returns the folder of an episode's record.
func (s *Study) RecordDir(k Key) string { return s.path(k.Dir()) }

func (s *Study) addToIndex(e Episode, size int) {
	s.index[e.Key] = journalLine{s.end, size, e.Outcome == Fault}
	s.end += int64(size)
}

// Len counts the episodes that have ended.
func (s *Study) Len() int { return len(s.index) }

// Episodes yields those that have ended, by task, seed and arm, whatever order they ran in.
func (s *Study) Episodes() iter.Seq2[Episode, error] {
	return func(yield func(Episode, error) bool) {
		if len(s.index) == 0 {
			return
		}
		f, err := os.Open(s.path(journalFile))
		if err != nil {
			yield(Episode{}, err)
			return
		}
		defer f.Close()
		tasks := s.TasksByID()
		for _, key := range s.keys() {
			var e Episode
			line := make([]byte, s.index[key].size)
			if _, err = f.ReadAt(line, s.index[key].offset); err == nil {
				err = json.Unmarshal(line, &e)
			}
			e.Tags = tasks[key.Task].Tags // they may have been added since
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// TasksByID returns the study's tasks.
func (s *Study) TasksByID() map[string]config.StudyTask {
	tasks := make(map[string]config.StudyTask, len(s.Tasks))
	for _, task := range s.Tasks {
		tasks[task.ID] = task
	}
	return tasks
}

func (s *Study) keys() []Key {
	arms, tasks := map[string]int{}, map[string]int{}
	for i, arm := range s.Arms {
		arms[arm.Name] = i
	}
	for i, task := range s.Tasks {
		tasks[task.ID] = i
	}
	return slices.SortedFunc(maps.Keys(s.index), func(a, b Key) int {
		return cmp.Or(tasks[a.Task]-tasks[b.Task], a.Seed-b.Seed, arms[a.Arm]-arms[b.Arm])
	})
}
