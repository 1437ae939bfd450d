package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/cmd/internal/rescore"
	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/model/modeltest"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/sdk"
)

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func (u *user) episodesIn(file string) (all []study.Episode) {
	u.t.Helper()
	for line := range strings.Lines(u.read(file)) {
		all = append(all, decoded[study.Episode](u.t, line))
	}
	return all
}

func TestTheExampleStudyAndItsRescoring(t *testing.T) {
	u := newUser(t)
	file := filepath.Join(testkit.Root(), "examples", "study", "harness.toml")
	out := u.run(0, "eval", file, "--out", "results", "--json").says("36/36", " left")
	arms := decoded[study.Summary](t, out.stdout).Arms
	// How often quiet-window reads a result too early depends on the machine's speed.
	if len(arms) != 3 || arms[0].Passed != 11 || arms[1].Passed >= 11 || arms[2].Passed != 11 || arms[0].Judge.Agreed != 11 || arms[2].Judge.Missed < 2 {
		t.Fatalf("got %+v", arms)
	}
	for _, a := range arms {
		if a.Stopped != 1 || a.Faults != 0 || a.Roles[sdk.Settle].Millis == 0 {
			t.Errorf("got %+v", a)
		}
	}
	u.run(0, "compare", "results", "default", "signature", "--by-tag").says("late (7)", "prompt (5)", "4/5")
	for _, row := range u.rows("results/episodes.csv") {
		if quiet := row["plugins.settle.quiet-window.quiet_ms"]; (quiet == "100") != (row["arm"] == "quiet-window") || row["tags"] == "" {
			t.Errorf("got the row %v", row)
		}
	}
	if page := u.read("results/report.html"); !strings.Contains(page, "price-an-order") {
		t.Error("the report lacks a task")
	}
	manifest := decoded[study.Manifest](t, u.read("results/study.json"))
	if settle := manifest.Arms[1].Plugins[sdk.Settle]; settle.Strategy != "quiet-window" || len(settle.SHA256) != 64 || !strings.Contains(out.stdout, "Chrom") {
		t.Errorf("got %+v", settle)
	}
	if result := u.read("results/runs/default/delete-the-account/1/result.json"); !strings.Contains(result, "awaiting_approval") {
		t.Errorf("the episode's own record says %s", result)
	}

	u.env = []string{"HARNESS_BROWSER=/nowhere"}
	u.run(0, "eval", file, "--out", "results").says("Episodes to run: 0 of 36", "11/12")
	score := func(args ...string) []rescore.Result {
		t.Helper()
		out := u.run(0, append([]string{"rescore", "results", "--json"}, args...)...)
		return decoded[struct{ Results []rescore.Result }](t, out.stdout).Results
	}
	for _, r := range score("--arm=default", "--plugin=settle=signals", "--plugin=inject=layered", "--plugin=plan=steps", "--plugin=verify=diff", "--plugin=judge=rules") {
		if r.Agreement.Of < 10 || r.Agreement.Rate != 1 {
			t.Errorf("%s does not agree with itself: %+v", r.Plugin, r)
		}
	}
	r := score("--arm=signature", "--plugin=verify=diff", "--plugin=judge=rules", "--plugin=distill=compact", "--plugin=distill=interactive")
	if r[0].Agreement.Rate == 1 || r[0].Differences[0].Got != "changed" || r[1].Accuracy.Of != 11 || r[1].Accuracy.Rate == 1 {
		t.Errorf("got %+v", r[:2])
	}
	if r[2].Recall.Of != 14 || r[2].Recall.Rate != 1 || r[2].Unsuccessful != 1 || r[3].Tokens >= r[2].Tokens || r[2].Tokens != r[2].RecordedTokens {
		t.Errorf("got %+v", r[2:])
	}
	u.run(0, "rescore", "results/runs/default", "--plugin", "distill=full", "--budget", "50").says("not in the view", "at most ").lacks("recall     100")
	if twice := score("results/runs/default", "./results/", "--plugin=verify=diff"); twice[0].Runs != 36 {
		t.Errorf("folders that overlap gave %d runs", twice[0].Runs)
	}
	r = score("--arm=default", "--plugin=distill=full", "--plugin=settle=signals", "--budget=50", "--budget=0", "--set=limit_ms=1", "--set=limit_ms=10000")
	if len(r) != 4 || *r[0].Budget != 50 || r[0].Recall.Rate == 1 || r[1].Recall.Rate != 1 || r[0].Set != nil ||
		r[2].Set[0] != "limit_ms=1" || r[2].Agreement.Rate == 1 || r[3].Agreement.Rate != 1 {
		t.Errorf("got %+v", r)
	}
	checkExports(u)
	u.run(2, "rescore", "results", "--plugin", "settle=signals", "--arm", "defaults").says(`did you mean "default"`)
	u.run(2, "rescore", "results", "--plugin", "settle=signals", "--set", "limit=1").says(`did you mean "limit_ms"`)
	u.run(2, "rescore", "results", "--plugin", "settle=signals", "--budget", "9").says("is for distillers")
	u.run(2, "rescore", "results", "--plugin", "plan=react").says("it needs a model")
	u.run(2, "rescore", "results", "--plugin", "judge=compact").says("no such strategy for judge")
	u.write("results/runs/default/search/1/calls.jsonl", "garbage\n")
	u.run(0, "rescore", "results", "--plugin", "verify=diff").says("1 runs or lines that cannot be read", "calls.jsonl:1")
}

