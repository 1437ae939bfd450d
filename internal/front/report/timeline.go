package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// A frame is a page as it stood, with what was decided and done on it. The
// record numbers the page and the decision by the steps before, and the action
// by its own, so frame n holds the plans of step n and the action of step n+1.
type frame struct {
	Name, Action string
	URL, Title   string
	Picture      *picture
	Entries      []entry

	screenshot, capture string
	view                string  // the latest
	done                []entry // what came of the action
	changes             []string
}

// An entry is a line of a frame.
type entry struct {
	Who, Tag   string
	Code, Text string
	Notes      []string
	View       string
}

type timeline struct {
	dir, goal    string
	began, ended time.Time
	frames       []*frame
	problems     []string

	byStep    map[int]*frame
	exchanges map[asker][]record.Exchange // those not yet shown
}

type asker struct {
	step int
	role sdk.Role
}

// readTimeline makes what it can of a record, and lists the rest as problems.
func readTimeline(dir string) *timeline {
	t := &timeline{dir: dir, byStep: map[int]*frame{}, exchanges: map[asker][]record.Exchange{}}
	if err := record.CheckFormat(dir); err != nil {
		t.problems = append(t.problems, "The record cannot be read in full: "+err.Error())
	}
	for _, x := range lines[record.Exchange](t, dir, record.ModelFile) {
		t.exchanges[asker{x.Step, x.Role}] = append(t.exchanges[asker{x.Step, x.Role}], x)
	}
	for _, call := range lines[record.Call](t, dir, record.CallsFile) {
		t.addCall(call)
	}
	for _, event := range lines[record.Event](t, dir, record.EventsFile) {
		t.addEvent(event)
	}
	before := &frame{}
	for _, step := range slices.Sorted(maps.Keys(t.byStep)) {
		f := t.byStep[step]
		if f.finish(dir, step); len(f.Entries) == 0 && f.screenshot == "" && f.URL == "" {
			continue
		}
		if f.capture == "" && f.URL == "" { // after a step that left the page alone
			f.URL, f.Title = before.URL, before.Title
		}
		t.frames, before = append(t.frames, f), f
	}
	return t
}

func lines[T any](t *timeline, dir, file string) []T {
	all, err := record.Lines[T](dir, file)
	if err != nil {
		t.problems = append(t.problems, err.Error())
	}
	return all
}

func (t *timeline) at(step int) *frame {
	if t.byStep[step] == nil {
		t.byStep[step] = &frame{}
	}
	return t.byStep[step]
}

var rulings = map[guard.Outcome]string{guard.Allow: "allowed", guard.RequireApproval: "needs approval", guard.Block: "blocked"}

func (t *timeline) addEvent(e record.Event) {
	t.began, t.ended = cmp.Or(t.began, e.Time), e.Time
	switch e.Type {
	case "capture":
		t.at(e.Step).capture = e.File
	case "screenshot":
		// A step's own picture is of the page that was judged; the last comes after the check.
		if f := t.at(e.Step); f.screenshot == "" || e.File != "screenshots/last.jpg" {
			f.screenshot = e.File
		}
	case "hand_over":
		f := t.at(e.Step)
		f.done = append(f.done, entry{Who: "Hand-over", Text: e.Message})
	case "decision":
		if f, d := t.at(e.Step-1), e.Decision; d != nil {
			f.Action = e.Tool + " " + e.Target
			f.done = append(f.done, entry{Who: "Guard", Tag: cmp.Or(rulings[d.Outcome], string(d.Outcome)), Text: riskOf(d), Notes: d.Reasons})
		}
	case "step":
		f := t.at(e.Step - 1)
		effect := entry{Who: "Effect", Tag: cmp.Or(string(e.Effect), "done"), Notes: f.changes}
		if e.Failure != nil {
			effect.Tag, effect.Text = "failed", fmt.Sprintf("%s: %s", e.Failure.Code, e.Failure.Message)
		}
		f.Action, f.done = e.Tool+" "+e.Target, append(f.done, effect)
	}
}

func riskOf(d *guard.Decision) string {
	words := []string{fmt.Sprint(d.Risk)}
	for _, flag := range d.Flags {
		words = append(words, fmt.Sprint(flag))
	}
	return "risk: " + strings.Join(words, ", ")
}

func (f *frame) finish(dir string, step int) {
	f.Entries = append(f.Entries, f.done...)
	switch {
	case step < 0:
		f.Name = "Start"
	case f.Action == "":
		f.Name = "End"
	default:
		f.Name = fmt.Sprint("Step ", step+1)
	}
	if f.URL == "" && f.capture != "" {
		if page, err := record.ReadCapture(dir, f.capture); err == nil {
			f.URL, f.Title = page.URL, page.Title
		}
	}
}
