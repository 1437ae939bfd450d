package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/duration"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A Plan is a study that has been checked, and can be run.
type Plan struct {
	Arms  []Arm              `json:"arms"`
	Tasks []config.StudyTask `json:"tasks"`
	// The seeds are FirstSeed and those after it.
	Seeds     int           `json:"seeds"`
	FirstSeed int           `json:"first_seed"`
	Grader    *config.Model `json:"grader,omitempty"`
	Parallel  int           `json:"-"`
	Hooks     Hooks         `json:"-"`
}

// An Arm is a configuration, with what it puts in each role.
type Arm struct {
	config.Setup
	Plugins map[sdk.Role]host.PluginInfo `json:"plugins"`
}

// A Job has everything that is needed to run one episode.
type Job struct {
	Key
	// Config is the arm's, which lacks the task.
	Config    *config.Config
	Spec      config.StudyTask
	Solutions bool
	Grader    *config.Model
	Hooks     Hooks
}

// A Filter narrows a study. In its names, * stands for anything; with none, all are taken.
type Filter struct {
	Arms, Tasks, Tags []string
	Seeds             int // zero is the file's
}

// Prepare makes a plan, and finds every mistake that it can before an episode starts. The config must not be resolved yet.
func Prepare(ctx context.Context, h *host.Host, c *config.Config, only Filter) (*Plan, error) {
	d, err := c.Design()
	if err != nil {
		return nil, err
	}
	if err := addMiniWoB(ctx, c, d); err != nil {
		return nil, err
	}
	sites, err := addWebArena(ctx, c, d)
	if err != nil {
		return nil, err
	}
	p := &Plan{Seeds: cmp.Or(only.Seeds, d.Seeds), FirstSeed: d.FirstSeed, Grader: d.Grader, Parallel: d.Parallel}
	if p.Tasks, err = matching(d.Tasks, only.Tasks, "task", func(t config.StudyTask) string { return t.ID }); err != nil {
		return nil, err
	}
	if p.Tasks, err = tagged(p.Tasks, only.Tags); err != nil {
		return nil, err
	}
	if sites != nil {
		if err := mistakeAt(c, "webarena_sites", sites.Check(p.Tasks)); err != nil {
			return nil, err
		}
	}
	if p.Hooks, err = hooksOf(c, d.Study); err != nil {
		return nil, err
	}
	if p.Hooks.Any() {
		p.Parallel = cmp.Or(p.Parallel, 1) // one episode's reset would undo another's work
	}
	setups, err := matching(d.Arms, withSweeps(only.Arms, d.Arms), "arm", func(s config.Setup) string { return s.Name })
	if err != nil {
		return nil, err
	}
	for _, setup := range setups {
		if i := slices.IndexFunc(p.Tasks, func(t config.StudyTask) bool { return t.Solution == "" }); setup.Solutions && i >= 0 {
			return nil, &ArmError{setup, &config.Error{Message: "the task " + sdk.Quote(p.Tasks[i].ID) + " has no solution", Fix: "give it one in plain steps, or leave it out"}}
		}
		task, opts := options.From(setup.Config)
		task.URL = "" // each task has its own, and its own allowlist
		plugins, err := h.Check(ctx, task, opts)
		if err != nil {
			return nil, &ArmError{setup, err}
		}
		p.Arms = append(p.Arms, Arm{setup, plugins})
	}
	return p, nil
}

// withSweeps puts the names of a sweep's arms in place of its own.
func withSweeps(patterns []string, arms []config.Setup) (all []string) {
	for _, pattern := range patterns {
		before := len(all)
		for _, arm := range arms {
			if arm.SweepOf == pattern {
				all = append(all, arm.Name)
			}
		}
		if len(all) == before {
			all = append(all, pattern)
		}
	}
	return all
}

// An ArmError is a mistake in one arm.
type ArmError struct {
	config.Setup
	Err error
}

func (e *ArmError) Error() string { return fmt.Sprintf("arm %s: %v", e.Name, e.Err) }
func (e *ArmError) Unwrap() error { return e.Err }

// tagged keeps the tasks that have all of the tags.
func tagged(tasks []config.StudyTask, tags []string) ([]config.StudyTask, error) {
	for _, tag := range tags {
		var known []string
		for _, t := range tasks {
			known = append(known, t.Tags...)
		}
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(t config.StudyTask) bool { return !slices.Contains(t.Tags, tag) })
		if len(tasks) == 0 {
			slices.Sort(known)
			return nil, &config.Error{Message: "none of these tasks has the tag " + sdk.Quote(tag), Fix: suggest.Choices(tag, slices.Compact(known))}
		}
	}
	return tasks, nil
}