// checkExports takes the example study's steps out, and back in as a labelled set.
func checkExports(u *user) {
	t := u.t
	type output struct {
		Results     []rescore.Result
		Comparisons []struct{ Units, Better, Worse int }
	}
	measure := func(source string) output {
		args := []string{"rescore", source, "--json", "--plugin=distill=full", "--plugin=distill=interactive", "--budget=60", "--tag=late", "--decisions=d.csv"}
		return decoded[output](t, u.run(0, args...).stdout)
	}
	u.run(0, "export", "steps", "results", "--arm=default", "--pages", "--out=steps.jsonl")
	exported, recorded := measure("steps.jsonl"), measure("results/runs/default")
	for i, r := range recorded.Results {
		if got := exported.Results[i].Recall; r.Recall.Of != 7 || got.Of != 7 || got.Rate != r.Recall.Rate {
			t.Errorf("the set gave %+v, and its runs %+v", got, r.Recall)
		}
	}
	if c := recorded.Comparisons; len(c) != 1 || c[0].Units != 7 || c[0].Better == 0 || c[0].Worse > 0 {
		t.Errorf("got %+v", c)
	}
	if rows := u.rows("d.csv"); len(rows) != recorded.Results[0].Decisions*2 || rows[0]["tags"] != "late" || rows[0]["recall"] == "" {
		t.Errorf("got %d rows, the first %v", len(rows), rows[0])
	}
	first, _, _ := strings.Cut(u.run(0, "export", "captures", "results/runs/default/search").stdout, "\n")
	if line := decoded[struct{ Page sdk.Page }](t, first); !line.Page.Shows("Visit us") {
		t.Errorf("got %.300s", first)
	}
}

func TestALabelledSetOfHTMLIsRescored(t *testing.T) {
	u := newUserWithoutBrowser(t)
	page := strings.Repeat("<p><a href=/x>Other things</a>", 200) + "<p><a id=k href=/k><b>Kettles</b></a>"
	line := func(target string) string {
		return fmt.Sprintf(`{"html": %q, "goal": "Buy a kettle", "target": %q}`+"\r\n", page, target)
	}
	u.write("set.jsonl", "\ufeff"+line("#k")+"\r\n"+line("#k b"))
	u.run(0, "rescore", "set.jsonl", "--plugin=distill=salient", "--plugin=distill=interactive", "--budget=100").says("100.0%  2/2", "0.0%  0/2")
	u.run(2, "rescore", "set.jsonl", "--plugin=distill=salient", "--decisions=./set.jsonl").says("is an input")
	u.run(2, "rescore", "set.jsonl", "./set.jsonl", "--plugin=distill=salient", "--without-tag=shop").says("would hold nothing out")
	u.write("set.jsonl", line("#k")+line("#none")+strings.Replace(line("#k"), "{", `{"succeeded": false, `, 1))
	u.run(0, "rescore", "set.jsonl", "--plugin=distill=salient").says("1/1", "left out", "set.jsonl:2", "matches nothing")
}

func TestCheckRefusesWhatEvalWould(t *testing.T) {
	u := newUser(t)
	u.write("harness.toml", "[study]\ntask_files = 'tasks.toml'\n")
	task := "[[tasks]]\nid = 'a'\nurl = 'https://a.example'\ngoal = 'click Go'\n"
	u.write("tasks.toml", task+"chek = { text_contains = 'Done' }\n")
	u.run(2, "check").says("tasks.toml:5", `"check"`)
	u.write("tasks.toml", task+"check = { text_contains = 'Done' }\n")
	u.run(0, "check")
}

