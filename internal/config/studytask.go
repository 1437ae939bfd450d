package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/answerschema"
	"github.com/wasmharness/harness/sdk"
)

// A StudyTask is a goal, with where it starts, what it may do and how it is checked.
// In its goal, URL, setup and check, {{seed}} stands for the episode's seed.
type StudyTask struct {
	ID   string `json:"id"`
	Tags Texts  `json:"tags,omitempty"`
	Goal string `json:"goal,omitempty"`
	// Solution is plain steps that reach the goal.
	Solution string `json:"solution,omitempty"`
	URL      string `json:"url,omitempty"`
	Tabs     Texts  `json:"tabs,omitempty"`
	Serve    string `json:"serve,omitempty"`
	// Instructions are added to the arm's.
	Instructions string `json:"instructions,omitempty"`
	// Schema takes the place of the one under [task]. Once the task is resolved, it is the schema's own text.
	Schema string `json:"schema,omitempty"`
	// SignIn is done before each episode, which begins with its cookies.
	SignIn []SignIn `json:"sign_in,omitempty"`
	// StorageState takes the place of the one under [browser].
	StorageState string `json:"storage_state,omitempty"`
	// Setup is JavaScript that runs on the start page. With no Goal, its value is the goal.
	Setup string `json:"setup,omitempty"`

	// These add to [guard], except Autonomy, which replaces its level.
	Allow     []string                 `json:"allow,omitempty"`
	Resources []string                 `json:"resources,omitempty"`
	Approve   []guard.StandingApproval `json:"approve,omitempty"`
	Autonomy  guard.Autonomy           `json:"autonomy,omitempty"`

	Check Check `json:"check,omitzero"`
	// Reference is a right answer, for the grader of a task with no check.
	Reference string `json:"reference,omitempty"`

	file string
	line int
}

// A SignIn is plain steps on a page. It is neither recorded nor counted, and no plugin under test has a part in it.
type SignIn struct {
	URL   string `json:"url"`
	Steps string `json:"steps"`
}

// A Check passes if all of it holds at the end. Texts are compared after [sdk.Fold].
type Check struct {
	URLContains    Texts     `json:"url_contains,omitempty"`
	TitleContains  Texts     `json:"title_contains,omitempty"`
	TextContains   Texts     `json:"text_contains,omitempty"`
	TextAbsent     Texts     `json:"text_absent,omitempty"`
	AnswerEquals   string    `json:"answer_equals,omitempty"`
	AnswerContains Texts     `json:"answer_contains,omitempty"`
	AnswerMatches  string    `json:"answer_matches,omitempty"`
	Elements       []Element `json:"elements,omitempty"`
	// Script is JavaScript whose value must be true, or a reward above zero.
	Script string `json:"script,omitempty"`
	// MinReward is the least reward that passes, if any above zero will not do.
	MinReward float64 `json:"min_reward,omitempty"`
}

// An Element must be on the final page. A field that is absent matches any.
type Element struct {
	Role  string  `json:"role,omitempty"`
	Name  string  `json:"name,omitempty"`
	Value *string `json:"value,omitempty"`
	// States holds names of [sdk.States], each after "not " if it must be absent.
	States Texts `json:"states,omitempty"`
}

// IsZero reports that there is nothing to check.
func (c Check) IsZero() bool { return reflect.ValueOf(c).IsZero() }

// Seeded puts the seed in place of {{seed}}.
func Seeded(text string, seed int) string {
	return strings.ReplaceAll(text, "{{seed}}", strconv.Itoa(seed))
}

// Seeded returns the check of one episode.
func (c Check) Seeded(seed int) (seeded Check) {
	text, _ := json.Marshal(c) // it is all strings
	_ = json.Unmarshal([]byte(Seeded(string(text), seed)), &seeded)
	return seeded
}

func (t StudyTask) mistake(message, fix string) *Error {
	return &Error{File: t.file, Line: t.line, Message: message, Fix: fix}
}

// studyTasks returns the file's own tasks, and then those of its task files.
func (c *Config) studyTasks() ([]StudyTask, error) {
	all, err := c.resolveTasks(c.origin, c.Tasks)
	if err != nil {
		return nil, err
	}
	for i, file := range c.Study.TaskFiles {
		if slices.Contains(c.Study.TaskFiles[:i], file) {
			return nil, c.origin.errorAt(path{"study", "task_files"}.item(i), "task_files lists "+sdk.Quote(file)+" twice", "keep one")
		}
		s, tasks, mistake := readTasks(file)
		if mistake != nil {
			mistake.File = file
			return nil, mistake
		}
		if tasks, err = c.resolveTasks(s, tasks); err != nil {
			return nil, err
		}
		all = append(all, tasks...)
	}
	if len(all) == 0 && len(c.Study.MiniWoB)+len(c.Study.WebArena) == 0 {
		return nil, c.origin.errorAt(path{"study"}, "the study has no tasks", "add [[tasks]] tables, or task_files, miniwob or webarena under [study]")
	}
	first := map[string]StudyTask{}
	for _, t := range all {
		if other, twice := first[t.ID]; twice {
			return nil, t.mistake(fmt.Sprintf("the id %s is also that of the task at %s:%d", sdk.Quote(t.ID), filepath.Base(other.file), other.line), "give each task its own")
		}
		first[t.ID] = t
	}
	return all, nil
}

