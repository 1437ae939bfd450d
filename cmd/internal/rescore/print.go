package rescore

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/terminal"
)

const shownDifferences = 5

func (r Rate) String() string {
	return fmt.Sprintf("%.1f%%  %d/%d, 95%% interval %.1f to %.1f", 100*r.Rate, r.Hits, r.Of, 100*r.Interval.Low, 100*r.Interval.High)
}

// Print writes the result for a person.
func (r *Result) Print(out io.Writer) {
	say := terminal.Sayer(out)
	say("%s %s: %d decisions of %d runs, in %.1f s", r.Role, r.title(), r.Decisions, r.Runs, r.Seconds)
	if r.Recall.Of > 0 {
		say("  recall     %s%s", r.Recall, ownIf(r.RecordedRecall.Of > 0, " views: %.1f%%", 100*r.RecordedRecall.Rate))
	}
	if r.NoRefs > 0 {
		say("  warning    %d of those views have no ref, so a planner could name nothing in them; write each as @e3 or e3", r.NoRefs)
	}
	if r.MaxTokens > 0 {
		say("  tokens     %.0f a view, at most %d%s", r.Tokens, r.MaxTokens, ownIf(r.RecordedTokens > 0, ": %.0f", r.RecordedTokens))
	}
	for i, name := range []string{"agreement", "accuracy", "flagged"} {
		if rate := []Rate{r.Agreement, r.Accuracy, r.Flagged}[i]; rate.Of > 0 {
			say("  %-10s %s", name, rate)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		say("  %-10s %.4g on average", name, r.Metrics[name])
	}
	if r.HTMLFromTree > 0 {
		say("  warning    in %d decisions the HTML was made from the tree, which has fewer attributes; record with html = true under [record]", r.HTMLFromTree)
	}
	say("  time       %.2f ms a decision", r.Millis)
	if r.Usage.Input > 0 {
		say("  model      %d tokens in, %d out", r.Usage.Input, r.Usage.Output)
	}
	if r.Errors > 0 {
		say("  errors     %d", r.Errors)
	}
	if r.Unsuccessful > 0 {
		say("  left out   %d runs that did not succeed; --all takes them too", r.Unsuccessful)
	}
	if n := len(r.Unreadable); n > 0 {
		say("  left out   %d runs or lines that cannot be read, such as: %s", n, r.Unreadable[0])
	}
	for _, d := range r.Differences[:min(len(r.Differences), shownDifferences)] {
		got, _, _ := strings.Cut(d.Got, "\n")
		where := fmt.Sprintf("--run %s --step %d", d.Run, d.Step)
		if d.labelled {
			where = fmt.Sprint("line ", d.Step)
		}
		say("  %s: %s", where, strings.TrimPrefix(fmt.Sprintf("%.120s, but %.200s", d.Recorded, got), ", but "))
	}
	if len(r.Differences) > shownDifferences {
		say("  --decisions FILE lists them all.")
	}
}

func (r *Result) title() string {
	parts := append([]string{r.Plugin}, r.Set...)
	if r.Budget != nil {
		parts = append(parts, fmt.Sprint("budget ", *r.Budget))
	}
	return strings.Join(parts, ", ")
}

// ownIf gives the runs' own figure, which a labelled set lacks.
func ownIf(recorded bool, format string, figure float64) string {
	if !recorded {
		return ""
	}
	return fmt.Sprintf(" (the runs' own"+format+")", figure)
}
