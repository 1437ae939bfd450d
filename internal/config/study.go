package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// Study says which episodes make up a study, and how they are run.
type Study struct {
	// TaskFiles hold more tasks, besides [Config.Tasks].
	TaskFiles Texts `json:"task_files,omitempty"`
	// MiniWoB holds names of MiniWoB++ tasks, in which * stands for anything.
	MiniWoB Texts `json:"miniwob,omitempty"`
	// MiniWoBDir is where its package is installed. Empty asks Python.
	MiniWoBDir string "json:\"miniwob_dir,omitempty\" check:\"folder\" fix:\"install the pages with `pip install --no-deps --target DIR miniwob`\""
	// WebArena holds ids of WebArena-Verified's tasks, in which * stands for anything.
	WebArena Texts `json:"webarena,omitempty"`
	// WebArenaSites holds the URL of each of its sites, by the site's name.
	WebArenaSites map[string]string `json:"webarena_sites,omitempty"`
	// WebArenaPython is the Python that has its package.
	WebArenaPython string `json:"webarena_python,omitempty" check:"program"`

	Seeds     int `json:"seeds,omitempty" default:"1" max:"1000000"`         // for each task
	FirstSeed int `json:"first_seed,omitempty" default:"1" max:"2146483647"` // so that the last seed fits 32 bits
	Parallel  int `json:"parallel,omitempty" max:"256"`                      // zero picks a number to suit the machine
	// Grader names the model for the tasks that have no check. Empty is [Config.Model].
	Grader string `json:"grader,omitempty"`
	// Before, After and Checker are commands for each episode: a program, and then its arguments.
	// No task, arm or record has such a key, so only the study's own file can name a command.
	Before         Texts         `json:"before,omitempty"`
	After          Texts         `json:"after,omitempty"`
	Checker        Texts         `json:"checker,omitempty"`
	CommandTimeout time.Duration `json:"command_timeout,omitempty" default:"5m"`
}

// Texts is a list, which may be written as one string.
type Texts []string

// An Arm is a set of overrides. What it leaves zero is as in the rest of the file.
type Arm struct {
	// Model names the one in [Config.Models] that takes the place of [Config.Model].
	Model        string              `json:"model,omitempty"`
	Instructions string              `json:"instructions,omitempty"`
	Tools        []string            `json:"tools,omitempty"`
	Budget       Budget              `json:"budget,omitzero"`
	Plugins      map[sdk.Role]Plugin `json:"plugins,omitempty"`
	// Solutions has the arm play each task's solution in place of its goal.
	Solutions bool `json:"solutions,omitempty"`
	// Sweep has the shape of an arm, with a list in place of each value. The arm stands for one with each combination.
	Sweep map[string]any `json:"sweep,omitempty"`
}

// A Design is a study with everything resolved.
type Design struct {
	Study
	// Arms are in the file's order. A file with none has one named "default".
	Arms  []Setup
	Tasks []StudyTask
	// Grader is nil if every task has a check, or the study a checker.
	Grader *Model
}

// A Setup is an arm as a configuration of its own, which lacks only a task.
type Setup struct {
	Name      string  `json:"name"`
	Config    *Config `json:"config"`
	Solutions bool    `json:"solutions,omitempty"`
	// SweepOf names the arm of the file, if this is one of that's combinations.
	SweepOf string `json:"sweep_of,omitempty"`
}

// Design reads the task files, and resolves each arm. Call it in place of
// [Config.Resolve]: a default, such as the planner, may differ between arms.
func (c *Config) Design() (*Design, error) {
	r, p := resolver{origin: c.origin}, path{"study"}
	d := &Design{Study: c.Study}
	r.keys(p, &d.Study)
	r.modelName(p.to("grader"), d.Study.Grader, c.Models)
	// The models come before the arms, so that a mistake in one is reported under its own name.
	models := c.Models
	r.keys(path{"models"}, &models)
	r.models(models)
	d.Arms = r.arms(c)
	if r.err == nil {
		d.Tasks, r.err = c.studyTasks()
	}
	if r.err == nil {
		d.Grader = r.grader(c, d.Tasks)
	}
	return d, r.err
}

// HasStudy reports whether a config that has not been resolved has any part of a study.
func (c *Config) HasStudy() bool {
	return len(c.Tasks) > 0 || len(c.Arms) > 0 || !reflect.ValueOf(c.Study).IsZero()
}

func (r *resolver) arms(c *Config) (all []Setup) {
	arms := c.Arms
	if len(arms) == 0 {
		arms = map[string]Arm{"default": {}}
	}
	for _, name := range inFileOrder(c.origin, path{"arms"}, arms) {
		p := path{"arms", name}
		if !sourceName.MatchString(name) {
			r.reportAt(p, "an arm cannot be named "+sdk.Quote(name), sourceNameFix)
		}
		r.modelName(p.to("model"), arms[name].Model, c.Models)
		whole := Setup{Name: name, Config: c.withArm(p, arms[name]), Solutions: arms[name].Solutions}
		for _, setup := range r.sweep(p.to("sweep"), whole, arms[name].Sweep) {
			// An arm names a folder, and some file systems ignore case.
			if slices.ContainsFunc(all, func(s Setup) bool { return strings.EqualFold(s.Name, setup.Name) }) {
				r.reportAt(p, "two arms have the name "+sdk.Quote(setup.Name)+", or differ only in its case", "rename one")
			}
			r.report(setup.Config.Resolve())
			all = append(all, setup)
		}
	}
	return all
}

