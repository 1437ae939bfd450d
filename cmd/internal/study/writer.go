package study

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/wasmharness/harness/internal/atomicfile"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/share"
	"github.com/wasmharness/harness/internal/version"
	"github.com/wasmharness/harness/sdk"
)

const lockFile = ".lock"

// A Writer adds to a study, as the only process that does. It is safe for concurrent use.
type Writer struct {
	*Study
	lock *flock.Flock

	mu      sync.Mutex
	journal *os.File
}

// Begin starts a study in dir, or continues the one that is there. The plan may add arms,
// tasks and seeds, but not change existing ones. Begin copies the plan's plugin files into
// dir and points the plan at the copies, so that a rebuild cannot change them half way.
func Begin(ctx context.Context, dir string, plan *Plan) (_ *Writer, err error) {
	if err := checkFolder(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, usageError("%v; choose another folder with --out", err)
	}
	w := &Writer{lock: flock.New(filepath.Join(dir, lockFile))}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, usageError("another harness is running the study in %s; wait for it, or choose another folder with --out", dir)
	}
	defer func() {
		if err != nil {
			w.Close()
		}
	}()
	if w.Study, err = Open(dir); errors.Is(err, fs.ErrNotExist) {
		w.Study = &Study{Dir: dir, index: map[Key]journalLine{}, Manifest: Manifest{Format: Format, Harness: version.String(), StartedAt: time.Now().UTC()}}
	} else if err != nil {
		return nil, usageError("%v", err)
	}
	if err := w.mergePlan(plan); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteJSON(w.path(ManifestFile), w.Manifest); err != nil {
		return nil, err
	}
	for i := range plan.Arms {
		if err := w.keepPlugins(ctx, &plan.Arms[i]); err != nil {
			return nil, err
		}
	}
	if w.journal, err = os.OpenFile(w.path(journalFile), os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	return w, w.journal.Truncate(w.end)
}

func usageError(format string, args ...any) error {
	return &config.Error{Message: fmt.Sprintf(format, args...)}
}

// checkFolder keeps a study from writing over files that are not its own.
func checkFolder(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, ManifestFile)); err == nil {
		return nil
	}
	for _, name := range []string{ReportFile, journalFile, summaryFile, linesFile, csvFile, runsDir} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return usageError("%s is not a study, and its %s would be written over; choose another folder with --out", dir, name)
		}
	}
	return nil
}

// mergePlan adds the plan to the manifest, unless that would mix results that do not belong together.
func (w *Writer) mergePlan(plan *Plan) error {
	fingerprints, used := map[string]string{}, map[string]bool{}
	for _, arm := range plan.Arms {
		fingerprints["arm "+arm.Name] = arm.fingerprint()
	}
	for _, task := range plan.Tasks {
		task.Serve, task.StorageState, task.Tags = "", "", nil
		fingerprints["task "+task.ID] = fingerprint(task)
	}
	if plan.Grader != nil {
		fingerprints["grader"] = modelFingerprint(plan.Grader)
	}
	if len(plan.Hooks.Checker) > 0 || w.Fingerprints["checker"] != "" {
		fingerprints["checker"] = fingerprint(plan.Hooks.Checker)
	}
	for key, at := range w.index {
		if !at.fault { // an arm or task with only faults may still be changed
			used["arm "+key.Arm], used["task "+key.Task], used["grader"], used["checker"] = true, true, true, true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fingerprints)) {
		if was := w.Fingerprints[name]; was != "" && was != fingerprints[name] && used[name] {
			return usageError("the %s has changed since the study in %s began; give it a new name, or choose another folder with --out", name, w.Dir)
		}
	}
	for name, was := range w.Fingerprints {
		fingerprints[name] = cmp.Or(fingerprints[name], was)
	}
	first := cmp.Or(min(w.FirstSeed, plan.FirstSeed), plan.FirstSeed)
	w.Fingerprints, w.Plan = fingerprints, Plan{
		Arms:      merge(w.Arms, plan.Arms, func(a Arm) string { return a.Name }),
		Tasks:     merge(w.Tasks, withoutCredentials(plan.Tasks), func(t config.StudyTask) string { return t.ID }),
		FirstSeed: first, Seeds: max(w.FirstSeed+w.Seeds, plan.FirstSeed+plan.Seeds) - first,
		Grader: cmp.Or(plan.Grader, w.Grader),
	}
	return nil
}

