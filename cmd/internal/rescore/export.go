package rescore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// origin begins each exported line.
type origin struct {
	Episode string `json:"episode"` // its record
	*study.Key
	Tags      []string `json:"tags,omitempty"`
	Succeeded bool     `json:"succeeded"`
	Step      int      `json:"step"`
}

func (s Source) origin(step int) origin {
	o := origin{Episode: s.Dir, Tags: s.Tags, Succeeded: s.Succeeded, Step: step}
	if s.Task != "" {
		o.Key = &s.Key
	}
	return o
}

// A stepLine is one turn of a run. With its Page, it is a line of a labelled set.
type stepLine struct {
	origin
	Goal    string     `json:"goal"`
	URL     string     `json:"url"`
	Title   string     `json:"title"`
	View    string     `json:"view"`
	History []sdk.Step `json:"history"`
	// Calls are what came of the planner's reply, and Done is its claim if it made one.
	Calls      []sdk.Step `json:"calls"`
	Done       *sdk.Done  `json:"done,omitempty"`
	Target     []sdk.Ref  `json:"target"`
	Capture    string     `json:"capture"`
	Screenshot string     `json:"screenshot,omitempty"`
	Page       *sdk.Page  `json:"page,omitempty"`
	HTML       string     `json:"html,omitempty"`
}

// An Exporter writes episodes as JSON Lines.
type Exporter struct {
	enc *json.Encoder
}

// NewExporter returns one that writes to out.
func NewExporter(out io.Writer) Exporter {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	return Exporter{enc}
}

func (s Source) open() (*recorded.Run, error) {
	if s.labelled != nil {
		return nil, fmt.Errorf("%s is a file; give a study, a run, or a folder of runs", s.labelled[0].file)
	}
	return recorded.Open(s.Dir)
}

// Steps writes a line for each view that the planner had, with what it did next.
func (e Exporter) Steps(s Source, withPages bool) error {
	run, err := s.open()
	if err != nil {
		return err
	}
	var state struct{ History []sdk.Step }
	_ = record.Read(s.Dir, record.StateFile, &state) // a session with no goal has none
	plans, views := run.Of(sdk.Plan), run.Views()
	for i, v := range views {
		if i+1 < len(views) && views[i+1].Step == v.Step {
			continue
		}
		problem, err := run.Problem(v.Decision, "")
		if err != nil {
			return err
		}
		line := stepLine{
			origin: s.origin(v.Step), Goal: cmp.Or(s.Goal, v.Goal), URL: problem.Page.URL, Title: problem.Page.Title, View: recorded.Partial[sdk.View](v.Reply).Text,
			History: append([]sdk.Step{}, problem.History...), Calls: []sdk.Step{}, Target: append([]sdk.Ref{}, v.Targets...),
			Capture: v.Page, Screenshot: record.ScreenshotAt(s.Dir, v.Step),
		}
		for _, d := range plans {
			if d.Step == v.Step {
				reply, from := recorded.Partial[sdk.PlanReply](d.Reply), min(len(problem.History), len(state.History))
				line.Calls, line.Done = append(line.Calls[:0], state.History[from:min(from+len(reply.Calls), len(state.History))]...), reply.Done
			}
		}
		if withPages {
			line.Page, line.HTML = problem.Page, problem.HTML
		}
		if err := e.enc.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// Captures writes a line for each whole page that the record has, as it was captured or as plugins got it.
func (e Exporter) Captures(s Source) error {
	run, err := s.open()
	if err != nil {
		return err
	}
	events, err := record.Lines[record.Event](s.Dir, record.EventsFile)
	if err != nil {
		return err
	}
	for _, d := range run.Of(sdk.Distill) {
		events = append(events, record.Event{Type: "capture", Step: d.Step, File: d.Page})
	}
	written := map[string]bool{"": true}
	for _, event := range events {
		if event.Type != "capture" || written[event.File] {
			continue
		}
		written[event.File] = true
		page, err := record.ReadCapture(s.Dir, event.File)
		if err == nil {
			err = e.enc.Encode(struct {
				origin
				Capture string    `json:"capture"`
				Page    *sdk.Page `json:"page"`
			}{s.origin(event.Step), event.File, page})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.Dir, err)
		}
	}
	return nil
}