func TestAKilledStudyGoesOnWhereItStopped(t *testing.T) {
	u := newUser(t)
	site := testkit.Serve(t, map[string]string{"/": `<h1></h1><script>
		document.querySelector("h1").append("=visit " + (localStorage.visits = +(localStorage.visits ?? 0) + 1))</script>`})
	text := fmt.Sprintf("[study]\nseeds = 8\n[[tasks]]\nid = '=1+1'\nurl = '%s/?seed={{seed}}'\ngoal = 'read the heading'\ncheck.answer_equals = '=visit 1'\n", site.URL)
	u.write("harness.toml", text)

	first := u.command("eval", "--out", "s")
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "two episodes", func() bool {
		journal, _ := os.ReadFile(filepath.Join(u.dir, "s", "journal.jsonl"))
		return strings.Count(string(journal), "\n") >= 2
	})
	_ = first.Process.Kill()
	_ = first.Wait()
	kept := u.read("s/journal.jsonl")
	ended := u.episodesIn("s/journal.jsonl")
	u.write("s/journal.jsonl", kept+`{"arm":"default","task":"=1+1","se`)

	u.run(0, "eval", "--out", "s", "--seeds", "9").says(fmt.Sprintf("Episodes to run: %d of 9", 9-len(ended)), "9/9")
	if all := u.episodesIn("s/journal.jsonl"); len(all) != 9 || !strings.HasPrefix(u.read("s/journal.jsonl"), kept) {
		t.Errorf("the journal has %d episodes", len(all))
	}
	for _, e := range ended {
		if visits := site.Requests(fmt.Sprintf("GET / seed=%d", e.Seed)); len(visits) != 1 {
			t.Errorf("seed %d was run %d times", e.Seed, len(visits))
		}
	}
	rows, err := csv.NewReader(strings.NewReader(u.read("s/episodes.csv"))).ReadAll()
	if err != nil || len(rows) != 10 || rows[9][1] != "'=1+1" || rows[9][2] != "9" || !strings.Contains(strings.Join(rows[1], ","), ",'=visit 1,") {
		t.Errorf("got %q, %v", rows, err)
	}

	u.write("harness.toml", text+"[budget]\nsteps = 3\n")
	u.run(2, "eval", "--out", "s").says("the arm default has changed")
	u.write("harness.toml", strings.Replace(text, "visit 1", "visit 2", 1))
	u.run(2, "eval", "--out", "s").says("the task =1+1 has changed")
	u.write("report.html", "mine")
	u.run(2, "eval", "--out", ".").says("report.html would be written over")
}

func TestOutcomesComeFromChecksAndFaultsAreApart(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.write("always.wasm", cannedPlugin(`{"verdict":"complete"}`, sdk.Strategy{Role: sdk.Judge, Name: "always"}))
	task := func(id, page, goal, more string) string {
		return fmt.Sprintf("[[tasks]]\nid = %q\nurl = %q\ngoal = %q\n%s\n", id, site.URL+page, goal, more)
	}
	u.write("harness.toml", "[plugins.judge]\nuse = './always.wasm'\n"+
		task("right", "/", booking, "approve = [{host = '127.0.0.1', name = '*'}]\ncheck = {text_contains = 'Table held', url_contains = '/book'}")+
		task("wrong", "/", "read the heading", "check = {answer_contains = 'tab', elements = [{name = 'Quiet corner', states = 'checked'}], script = 'nothing.here'}")+
		task("unapproved", "/", booking, "check.text_contains = 'Table held'")+
		task("unreadable", "/", "Ponder", "check.script = '-0.5'")+
		task("missing", "/nowhere", "read the heading", "check.text_absent = 'x'")+
		task("typo", "/", "read the heading", "check.script = '1 +'"))
	sum := decoded[study.Summary](t, u.run(0, "eval", "--out", "s", "--json").says("--retry-faults").stdout)
	if a := sum.Arms[0]; a.Success != 0.25 || a.Episodes != 6 || a.Judge != (study.Agreement{Verdicts: 2, Agreed: 1, FalseComplete: 1}) {
		t.Errorf("got %+v", a)
	}
	for i, e := range u.episodesIn("s/episodes.jsonl") {
		want := []string{
			"passed ",
			`failed the page has no element "Quiet corner" that is checked; the answer lacks "tab"; the script threw`,
			`stopped the page does not show "Table held"`, "failed the reward is -0.5", "fault the start page answered with HTTP status 404", "fault the check's script",
		}[i]
		if got := string(e.Outcome) + " " + e.Detail; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", e.Task, got, want)
		}
	}

	// A task that only ever had faults may be mended. A plugin may not change.
	u.write("harness.toml", strings.Replace(u.read("harness.toml"), "1 +", "1 + 1", 1))
	u.run(0, "eval", "--out", "s", "--retry-faults").says("Episodes to run: 2 of 6", "2/5")
	u.write("always.wasm", cannedPlugin(`{"verdict":"uncertain"}`, sdk.Strategy{Role: sdk.Judge, Name: "always"}))
	u.run(2, "eval", "--out", "s").says("has changed")
	u.write("harness.toml", u.read("harness.toml")+"[arms.b.plugins.distill]\nuse = 'compcat'\n")
	u.run(2, "eval", "--out", "t").says("harness.toml:", "arm b", `did you mean "compact"`)
}

