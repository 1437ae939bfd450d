package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmharness/harness/cmd/internal/replay"
	"github.com/wasmharness/harness/internal/model/modeltest"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/testkit"
)

func TestTodoMVCReplaysInNewBrowsersUntilItIsChanged(t *testing.T) {
	u := newUser(t)
	if err := os.CopyFS(filepath.Join(u.dir, "app"), os.DirFS(filepath.Join(testkit.Tool(t, "todomvc"), "examples", "vanillajs"))); err != nil {
		t.Fatal(err)
	}
	u.write("record.toml", "[task]\nserve = 'app'\n")
	u.run(0, "run", "--config", "record.toml", "--approve-all", "--out", "run",
		`type "Buy milk" into What needs to be done, press Enter, type "Walk dog", press Enter, check "Walk dog", click Active, read left`)
	for range 3 {
		if out := u.run(0, "replay", "run", "--autonomy", "high_autonomy").says("6 edges", "each state was the recorded one"); out.stdout != "1 item left\n" {
			t.Errorf("the answer is %q", out.stdout)
		}
	}
	u.run(0, "replay", "run", "--approve-all", "--set", "edge-3=Feed cat", "--then", `expect no "Feed cat", click Completed, read "Feed"`).says("Feed cat\n")

	// The count says "item" first when one to-do has been added, which the third edge finds.
	u.write("app/js/template.js", strings.Replace(u.read("app/js/template.js"), "</strong> item", "</strong> thing", 1))
	out := u.run(1, "replay", "run", "--approve-all", "--json").says("stopped at edge-3", `- text "1 item left"`, `+ text "1 thing left"`)
	report := decoded[replay.Report](t, out.stdout).Replay
	if report.Index != 2 || report.EdgesReplayed != 2 || report.Reason != replay.StateMismatch {
		t.Errorf("got %+v", report)
	}
	if out := u.run(0, "replay", "run/trace.json", "--approve-all", "--tolerant").says("pages that differ"); out.stdout != "1 thing left\n" {
		t.Errorf("it did not read the answer again: %q", out.stdout)
	}
}

func TestReplayChecksWhatTheGoalExpectsAndWritesItsFile(t *testing.T) {
	const page = `<input id=n aria-label=Name><button onclick="p.textContent = n.value == 'Eve' ? 'Waiting list' : 'Held for ' + n.value">Hold</button><p id=p></p>` +
		`<button onclick="p.textContent = 'Bye'">Close</button><table><tr><th>A<th>B<tr><td>1<td>2</table>`
	u, site := newUser(t), newChangingSite(t, page)
	u.write("harness.toml", "[task]\noutput = 'o.csv'\n[guard]\nautonomy = 'high_autonomy'\n[plugins.plan.steps]\ntimeout_ms = 100\n")
	u.run(0, "run", "--url", site.url, "--out", "run", `type "Ida" into Name, click Hold, expect "Held for Ida", click Close, extract the table`)
	if err := os.Remove(filepath.Join(u.dir, "o.csv")); err != nil {
		t.Fatal(err)
	}
	u.run(1, "replay", "run", "--set", "Name=Eve").says("expectation_failed at edge-2", "Held for")
	u.run(0, "replay", "run", "--set", "Name=Bo").says("written to")
	if got := u.read("o.csv"); !strings.Contains(got, "1,2") {
		t.Errorf("the file has %q", got)
	}
}

// A changingSite serves whatever page it was last given, and notes what is posted.
type changingSite struct {
	sync.Mutex
	url, page string
	posts     []string
}

func newChangingSite(t *testing.T, page string) *changingSite {
	s := &changingSite{page: page}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		defer s.Unlock()
		if _ = r.ParseForm(); r.Method == http.MethodPost {
			s.posts = append(s.posts, r.PostForm.Encode())
			fmt.Fprint(w, "<!doctype html><h1>Done</h1>")
		}
		fmt.Fprint(w, "<!doctype html>", s.page)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *changingSite) show(page string) {
	s.Lock()
	defer s.Unlock()
	s.page = page
}

func (s *changingSite) got(t *testing.T, want ...string) {
	t.Helper()
	s.Lock()
	defer s.Unlock()
	if !slices.Equal(s.posts, want) {
		t.Errorf("the site got %q, want %q", s.posts, want)
	}
	s.posts = nil
}

func TestATolerantReplayKeepsToItsRowAndAsksAgain(t *testing.T) {
	rows := func(numbers ...int) (page string) {
		for _, n := range numbers {
			page += fmt.Sprintf("<li>Invoice %d <button name=delete value=%[1]d>Delete</button>", n)
		}
		return "<form method=post><ul>" + page + "</ul></form>"
	}
	u, site := newUser(t), newChangingSite(t, rows(6, 7, 8))
	u.run(0, "run", `click Delete near "Invoice 7"`, "--url", site.url, "--approve-all", "--out", "run")
	site.got(t, "delete=7")
	u.run(4, "replay", "run", "--autonomy", "high_autonomy").says("needs approval")
	site.show(rows(7, 8, 9))
	u.run(0, "replay", "run", "--tolerant", "--approve-all")
	site.got(t, "delete=7")
	site.show(rows(8))
	u.run(1, "replay", "run", "--tolerant", "--approve-all").says("too grave for a guess")
	site.got(t)
}

