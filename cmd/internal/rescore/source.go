package rescore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/suggest"
)

// A Source is an episode: a recorded run, or the lines of a labelled set that belong together.
type Source struct {
	// Dir is the record, or the set's file and after # the episode's name.
	Dir string
	// Key and Tags are those of a study's episode. A set may give them too.
	study.Key
	Tags []string
	// Goal is set if the run played a task's solution, which names each target. It is then the task's own, in a user's words.
	Goal      string
	Succeeded bool
	// Checked is set if a study's check decided Succeeded, and not the run's own judge.
	Checked bool

	labelled []place // its lines, if it is from a set
}

// unit names what the episode is not independent of. Seeds and arms of one task see much the same pages.
func (s Source) unit() string { return cmp.Or(s.Task, s.Dir) }

// A Filter narrows the episodes. Without excludes those that have any of its tags.
type Filter struct {
	Arm           string
	Tags, Without []string
}

func (f Filter) takes(s Source) bool {
	has := func(tag string) bool { return slices.Contains(s.Tags, tag) }
	lacks := func(tag string) bool { return !has(tag) }
	return (f.Arm == "" || s.Arm == "" || s.Arm == f.Arm) && !slices.ContainsFunc(f.Tags, lacks) && !slices.ContainsFunc(f.Without, has)
}

// Find returns the episodes of the studies, labelled sets and folders of runs at the paths. It keeps
// each once, by whatever paths it was found.
func Find(paths []string, only Filter) (distinct []Source, _ error) {
	seen, unmatched, around := map[string]bool{}, slices.Clone(only.Without), studies{}
	for _, path := range paths {
		found, err := find(path, around)
		if err != nil {
			return nil, err
		}
		var arms []string
		for _, s := range found {
			if s.Arm != "" && !slices.Contains(arms, s.Arm) {
				arms = append(arms, s.Arm)
			}
		}
		if only.Arm != "" && arms != nil && !slices.Contains(arms, only.Arm) {
			return nil, fmt.Errorf("%s has no arm %q; %s", path, only.Arm, suggest.Choices(only.Arm, arms))
		}
		for _, s := range found {
			unmatched = slices.DeleteFunc(unmatched, func(tag string) bool { return slices.Contains(s.Tags, tag) })
		}
		if found = slices.DeleteFunc(found, func(s Source) bool { return !only.takes(s) }); len(found) == 0 {
			return nil, fmt.Errorf("%s has no such episodes; an episode must have every --tag, so check those, or run the study first", path)
		}
		for _, s := range found {
			if dir := realPath(s.Dir); !seen[dir] {
				seen[dir], distinct = true, append(distinct, s)
			}
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("no episode has the tag %q, so --without-tag would hold nothing out; check its spelling", unmatched[0])
	}
	return distinct, nil
}

func find(path string, around studies) (all []Source, _ error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return findLabelled(path)
	}
	s, err := study.Open(path)
	if err == nil {
		return episodesOf(s)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	records, err := record.Find(path)
	if err != nil {
		return nil, err
	}
	known, err := around.episodesAround(path)
	for _, dir := range records {
		found, inStudy := known[realPath(dir)]
		if !inStudy {
			var result struct{ Status host.Status }
			_ = record.Read(dir, record.ResultFile, &result) // a killed run has none
			found.Succeeded = result.Status == host.Completed
		}
		found.Dir = dir
		all = append(all, found)
	}
	return all, err
}

// studies holds the episodes of those that have been read, by folder, since a shell's pattern gives many paths in one.
type studies map[string]map[string]Source

// episodesAround returns those of the study that a folder is in, if any, by their real paths.
// A run alone knows neither its check's outcome nor its task's own goal.
func (read studies) episodesAround(dir string) (map[string]Source, error) {
	for dir = realPath(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if known := read[dir]; known != nil {
			return known, nil
		}
		if s, err := study.Open(dir); err == nil {
			all, err := episodesOf(s)
			read[dir] = map[string]Source{}
			for _, e := range all {
				read[dir][realPath(e.Dir)] = e
			}
			return read[dir], err
		}
	}
	return nil, nil
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func episodesOf(s *study.Study) (all []Source, _ error) {
	tasks := s.TasksByID()
	for e, err := range s.Episodes() {
		if err != nil {
			return nil, err
		}
		found := Source{Dir: s.RecordDir(e.Key), Key: e.Key, Tags: e.Tags, Succeeded: e.Outcome == study.Passed, Checked: true}
		if slices.ContainsFunc(s.Arms, func(a study.Arm) bool { return a.Name == e.Arm && a.Solutions }) {
			found.Goal = config.Seeded(tasks[e.Task].Goal, e.Seed)
		}
		if e.Outcome != study.Fault {
			all = append(all, found)
		}
	}
	return all, nil
}