// withoutCredentials returns the tasks as they are stored.
func withoutCredentials(tasks []config.StudyTask) (stored []config.StudyTask) {
	for _, t := range tasks {
		t.Tabs, t.SignIn = redact.Each(t.Tabs, redact.WithoutCredentials), slices.Clone(t.SignIn)
		texts := []*string{&t.Goal, &t.Solution, &t.URL, &t.Instructions}
		for i := range t.SignIn {
			texts = append(texts, &t.SignIn[i].URL, &t.SignIn[i].Steps)
		}
		for _, text := range texts {
			*text = redact.WithoutCredentials(*text)
		}
		stored = append(stored, t)
	}
	return stored
}

// merge puts each new item in the place of the old one of its name, or at the end.
func merge[T any](old, added []T, nameOf func(T) string) []T {
	all, at := slices.Clone(old), map[string]int{}
	for i, item := range old {
		at[nameOf(item)] = i
	}
	for _, item := range added {
		if i, known := at[nameOf(item)]; known {
			all[i] = item
		} else {
			all = append(all, item)
		}
	}
	return all
}

// Module returns where a study keeps the plugin that has the hash.
func (s *Study) Module(sha256 string) string { return s.path(pluginsDir + "/" + sha256 + ".wasm") }

func (w *Writer) keepPlugins(ctx context.Context, arm *Arm) error {
	c := *arm.Config
	c.Plugins, c.Sources = maps.Clone(c.Plugins), maps.Clone(c.Sources)
	for _, role := range sdk.Roles() {
		plugin := c.Plugins[role]
		use := plugin.Entries()
		for i, info := range arm.Members(role) {
			member := c.Member(use[i])
			source, isSource := c.Sources[member.Source]
			if member.Path == "" && !isSource {
				continue
			}
			kept, err := w.keepModule(ctx, cmp.Or(member.Path, source.From), info.SHA256)
			if err != nil {
				return err
			}
			source.From = kept
			if isSource {
				c.Sources[member.Source] = source
			} else {
				use[i] = kept + strings.TrimPrefix(use[i], member.Path)
			}
		}
		plugin.Use, plugin.Also = use[0], use[1:]
		c.Plugins[role] = plugin
	}
	arm.Config = &c
	return nil
}

func (w *Writer) keepModule(ctx context.Context, from, sha256 string) (kept string, err error) {
	code, err := share.Read(ctx, from, sha256)
	if err != nil {
		return "", err
	}
	if kept, err = filepath.Abs(w.Module(sha256)); err != nil {
		return "", err
	}
	return kept, atomicfile.Write(kept, code, 0o600)
}

// Needs reports whether an episode is still to be played.
func (w *Writer) Needs(k Key, retryFaults bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	at, ended := w.index[k]
	return !ended || at.fault && retryFaults
}

// Add appends an episode to the journal, and returns once it is on disk. It ignores
// an episode that already has a result, so that nothing is counted twice.
func (w *Writer) Add(e Episode) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if at, ended := w.index[e.Key]; ended && !at.fault {
		return nil
	}
	line = append(line, '\n')
	if _, err = w.journal.WriteAt(line, w.end); err == nil {
		err = w.journal.Sync()
	}
	if err != nil {
		_ = w.journal.Truncate(w.end)
		return fmt.Errorf("writing the study: %w; free some space, and run it again", err)
	}
	w.addToIndex(e, len(line))
	return nil
}

// Close lets another process write.
func (w *Writer) Close() {
	_ = w.journal.Close() // each line has been synced
	_ = w.lock.Unlock()
}