func TestAReplayIsGivenNewValuesAndSecrets(t *testing.T) {
	u, site := newUser(t), newChangingSite(t, "<form method=post><label>Guest <input name=g></label><label>Password <input type=password name=p></label><button>Go</button></form>")
	u.run(0, "run", `type "Ida" into Guest, type "hunter22" into Password, click Go`, "--url", site.url, "--approve-all", "--out", "run")
	u.run(2, "replay", "run", "--approve-all").says("the secret PASSWORD", "--set PASSWORD=VALUE")
	u.run(2, "replay", "run", "--set", "Gest=Bo").says(`did you mean "Guest"`)
	site.got(t, "g=Ida&p=hunter22")
	u.run(0, "replay", "run", "--approve-all", "--set", "guest=Bo = Cy", "--set", "PASSWORD=opensesame", "--out", "again").lacks("opensesame")
	site.got(t, "g=Bo+%3D+Cy&p=opensesame")
	if strings.Contains(u.read("again/trace.json"), "opensesame") {
		t.Error("the new trace has the password")
	}
	u.write("broken.json", "\ufeff{\r\n\"edges\": [,]}")
	u.run(2, "replay", "broken.json").says("broken.json", "line 2")
	u.run(2, "replay", "run/result.json").says("no list of edges")
}

func TestAFolderOfRunsReplaysItsLatestOriginal(t *testing.T) {
	u, site := newUser(t), newChangingSite(t, "<form method=post><label>Hours <input name=h></label><button>Log</button></form>")
	// The later run's name sorts first.
	u.run(0, "run", `type "1" into Hours, click Log`, "--url", site.url, "--approve-all", "--out", "runs/monday")
	u.run(0, "run", `type "8" into Hours, click Log`, "--url", site.url, "--approve-all", "--out", "runs/friday")
	site.got(t, "h=1", "h=8")

	u.run(0, "replay", "runs", "--approve-all", "--set", "Hours=3", "--then", `expect "Done"`, "--out", "runs/replays/then")
	u.run(0, "replay", "runs", "--approve-all", "--set", "Hours=4", "--out", "runs/replays/unmarked")
	if err := os.Remove(filepath.Join(u.dir, "runs/replays/unmarked", record.ReplayFile)); err != nil {
		t.Fatal(err)
	}
	u.run(0, "replay", "runs", "--approve-all").says("friday")
	site.got(t, "h=3", "h=4", "h=8")

	u.run(2, "replay", "runs/replays", "--approve-all").says("only replays", "unmarked")
	u.run(0, "replay", "runs/replays/then", "--approve-all")
	site.got(t, "h=3")
}

func TestAHealedReplaySavesATraceThatReplays(t *testing.T) {
	const form = "<form method=post><label>Guest <input name=g></label>%s</form>"
	u, site := newUser(t), newChangingSite(t, fmt.Sprintf(form, "<button>Send</button>"))
	u.run(0, "run", `type "Ida" into Guest, click Send, expect "Done", click Send`, "--url", site.url, "--approve-all", "--out", "run")
	site.got(t, "g=Ida", "g=")

	site.show(fmt.Sprintf(form, "<p>New!<button>Send it</button>"))
	u.run(0, "replay", "run", "--approve-all", "--heal", "--save", "healed.json").says("stopped at edge-1", "repaired trace: healed.json")
	u.run(0, "replay", "healed.json", "--approve-all").says("3 edges")
	site.got(t, "g=Ida", "g=", "g=Ida", "g=")

	// Now the page differs only after the form has been sent.
	u.write("late.json", strings.Replace(u.read("healed.json"), `"edge-3","state_before":"sha256:`, `"edge-3","state_before":"sha256:0`, 1))
	u.run(1, "replay", "late.json", "--approve-all", "--heal").says("cannot be healed")
	site.got(t, "g=Ida")

	// The model is scripted: this shows that it goes on from the page, and that no other replay asks it.
	model := modeltest.New(t, modeltest.Script(modeltest.Call("click", `{"ref":"button"}`), modeltest.Reply{Text: "Sent twice."}))
	u.write("harness.toml", fmt.Sprintf("[model]\nprovider = 'openai'\nname = 'm'\nbase_url = %q\n[plugins.judge]\nuse = 'rules'\n", model.URL))
	u.run(0, "replay", "late.json", "--approve-all", "--heal", "--save", "healed.json").says("react takes over")
	u.run(0, "replay", "healed.json", "--approve-all").says("3 edges")
	if site.got(t, "g=Ida", "g=", "g=Ida", "g="); len(model.Requests()) != 2 {
		t.Errorf("the model was asked %d times", len(model.Requests()))
	}
}
