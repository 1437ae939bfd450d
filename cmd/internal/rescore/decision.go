package rescore

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/table"
)

// A decision is one that a candidate has made, with its measures. One that does not apply is nil.
type decision struct {
	source *Source
	step   int // or the line of a labelled set
	// recorded and got describe what the run did and what the candidate did.
	recorded, got, failure string

	recall, recordedRecall, agreement, accuracy, flagged *bool
	tokens, recordedTokens                               *int
	millis                                               float64
	metrics                                              map[string]float64
	noRefs, fromTree                                     bool
}

func (r *Result) row(d *decision) (row table.Row) {
	s := d.source
	row.Add("role", r.Role, "plugin", r.Plugin, "set", r.Set, "budget", r.Budget, "run", s.Dir, "arm", s.Arm, "task", s.Task, "seed", s.Seed, "tags", s.Tags,
		"step", d.step, "recorded", d.recorded, "got", d.got, "error", d.failure, "recall", d.recall, "recorded_recall", d.recordedRecall,
		"agreement", d.agreement, "accuracy", d.accuracy, "flagged", d.flagged, "tokens", d.tokens, "recorded_tokens", d.recordedTokens, "millis", d.millis)
	metrics := map[string]float64{}
	for name, value := range d.metrics {
		metrics[string(r.Role)+"."+name] = value
	}
	return slices.Concat(row, table.Sorted(metrics))
}

// WriteDecisions writes a row for each decision of each result, as CSV or else as JSON Lines.
func WriteDecisions(out io.Writer, results []*Result, asCSV bool) error {
	rows := func(yield func(table.Row, error) bool) {
		for _, r := range results {
			for _, d := range r.decisions {
				if !yield(r.row(d), nil) {
					return
				}
			}
		}
	}
	if asCSV {
		return table.WriteCSV(out, new(Result).row(&decision{source: &Source{}}), rows)
	}
	enc := json.NewEncoder(out)
	for row, err := range rows {
		if err := cmp.Or(err, enc.Encode(row)); err != nil {
			return err
		}
	}
	return nil
}
