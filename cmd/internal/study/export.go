package study

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/table"
	"github.com/wasmharness/harness/internal/atomicfile"
	"github.com/wasmharness/harness/sdk"
)

// Export writes the summary, JSON Lines and CSV files from the journal, and returns the summary.
func (w *Writer) Export() (Summary, error) {
	sum, err := w.Summarize()
	if err != nil {
		return sum, err
	}
	return sum, cmp.Or(
		atomicfile.WriteJSON(w.path(summaryFile), sum),
		atomicfile.Stream(w.path(linesFile), 0o600, w.writeLines),
		atomicfile.Stream(w.path(csvFile), 0o600, w.writeCSV))
}

// settings returns those of each arm, by its name.
func (s *Study) settings() map[string]map[string]any {
	all := map[string]map[string]any{}
	for _, arm := range s.Arms {
		all[arm.Name] = arm.Settings()
	}
	return all
}

func (s *Study) writeLines(out io.Writer) error {
	enc, settings := json.NewEncoder(out), s.settings()
	enc.SetEscapeHTML(false)
	for e, err := range s.Episodes() {
		if err == nil {
			err = enc.Encode(struct {
				Episode
				Record   string             `json:"record"`
				Metrics  map[string]float64 `json:"metrics,omitempty"`
				Settings map[string]any     `json:"settings"`
			}{e, e.Dir(), e.Metrics(), settings[e.Arm]})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func cellsOf(e Episode, settings map[string]any) (row table.Row) {
	row.Add("arm", e.Arm, "task", e.Task, "seed", e.Seed, "outcome", e.Outcome, "model_graded", e.ModelGraded, "reward", e.Reward,
		"status", e.Status, "verdict", e.Verdict, "steps", e.Steps, "input_tokens", e.Usage.Input, "cached_tokens", e.Usage.Cached,
		"output_tokens", e.Usage.Output, "view_tokens", e.ViewTokens, "cost", e.Cost, "millis", e.Millis)
	for _, role := range sdk.Roles() {
		used := e.Roles[role]
		row.Add(string(role)+"_millis", float64(int(used.Millis*10))/10, string(role)+"_tokens", used.Usage.Input+used.Usage.Output)
	}
	row.Add("goal", e.Goal, "answer", e.Answer, "reason", e.Reason, "detail", e.Detail, "record", e.Dir(), "tags", e.Tags)
	return slices.Concat(row, table.Sorted(e.Metrics()), table.Sorted(settings))
}

func (s *Study) writeCSV(out io.Writer) error {
	settings := s.settings()
	return table.WriteCSV(out, cellsOf(Episode{}, nil), func(yield func(table.Row, error) bool) {
		for e, err := range s.Episodes() {
			if !yield(cellsOf(e, settings[e.Arm]), err) {
				return
			}
		}
	})
}