// matching keeps the items whose name matches a pattern. It fails for a pattern that matches nothing.
func matching[T any](all []T, patterns []string, what string, nameOf func(T) string) ([]T, error) {
	if len(patterns) == 0 {
		return all, nil
	}
	var names []string
	for _, item := range all {
		names = append(names, nameOf(item))
	}
	fits := func(pattern, name string) bool {
		ok, _ := path.Match(pattern, name)
		return ok || pattern == name || pattern == "*"
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(names, func(name string) bool { return fits(pattern, name) }) {
			fix := fmt.Sprintf("the first of %d is %s", len(names), sdk.Quote(names[0]))
			if near := suggest.Closest(pattern, names); near != "" {
				fix = fmt.Sprintf("did you mean %q?", near)
			}
			return nil, &config.Error{Message: fmt.Sprintf("no %s is named %s", what, sdk.Quote(pattern)), Fix: fix}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, nameOf(item)) })
	}), nil
}

// Models returns the models of each role, and the grader. One that is not set is zero.
func (j Job) Models() (models []config.Model) {
	for _, role := range sdk.Roles() {
		m, _ := j.Config.ModelFor(role)
		models = append(models, m)
		for _, name := range j.Config.Plugins[role].Models {
			models = append(models, j.Config.Models[name])
		}
	}
	return append(models, *cmp.Or(j.Grader, &config.Model{}))
}

// CheckKeys makes sure that this machine has the key of each model that the job may ask.
func (j Job) CheckKeys() error {
	for _, m := range j.Models() {
		if m.APIKeyEnv != "" && m.Cache == "" && os.Getenv(m.APIKeyEnv) == "" {
			return &config.Error{Message: "the key of the model " + sdk.Quote(m.Name) + " is missing", Fix: "set the environment variable " + m.APIKeyEnv}
		}
	}
	return nil
}

// Size counts the episodes.
func (p *Plan) Size() int { return len(p.Arms) * len(p.Tasks) * p.Seeds }

// Job returns an episode by its position, with the arms innermost. So a change over time, such as
// a slower server, affects all arms alike, and a study that is cut short still has whole pairs.
func (p *Plan) Job(i int) Job {
	arm, task := p.Arms[i%len(p.Arms)], p.Tasks[i/len(p.Arms)%len(p.Tasks)]
	return Job{Key{arm.Name, task.ID, p.FirstSeed + i/len(p.Arms)/len(p.Tasks)}, arm.Config, task, arm.Solutions, p.Grader, p.Hooks}
}

// The fingerprints cover what can change an outcome. Where things are kept or
// served is left out, so that a study can go on from another folder or machine.

const defaultMaxAsks = 16

func (a Arm) fingerprint() string {
	c := *a.Config
	c.Task.URL, c.Task.Serve, c.Browser.Path, c.Browser.Headed, c.Browser.NoSandbox = "", "", "", false, false
	c.Record, c.Log, c.Sources, c.Model, c.Models, c.Plugins = config.Record{}, config.Log{}, nil, config.Model{}, nil, nil
	parts := []any{c}
	if a.Solutions {
		parts = append(parts, "solutions")
	}
	for _, role := range sdk.Roles() {
		model, _ := a.Config.ModelFor(role)
		limits := a.Config.Plugins[role]
		parts = append(parts, modelFingerprint(&model), duration.Short(limits.Timeout), limits.MemoryMB, limits.ModelTokens)
		if limits.MaxAsks != defaultMaxAsks { // so that earlier studies keep their fingerprints
			parts = append(parts, limits.MaxAsks)
		}
		for _, name := range limits.Models {
			parts = append(parts, name, modelFingerprint(new(a.Config.Models[name])))
		}
		for _, member := range a.Members(role) {
			parts = append(parts, member.SHA256, member.Strategy, member.Settings)
		}
	}
	return fingerprint(parts)
}

// Members returns what fills a role, in the order of the arm's list.
func (a Arm) Members(role sdk.Role) []host.PluginInfo {
	return append([]host.PluginInfo{a.Plugins[role]}, a.Plugins[role].Also...)
}

func modelFingerprint(model *config.Model) string {
	m := *model
	m.BaseURL, m.APIKeyEnv, m.Cache, m.Timeout = "", "", "", 0
	return fingerprint(m)
}

func fingerprint(value any) string {
	text, _ := json.Marshal(value) // it has been through JSON or TOML
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
