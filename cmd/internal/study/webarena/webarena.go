// Package webarena makes tasks of those in the Python package webarena-verified, and has that package's evaluator check them.
package webarena

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the script and the schema
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

var (
	//go:embed bridge.py
	bridge string
	//go:embed response.json
	responseSchema string
)

const (
	prefix       = "webarena/"
	instructions = "You are signed in. End with the JSON of the answer's schema in every case: if the goal cannot be reached, say so in its status."
)

// cookies are those that the evaluator reads. One holds a shop's messages, and the other the map's choice of engine.
var cookies = []string{"mage-messages", "_osm_directions_engine"}

// A Benchmark is the package, with the user's sites.
type Benchmark struct {
	// Python has the package. Empty is python3.
	Python string
	Sites
	// SignedIn says that the user gives the sign-in state.
	SignedIn bool
}

// IDs returns the tasks' ids for the benchmark's own, which are numbers.
func IDs(given []string) (ids []string) {
	for _, id := range given {
		ids = append(ids, prefix+strings.TrimPrefix(id, prefix))
	}
	return ids
}

// command leaves the present folder off the module path, and reads and writes UTF-8 on every system.
func (b Benchmark) command(args ...string) []string {
	return append([]string{cmp.Or(b.Python, "python3"), "-P", "-X", "utf8", "-c", bridge}, args...)
}

// Checker returns the study's.
func (b Benchmark) Checker() []string {
	urls, _ := json.Marshal(b.Sites) // they are strings
	return b.command("score", string(urls))
}

// Record has an arm keep what the evaluator reads.
func Record(r *config.Record) {
	r.HAR, r.HARCookies = true, slices.Concat(r.HARCookies, cookies)
}

type task struct {
	ID        int
	Sites     []string
	StartURLs []string `json:"start_urls"`
	Intent    string
	Kind      string
	Hard      bool
}

// Tasks returns all of them. Each one's first tag names its sites.
func (b Benchmark) Tasks(ctx context.Context) (tasks []config.StudyTask, _ error) {
	var all []task
	var stderr bytes.Buffer
	command := b.command("tasks")
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &all)
	}
	if err != nil {
		said := strings.TrimSpace(stderr.String())
		return nil, fmt.Errorf("%s cannot load WebArena-Verified (%s); run `pip install webarena-verified` with Python 3.11 or later, and name that Python in webarena_python",
			command[0], cmp.Or(said[strings.LastIndex(said, "\n")+1:], err.Error()))
	}
	for _, t := range all {
		tasks = append(tasks, b.task(t))
	}
	return tasks, nil
}

func (b Benchmark) task(t task) config.StudyTask {
	out := config.StudyTask{
		ID: prefix + strconv.Itoa(t.ID), Tags: []string{strings.Join(slices.Sorted(slices.Values(t.Sites)), "+"), t.Kind},
		Goal: t.Intent, Instructions: instructions, Schema: responseSchema, URL: b.render(t.StartURLs[0]),
		// Nothing on these sites is real.
		Allow: config.AllowOnly(b.hosts()), Autonomy: guard.HighAutonomy,
	}
	if t.Hard {
		out.Tags = append(out.Tags, "hard")
	}
	for _, page := range t.StartURLs[1:] {
		out.Tabs = append(out.Tabs, b.render(page))
	}
	for _, host := range out.Allow {
		out.Approve = append(out.Approve,
			guard.StandingApproval{Host: host, Name: "*"}, guard.StandingApproval{Host: host, Endpoint: "/**"},
			guard.StandingApproval{Host: host, Name: "*", Actions: []sdk.ActionKind{sdk.Navigate, guard.Leave}})
	}
	for _, name := range t.Sites {
		if site := sites[name]; site.user != "" && !b.SignedIn {
			out.SignIn = append(out.SignIn, site.signIn(b.Sites[name]))
		}
	}
	return out
}
