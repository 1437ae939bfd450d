package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmharness/harness/internal/testkit"
)

func TestResumeDoesTheActionOnce(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	const goal = `Type "Ida" into Guest name, click Hold a table, expect "Table held"`
	paused := u.run(exitAwaiting, "run", goal, "--url", site.URL, "--autonomy", "high_autonomy", "--json").says("harness resume .harness/runs/")
	dir := paused.result("awaiting_approval")["dir"].(string)
	if sent := site.Requests("POST"); sent != nil {
		t.Fatalf("sent %q", sent)
	}
	if info, err := os.Stat(filepath.Join(dir, "pause.json")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the pause: %v, %v", info, err)
	}
	u.run(exitUsage, "resume", dir).says("approve")
	u.run(exitUsage, "resume", u.dir, "--approve").says("no record of a run")

	u.write("harness.toml", "[guard]\nautonomy = 'read_only'") // which is not the run's
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if out, err := u.command("resume", dir, "--approve").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	callers.Wait()
	if steps := u.run(exitOK, "resume", dir, "--approve", "--json").says("answered already").result("completed")["steps"]; steps != 2.0 {
		t.Errorf("%v steps", steps)
	}
	if sent := site.Requests("POST"); !slices.Equal(sent, []string{"POST /book guest=Ida&room=Hall"}) {
		t.Errorf("sent %q", sent)
	}
	if _, err := os.Stat(filepath.Join(dir, "pause.json")); err == nil {
		t.Error("the cookies are still there")
	}
	if events := u.read(filepath.Join(dir, "events.jsonl")); strings.Contains(events, "Ida") {
		t.Errorf("the events have typed text:\n%s", events)
	}
	testkit.ReadableRecord(t, dir)

	u.write("harness.toml", "")
	u.run(exitOK, "replay", dir, "--approve-all") // the record is that of one run
}

func TestARunPausesAgainAndAgain(t *testing.T) {
	u := newUser(t)
	if err := os.Mkdir(filepath.Join(u.dir, "site"), 0o700); err != nil {
		t.Fatal(err)
	}
	u.write("site/index.html", `<table><tr><th>Dish<tr><td id=d>Soup</table><label>Note <input></label><button onclick="d.textContent = 'Pie'">Next</button>`)
	u.write("harness.toml", "[task]\nserve = 'site'")
	u.run(exitAwaiting, "run", `extract the table, type "hot" into Note, click Next, extract the table, clear Note`, "--out", "run", "--output", "dishes.csv")

	elsewhere := *u
	elsewhere.dir = t.TempDir()
	dir := filepath.Join(u.dir, "run")
	elsewhere.run(exitAwaiting, "resume", dir, "--pause", "1", "--approve").says(`button "Next"`, "--pause 2")
	elsewhere.run(exitAwaiting, "resume", dir, "--pause", "1", "--approve").says("answered already", "--pause 2")
	elsewhere.run(exitAwaiting, "resume", dir, "--approve", "--json").says("only a run's first pause", "--pause 2 --approve").result("awaiting_approval")
	elsewhere.run(exitAwaiting, "resume", dir, "--pause", "2", "--approve").says("--pause 3")
	elsewhere.run(exitBlocked, "resume", dir, "--deny")
	if rows := u.read("dishes.csv"); rows != "Dish\nSoup\nPie\n" {
		t.Errorf("got %q", rows)
	}

	// As a kill leaves it, between the pause's end and the run's.
	if err := os.Remove(filepath.Join(dir, "result.json")); err != nil {
		t.Fatal(err)
	}
	u.run(exitFailed, "resume", dir, "--approve").says("never repeated")
}
