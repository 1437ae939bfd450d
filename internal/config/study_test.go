package config

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/sdk"
)

const (
	aTask   = "[[tasks]]\nid = 'a'\nurl = 'a.example'\ngoal = 'go'\ncheck.url_contains = 'x'\n"
	aGrader = "[model]\nprovider = 'openai'\nname = 'grader'\n"
)

// design writes the files, by name and text in turn, and loads the first.
func design(t *testing.T, files ...string) (*Design, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load(files[0])
	if err != nil {
		return nil, err
	}
	return c.Design()
}

func TestArmsOverrideKeyByKey(t *testing.T) {
	d, err := design(t, "harness.toml", aTask+`
		[budget]
		steps = 7
		[models.small]
		provider = "openai"
		name = "s"
		seed = 100
		[plugins.settle]
		timeout = "3s"
		[plugins.settle.signals]
		timer_ms = 1
		busy_ms = 2
		[arms.zebra]
		[arms.model]
		model = "small"
		budget.view = 500
		plugins.settle.signals.busy_ms = 3
		[arms.judged.plugins.judge]
		model = "small"`)
	if err != nil {
		t.Fatal(err)
	}
	var got [][]any
	for _, arm := range d.Arms {
		c, settle := arm.Config, arm.Config.Plugins[sdk.Settle]
		got = append(got, []any{arm.Name, c.Plugins[sdk.Plan].Use, c.Plugins[sdk.Judge].Use, c.Budget.Steps, c.Budget.View, settle.Timeout.String(), settle.Settings["signals"]})
	}
	signals := func(busy int64) map[string]any { return map[string]any{"timer_ms": int64(1), "busy_ms": busy} }
	if diff := cmp.Diff([][]any{
		{"zebra", "steps", "rules", 7, 4000, "3s", signals(2)},
		{"model", "react", "webjudge", 7, 500, "3s", signals(3)},
		{"judged", "steps", "webjudge", 7, 4000, "3s", signals(2)},
	}, got); diff != "" {
		t.Error(diff)
	}
	if seed := *d.Arms[1].Config.WithTask(d.Tasks[0], 2).Model.Seed; seed != 102 || *d.Arms[1].Config.Model.Seed != 100 {
		t.Errorf("the episode's model has the seed %d", seed)
	}
}