func (c *Config) resolveTasks(s *origin, given []StudyTask) ([]StudyTask, error) {
	r, tasks := resolver{origin: s}, slices.Clone(given)
	for i := range tasks {
		t, p := &tasks[i], path{"tasks"}.item(i)
		if s != nil {
			t.file, t.line = s.file, s.line(p)
		}
		// No flag sets a task's keys, so each mistake is the file's.
		r.studyTask(p, t, c.Task)
		if r.err != nil {
			mistake := r.err.(*Error) //nolint:errorlint // a resolver reports nothing else
			mistake.File, mistake.Line = t.file, cmp.Or(mistake.Line, t.line)
			return nil, mistake
		}
	}
	return tasks, nil
}

func (r *resolver) studyTask(p path, t *StudyTask, defaults Task) {
	anchor := func(key string, file *string) {
		if *file == "" {
			return
		}
		var err error
		*file, err = r.origin.absolute(filepath.Dir(t.file), p.to(key), *file)
		r.report(err)
		r.origin.update(p.to(key), *file)
	}
	anchor("serve", &t.Serve)
	anchor("storage_state", &t.StorageState)
	r.prose(p.to("solution"), &t.Solution)
	r.prose(p.to("instructions"), &t.Instructions)
	if !answerschema.Inline(t.Schema) {
		anchor("schema", &t.Schema)
	}
	if schema, err := answerschema.Read(t.Schema); err != nil {
		r.reportAt(p.to("schema"), err.Error(), "")
	} else if schema != nil {
		t.Schema = string(schema.JSON)
	}
	for i, s := range t.SignIn {
		if !strings.Contains(s.URL, "://") || strings.TrimSpace(s.Steps) == "" {
			r.reportAt(p.to("sign_in").item(i), "a sign-in needs a whole URL, and steps", `write { url = "https://example.com/login", steps = "..." }`)
		}
	}
	if slices.ContainsFunc(t.Tags, func(tag string) bool { return strings.TrimSpace(tag) == "" || hasControl(tag) }) {
		r.reportAt(p.to("tags"), "a tag is empty, or has several lines", `write short words, as in ["forms", "easy"]`)
	}
	start := Task{Goal: t.Goal, URL: cmp.Or(t.URL, defaults.URL), Tabs: t.Tabs, Serve: t.Serve}
	if !strings.Contains(t.URL, "://") {
		start.Serve = cmp.Or(t.Serve, defaults.Serve)
	}
	r.keys(p, &start)
	r.task(p, &start)
	policy := guard.Policy{Allow: t.Allow, Resources: t.Resources, Approve: t.Approve, Autonomy: t.Autonomy}
	r.policy(p, &policy)
	if t.Autonomy != "" {
		t.Autonomy = policy.Autonomy
	}
	t.ID, t.Goal, t.URL, t.Tabs, t.Serve = strings.TrimSpace(t.ID), start.Goal, start.URL, start.Tabs, start.Serve
	switch name := sdk.Quote(t.ID); {
	case t.ID == "" || hasControl(t.ID) || len(t.ID) > 200:
		r.report(t.mistake("the task needs an id, of one short line", `add one, such as id = "sign-up"`))
	case t.Goal == "" && t.Setup == "":
		r.report(t.mistake("the task "+name+" has no goal", `add goal = "..."`))
	case t.URL == "" && t.Serve == "":
		r.report(t.mistake("the task "+name+" has no page to start on", `add url = "...", or serve = "FOLDER"`))
	}
	if len(t.Allow) > 0 {
		if err := CheckStart(new(Config).WithTask(*t, 1).Task, policy); err != nil {
			r.reportAt(p.to("allow"), "by the task's own allowlist, "+err.Error(), "")
		}
	}
	r.check(p.to("check"), t.Check)
}

// check refuses a check that could never fail, or never pass.
func (r *resolver) check(p path, c Check) {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	for key, field := range fieldsOf(reflect.TypeFor[Check]()) {
		value, empty := reflect.ValueOf(c).FieldByIndex(field.Index), false
		switch given := value.Interface().(type) {
		case Texts:
			empty = given != nil && (len(given) == 0 || slices.ContainsFunc(given, blank))
		case []Element:
			empty = given != nil && len(given) == 0
		case string:
			empty = blank(given) && r.origin.has(p.to(key))
		}
		if empty {
			r.reportAt(p.to(key), p.to(key).String()+" is empty, so it checks nothing", "fill it in, or leave it out")
		}
	}
	if _, err := regexp.Compile(Seeded(c.AnswerMatches, 1)); err != nil {
		r.reportAt(p.to("answer_matches"), "answer_matches: "+err.Error(), "write it in RE2's syntax, in single quotes")
	}
	states := (sdk.Ambient<<1 - 1).Names()
	for i, e := range c.Elements {
		at := p.to("elements").item(i)
		if blank(e.Role) && blank(e.Name) {
			r.reportAt(at, "an element of the check has neither role nor name", `add one, as in name = "Guest name"`)
		}
		for _, state := range e.States {
			if name := strings.TrimPrefix(state, "not "); !slices.Contains(states, name) {
				r.reportAt(at.to("states"), "there is no state "+sdk.Quote(name), nearOrAll(name, states))
			}
		}
	}
}
