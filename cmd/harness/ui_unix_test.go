//go:build unix

package main

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestUI(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.run(2, "ui", "--port", "70000").says("1 to 65535")
	u.run(2, "ui", "read the title").says("A goal is given in the page")

	cmd := u.command("ui", "--url", site.URL, "--out", "records")
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("it did not start", err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\?token=\w{26,}\n$`).MatchString(line) {
		t.Fatalf("it printed %q", line)
	}
	page, _ := url.Parse(strings.TrimSpace(line))
	u.run(2, "ui", "--port", page.Port()).says("another --port")

	started, err := http.Post(page.JoinPath("api/start").String(), "application/json", strings.NewReader(`{"goal": "click Hold a table"}`))
	if err != nil || started.Body.Close() != nil || started.StatusCode != http.StatusNoContent {
		t.Fatal(started, err)
	}
	events, err := http.Get(page.JoinPath("api/events").String())
	if err != nil {
		t.Fatal(err)
	}
	defer events.Body.Close()
	for lines := bufio.NewScanner(events.Body); !strings.Contains(lines.Text(), `"element":"button \"Hold a table\""`); {
		if !lines.Scan() {
			t.Fatal("the action was never put to the person")
		}
	}

	// Ctrl-C stops the run, and leaves its record whole.
	if err := cmd.Process.Signal(os.Interrupt); err != nil || cmd.Wait() != nil {
		t.Errorf("it ended as %v, %v", cmd.ProcessState, err)
	}
	runs, _ := os.ReadDir(u.dir + "/records")
	if len(runs) != 1 || !strings.Contains(u.read("records/"+runs[0].Name()+"/result.json"), `"cancelled"`) || site.Requests("POST") != nil {
		t.Errorf("got the records %v, and the site got %q", runs, site.Requests("POST"))
	}
}