func TestATaskCarriesItsOwnAllowlistAndApprovals(t *testing.T) {
	d, err := design(t, "harness.toml", "[guard]\nallow = ['all.example']\ndeny = ['bad.example']\n"+aTask+
		strings.Replace(aTask, "'a'", "'b'", 1)+"allow = ['a.example', 'b.example']\nautonomy = 'High Autonomy'\napprove = [{host = 'b.example', name = 'Pay'}]")
	if err != nil {
		t.Fatal(err)
	}
	arm := d.Arms[0].Config
	second, first := arm.WithTask(d.Tasks[1], 1).Guard, arm.WithTask(d.Tasks[0], 1).Guard
	want := []guard.Policy{
		{Autonomy: guard.Assisted, Allow: []string{"all.example", "=a.example"}},
		{Autonomy: guard.HighAutonomy, Allow: []string{"all.example", "a.example", "b.example"}, Approve: []guard.StandingApproval{{Host: "b.example", Name: "Pay"}}},
	}
	for i := range want {
		want[i].Deny, want[i].Injection = []string{"bad.example"}, guard.InjectionMask
	}
	if diff := cmp.Diff(want, []guard.Policy{first, second}, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestTaskFilesReadTheSameHoweverSaved(t *testing.T) {
	want := []StudyTask{
		{ID: "Shop--0", Goal: "Find a café", URL: "https://www.shop.example.com/", Allow: []string{"example.com"}},
		{ID: "Shop--1", Goal: `Say "no"`, URL: "https://example.co.uk", Allow: []string{"example.co.uk"}},
	}
	files := map[string]string{
		"voyager.jsonl": `{"web_name": "Shop", "id": "Shop--0", "ques": "Find a caf\u00e9", "web": "https://www.shop.example.com/"}
			{"web_name": "Shop", "id": "Shop--1", "ques": "Say \"no\"", "web": "https://example.co.uk"}`,
		"mind2web.json": `[
			{"task_id": "Shop--0", "confirmed_task": "Find a café", "website": "https://www.shop.example.com/",
			 "reference_length": 6, "level": "medium"},
			{"task_id": "Shop--1", "confirmed_task": "Say \"no\"", "website": "example.co.uk", "reference_length": 2, "level": "easy"}
			]`,
		"ours.jsonl": `{"id": "Shop--0", "goal": "Find a café", "url": "https://www.shop.example.com/", "allow": ["example.com"], "check": null}
			{"id": "Shop--1", "goal": "Say \"no\"", "url": "example.co.uk", "allow": ["example.co.uk"]}`,
		"ours.TOML": `[[tasks]]
			id = "Shop--0"
			goal = "Find a café"
			url = "https://www.shop.example.com/"
			allow = ["example.com"]
			[[tasks]]
			id = "Shop--1"
			goal = 'Say "no"'
			url = "example.co.uk"
			allow = ["example.co.uk"]`,
	}
	for name, clean := range files {
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
		for saved, text := range map[string]string{
			"clean": clean + "\n", "no last newline": clean, "CRLF": strings.ReplaceAll(clean+"\n", "\n", "\r\n"), "a BOM": "\ufeff" + clean,
			"blank lines": "\n \n" + strings.ReplaceAll(clean, "\n", "\n\n\t\n") + "\n\n", "CR": strings.ReplaceAll(clean, "\n", "\r"), "UTF-16": string(wide),
		} {
			d, err := design(t, "harness.toml", aGrader+"[study]\ntask_files = '"+name+"'", name, text)
			if err != nil {
				t.Fatalf("%s with %s: %v", name, saved, err)
			}
			if diff := cmp.Diff(want, d.Tasks, cmpopts.IgnoreUnexported(StudyTask{})); diff != "" {
				t.Errorf("%s with %s:\n%s", name, saved, diff)
			}
		}
	}
}

func TestATaskFileServesFromItsOwnFolder(t *testing.T) {
	d, err := design(t, "harness.toml", "[study]\ntask_files = 'set/t.toml'", "set/site/index.html", "",
		"set/t.toml", strings.Replace(aTask, "url = 'a.example'", "serve = 'site'", 1))
	if want, _ := filepath.Abs("set/site"); err != nil || d.Tasks[0].Serve != want {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestABadTaskFileNamesTheLineAndTheCause(t *testing.T) {
	const good = `{"id": "a", "goal": "go", "url": "a.example", "check": {"url_contains": "x"}}` + "\n"
	other := strings.Replace(good, `"a"`, `"b"`, 1)
	for _, tc := range []struct{ name, text, want string }{
		{"t.jsonl", good + "\n" + good, `t.jsonl:3: the id "a" is also that of the task at t.jsonl:1`},
		{"t.jsonl", good + `{"id": "b", "goal": "go"` + "\n" + other, "t.jsonl:2: the task is not valid JSON"},
		{"t.jsonl", good + `{"id": "b`, "t.jsonl:2: the file ends in the middle"},
		{"t.jsonl", good + "}\n" + other, "t.jsonl:2: there is more after the last task"},
		{"t.jsonl", good + `"b"`, "t.jsonl:2: a task is not a JSON object"},
		{"t.jsonl", good + strings.Replace(other, "goal", "gaol", 1), `t.jsonl:2: unknown key "gaol" in [[tasks]]; did you mean "goal"?`},
		{"t.jsonl", good + strings.Replace(other, `"b"`, "7", 1), "t.jsonl:2: id in [[tasks]] must be a string"},
		{"t.jsonl", good + `{"id": "b", "web": "https://a.example"}`, `t.jsonl:2: the task "b" has no goal`},
		{"t.jsonl", good + `{"id": "b", "ques": "go", "web": "https://a.example"}`, `t.jsonl:2: the task "b" has no check, and there is no model`},
		{"t.json", "[\n" + good + ",{\n\"id\": \"b\"\n\"goal\": 1}]", "t.json:5: the task is not valid JSON"},
		{"t.json", "[\n" + good, "t.json:3: the list of tasks is not closed"},
		{"t.json", " \n", "t.json: the file has no tasks"},
		{"t.txt", "id,goal\n", "t.txt:1: the task is not valid JSON"},
		{"t.toml", aTask + "\n[[tasks]]\ngoal = 'go'", "t.toml:7: the task needs an id"},
		{"t.toml", aTask + "[[tasks]]\nid = 'b'\ngoal = 'go'", `t.toml:6: the task "b" has no page`},
		{"t.toml", aTask + "serve = 'nowhere'", "t.toml:6: serve in [[tasks]] is not a folder"},
		{"t.toml", aTask + "allow = ['b.example']", "t.toml:6: by the task's own allowlist, the start URL would be blocked"},
		{"t.toml", aTask + "autonomy = 'total'", `t.toml:6: unknown autonomy "total"`},
		{"t.toml", aTask + "check.text_contain = 'x'", `t.toml:6: unknown key "text_contain" in [tasks.check]; did you mean "text_contains"?`},
		{"t.toml", aTask + "check.text_absent = []", "t.toml:6: text_absent in [tasks.check] is empty"},
		{"t.toml", aTask + "check.answer_equals = ''", "t.toml:6: answer_equals in [tasks.check] is empty"},
		{"t.toml", aTask + "check.answer_matches = '('", "t.toml:6: answer_matches: error parsing regexp"},
		{"t.toml", aTask + "check.elements = [{name = 'x', states = 'not chekced'}]", `t.toml:6: there is no state "chekced"; did you mean "checked"?`},
	} {
		_, err := design(t, "harness.toml", "[study]\ntask_files = '"+tc.name+"'", tc.name, tc.text)
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q\n got %v\nwant %s", tc.text, err, tc.want)
		}
	}
}

func TestMistakesInAStudy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "the study has no tasks",
		"[study]\ntask_files = 'gone.toml'":   "gone.toml: no such file; check task_files",
		"[study]\nseeds = -1\n" + aTask:       "harness.toml:2: seeds in [study] is negative",
		"[study]\ngrader = 'big'\n" + aTask:   "harness.toml:2: grader in [study] names the model \"big\", and there is none; add a table [models.big]",
		aTask + "[arms.'../up']":              `harness.toml:6: an arm cannot be named "../up"`,
		aTask + "[arms.a]\n[arms.A]":          "harness.toml:7: two arms have the name \"A\", or differ only in its case",
		aTask + "[arms.a]\nbudget.steps = -1": "harness.toml:7: steps in [budget] is negative",
		aTask + "[arms.a]\ntools = []":        "harness.toml:7: tools in [arms.a] is empty",
		aTask + "[arms.a]\nmodel = 'small'\n[models.small]\nname = 'x'":    "harness.toml:8: [models.small] has no provider",
		aTask + "[arms.a.plugins.distill]\n\nuse = ['full', './a/b.wasm']": "harness.toml:8: use in [plugins.distill] lists 2 plugins",
	} {
		if _, err := design(t, "harness.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestASweepIsAnArmForEachCombination(t *testing.T) {
	d, err := design(t, "harness.toml", `arms = { zebra = {}, mine = { budget.steps = 7, sweep = { plugins.distill.use = ["full", "compact"], budget.view = [500, 1000] } } }`+"\n"+aTask)
	if err != nil {
		t.Fatal(err)
	}
	var got [][]any
	for _, arm := range d.Arms {
		got = append(got, []any{arm.Name, arm.SweepOf, arm.Config.Plugins[sdk.Distill].Use, arm.Config.Budget.View, arm.Config.Budget.Steps})
	}
	if diff := cmp.Diff([][]any{
		{"zebra", "", "salient", 4000, 50},
		{"mine_use-full_view-500", "mine", "full", 500, 7}, {"mine_use-full_view-1000", "mine", "full", 1000, 7},
		{"mine_use-compact_view-500", "mine", "compact", 500, 7}, {"mine_use-compact_view-1000", "mine", "compact", 1000, 7},
	}, got); diff != "" {
		t.Error(diff)
	}
	for sweep, want := range map[string]string{
		"budget.view = 500": "is not a list of values", "budget.view = [5, 5]": "lists 5 twice", "budget.veiw = [5]": `did you mean "view"`,
		"budget.view = ['wide']": "view", "model = ['none']": `"none"`, "model.temperature = [0, 1]": "under [models]",
	} {
		if _, err := design(t, "harness.toml", aTask+"[arms.a.sweep]\n"+sweep); err == nil || !strings.Contains(err.Error(), "harness.toml:7: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sweep, err, want)
		}
	}
}