// The server is scripted, so this shows who is asked and what is counted, and nothing of quality.
func TestRolesHaveTheirOwnModelsAndOneGraderServesAllArms(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	server := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		text := map[string]string{"planner": "The Lantern", "other": "The Lamp", "judge": `{"verdict": "complete", "reason": "fine"}`}[r.Model]
		if r.Model == "other" && r.Tools != nil {
			return modeltest.Reply{Status: 400, Text: "tools are not supported"}
		}
		if r.Model == "grader" {
			if text = "It is wrong.\nGRADE: failure"; strings.Contains(r.Last(), `"answer":"The Lantern"`) {
				text = "GRADE: failure would be unfair.\n**GRADE: success**"
			}
		}
		return modeltest.Reply{Text: text, Usage: sdk.Usage{Input: 1000, Output: len(r.Model)}}
	})
	var text string
	for name, price := range map[string]int{"planner": 1, "other": 2, "judge": 10, "grader": 100} {
		text += fmt.Sprintf("[models.%s]\nprovider = 'openai'\nname = %[1]q\nbase_url = %q\ninput_price = %d\n", name, server.URL, price)
	}
	u.write("harness.toml", text+"[study]\ntask_files = 'voyager.jsonl'\ngrader = 'grader'\n[plugins.judge]\nmodel = 'judge'\n[arms.a]\nmodel = 'planner'\n[arms.b]\nmodel = 'other'\n")
	u.write("voyager.jsonl", fmt.Sprintf(`{"web_name": "Lantern", "id": "Lantern--0", "ques": "What is the place called?", "web": %q}`, site.URL))
	u.run(0, "eval", "--out", "s").says("2 of the 2 outcomes are model-graded", `b: in 1 of 1 episodes, tool calls go as with tool_calls = "text"`)
	var got [][]any
	for _, e := range u.episodesIn("s/episodes.jsonl") {
		got = append(got, []any{e.Outcome, e.ModelGraded, e.Verdict, e.Roles[sdk.Plan].Usage.Output, e.Roles[sdk.Judge].Usage.Output, fmt.Sprintf("%.3f %.3f", e.Cost, e.Grader.Cost)})
	}
	if diff := cmp.Diff([][]any{{study.Passed, true, sdk.Complete, 7, 5, "0.011 0.100"}, {study.Failed, true, sdk.Complete, 5, 5, "0.012 0.100"}}, got); diff != "" {
		t.Error(diff)
	}
	u.run(0, "rescore", "s", "--plugin", "judge=webjudge").says("accuracy   50.0%", "2000 tokens in")
}

func TestMiniWoBRunsWithSeedsAndItsOwnReward(t *testing.T) {
	u := newUser(t)
	u.write("harness.toml", fmt.Sprintf("[study]\nminiwob = ['click-button', 'enter-text-2']\nminiwob_dir = %q\nseeds = 2\n[arms.a]\n[arms.b]\n", testkit.Tool(t, "miniwob")))
	u.run(0, "eval", "--out", "s")
	all := u.episodesIn("s/episodes.jsonl")
	for i, e := range all {
		// The second task wants its text in another case, which steps refuses to guess at.
		if want := []float64{1, 0}[i/4]; *e.Reward != want || e.Goal != all[i&^1].Goal || e.Goal == all[i^2].Goal {
			t.Errorf("%s has the reward %v, for %q", e.Key, *e.Reward, e.Goal)
		}
	}
	if calls := u.read("s/" + all[0].Dir() + "/calls.jsonl"); len(all) != 8 || strings.Contains(strings.ToLower(calls), "reward") {
		t.Errorf("of %d episodes, the first showed its plugins:\n%s", len(all), calls)
	}
	u.write("harness.toml", strings.Replace(u.read("harness.toml"), "click-button", "click-buton", 1))
	u.run(2, "eval", "--out", "t").says("harness.toml:2", `did you mean "click-button"`)
}