func (r *resolver) grader(c *Config, tasks []StudyTask) *Model {
	i := slices.IndexFunc(tasks, func(t StudyTask) bool { return t.Check.IsZero() })
	if i < 0 || len(c.Study.Checker) > 0 {
		return nil
	}
	p, m := path{"model"}, c.Model
	if name := c.Study.Grader; name != "" {
		p, m = path{"models", name}, c.Models[name]
	}
	r.keys(p, &m)
	r.model(p, &m)
	if m.Provider == "" {
		r.report(tasks[i].mistake("the task "+sdk.Quote(tasks[i].ID)+" has no check, and there is no model to grade it",
			`give it a check, or set grader = "NAME" under [study], with a table [models.NAME]`))
	}
	return &m
}

// withArm returns the configuration with the overrides of the table at p.
func (c *Config) withArm(p path, arm Arm) *Config {
	out := *c
	out.Study, out.Arms, out.Tasks, out.origin = Study{}, nil, nil, c.origin.withArm(p)
	// Episodes run side by side, and must not write to one file.
	out.Task.Goal, out.Task.Output, out.Browser.SaveStorageState = "", "", ""
	out.Memory = Memory{} // or one episode would learn from another
	out.Record = ForEpisode(c.Record)
	out.Task.Tabs = nil // each task has its own
	out.Task.Instructions = cmp.Or(arm.Instructions, c.Task.Instructions)
	if arm.Tools != nil {
		out.Task.Tools = arm.Tools
	}
	if arm.Model != "" {
		out.Model = c.Models[arm.Model]
	}
	override(&out.Budget, arm.Budget)
	for role, over := range arm.Plugins {
		out.Plugins = withKey(out.Plugins, role, overridePlugin(c.Plugins[role], over))
	}
	return &out
}

// ForEpisode returns what a study's record keeps, without where.
func ForEpisode(r Record) Record {
	r.Dir, r.Out, r.Off, r.Screenshots = "", "", false, cmp.Or(r.Screenshots, "each")
	return r
}

// override sets each key of a table that is not zero in over.
func override[T any](table *T, over T) {
	for _, field := range fieldsOf(reflect.TypeFor[T]()) {
		if value := reflect.ValueOf(over).FieldByIndex(field.Index); !value.IsZero() {
			reflect.ValueOf(table).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}

func overridePlugin(p, over Plugin) Plugin {
	if over.Use != "" || over.Also != nil { // use = "" goes back to the default
		p = Using(p, over.Entries())
	}
	override(&p, over)
	for strategy, settings := range over.Settings {
		for key, value := range settings {
			p.Settings = withKey(p.Settings, strategy, withKey(p.Settings[strategy], key, value))
		}
	}
	return p
}

// withKey returns a copy of a map, with one key set.
func withKey[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	copied := map[K]V{}
	maps.Copy(copied, m)
	copied[key] = value
	return copied
}

// withArm returns the origin with an arm's keys in the places that they override.
func (o *origin) withArm(p path) *origin {
	if o == nil {
		return nil
	}
	prefix := p.to("").id()
	return &origin{file: o.file, lines: withArmKeys(o.lines, prefix), values: withArmKeys(o.values, prefix)}
}

func withArmKeys[V any](all map[string]V, prefix string) map[string]V {
	lifted := maps.Clone(all)
	for id, value := range all {
		if rest, ok := strings.CutPrefix(id, prefix); ok && rest != "model" {
			if strings.HasPrefix(rest, "tools") || rest == "instructions" {
				rest = path{"task", rest}.id()
			}
			lifted[rest] = value
		}
	}
	return lifted
}

// WithTask returns an arm's configuration for one episode.
func (c *Config) WithTask(t StudyTask, seed int) *Config {
	out := *c
	out.origin = nil
	out.Task.Goal, out.Task.URL, out.Task.Serve = Seeded(t.Goal, seed), Seeded(t.URL, seed), t.Serve
	out.Browser.StorageState = cmp.Or(t.StorageState, c.Browser.StorageState)
	out.Task.Tabs = redact.Each(t.Tabs, func(page string) string { return Seeded(page, seed) })
	out.Task.Schema = cmp.Or(t.Schema, c.Task.Schema)
	out.Task.Instructions = strings.TrimSpace(c.Task.Instructions + "\n" + t.Instructions)
	if len(t.Allow) == 0 {
		t.Allow = AllowOnly(StartHosts(out.Task))
	}
	g := &out.Guard
	g.Allow, g.Resources, g.Approve = slices.Concat(g.Allow, t.Allow), slices.Concat(g.Resources, t.Resources), slices.Concat(g.Approve, t.Approve)
	g.Autonomy = cmp.Or(t.Autonomy, g.Autonomy)
	// The episode's seed is added to the model's, so that episodes differ and each can be repeated.
	seeded := func(m Model) Model {
		if m.Provider != "" {
			m.Seed = new(seed + *cmp.Or(m.Seed, new(0)))
		}
		return m
	}
	out.Model, out.Models = seeded(c.Model), maps.Clone(c.Models)
	for name, m := range out.Models {
		out.Models[name] = seeded(m)
	}
	return &out
}
