package compare

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/stats"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

const significance = 0.05

func (c *Comparison) conclude() string {
	if c.Pairs == 0 {
		return "Nothing can be concluded: no task and seed has an outcome on both sides."
	}
	scope, believed := "these "+stringsx.Count(c.Tasks, "task"), c.primaryTest()
	if c.Tasks == 1 {
		scope = "this one task"
	}
	evidence := fmt.Sprintf("%d against %d of %d, %s", c.Other.Passed, c.Baseline.Passed, c.Pairs, PValue(c.P))
	if c.together > 1 {
		evidence += fmt.Sprintf(" adjusted for %d comparisons", c.together)
	}
	if c.Baseline.ModelGraded+c.Other.ModelGraded > 0 {
		evidence += ", with model-graded outcomes"
	}
	caveat := ""
	if len(c.Warnings) > 0 {
		caveat = "; but the studies differ in their tasks or grader, so this does not compare the arms alone"
	}
	// Where tasks have unequal numbers of pairs, the two units can point opposite ways.
	if c.P >= significance || believed.Difference*c.ByPair.Difference <= 0 {
		return fmt.Sprintf("On %s, the results do not tell %s from %s in success (%s); the difference could be from %s points%s.",
			scope, c.Other.Name, c.Baseline.Name, evidence, span(believed.Interval, points), caveat)
	}
	way := "more"
	if believed.Difference < 0 {
		way = "less"
	}
	return fmt.Sprintf("On %s, %s passed %s often than %s, by a margin that chance is unlikely to give (%s)%s.",
		scope, c.Other.Name, way, c.Baseline.Name, evidence, caveat)
}

// A Row is a line of a comparison's table, as it is shown.
type Row struct{ Name, Baseline, Other, Difference, Interval, Test string }

// Rows returns the table, which is empty if there are no pairs.
func (c *Comparison) Rows() []Row {
	if c.Pairs == 0 {
		return nil
	}
	rate := func(s Side) string {
		return fmt.Sprintf("%d/%d, %s (%s)", s.Passed, c.Pairs, Percent(s.Success), span(s.Interval, Percent))
	}
	rows := []Row{c.ByPair.row("Success", rate(c.Baseline), rate(c.Other))}
	if c.ByTask != nil {
		rows = append(rows, c.ByTask.row("Success by task", "", ""))
	}
	return append(rows,
		c.Tokens.row("Model tokens", Amount), c.ViewTokens.row("View tokens", Amount), c.Cost.row("Cost", Amount), c.Millis.row("Time", Duration),
		Row{Name: "Guard stops", Baseline: strconv.Itoa(c.Baseline.Stopped), Other: strconv.Itoa(c.Other.Stopped),
			Difference: signed(Amount)(float64(c.Other.Stopped - c.Baseline.Stopped))})
}

func (t Test) row(name, baseline, other string) Row {
	return Row{name, baseline, other, points(t.Difference) + " points", span(t.Interval, points), fmt.Sprintf("%d better, %d worse, %s", t.Better, t.Worse, PValue(t.P))}
}

func (m Measure) row(name string, format func(float64) string) Row {
	row := Row{Name: name, Baseline: format(m.Baseline), Other: format(m.Other), Difference: signed(format)(m.Difference)}
	if m.Interval != nil && (m.Baseline != 0 || m.Other != 0) {
		row.Interval = span(*m.Interval, signed(format))
	}
	return row
}

// Notes says what was compared, what was left out, and which test to believe.
func (c *Comparison) Notes() []string {
	notes := []string{fmt.Sprintf("%s of episodes, on %s.", stringsx.Count(c.Pairs, "pair"), stringsx.Count(c.Tasks, "task"))}
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	a, b := c.Baseline, c.Other
	if c.FaultPairs > 0 {
		note("Left out for a fault: %s (%d in %s, %d in %s).", stringsx.Count(c.FaultPairs, "pair"), a.Faults, a.Name, b.Faults, b.Name)
	}
	if n := a.Unpaired + b.Unpaired; n > 0 {
		note("Left out for want of a partner: %s (%d of %s, %d of %s).", stringsx.Count(n, "episode"), a.Unpaired, a.Name, b.Unpaired, b.Name)
	}
	if c.Pairs > 0 {
		note("Model-graded: %d of the %d outcomes.", a.ModelGraded+b.ModelGraded, 2*c.Pairs)
	}
	if c.ByTask != nil {
		note("Seeds of one task are not independent, so believe the row by task. The rows below it also take the task as the unit.")
	}
	return notes
}

// PValue writes one.
func PValue(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3g", p)
}

func span(i stats.Interval, format func(float64) string) string {
	return format(i.Low) + " to " + format(i.High)
}

func signed(format func(float64) string) func(float64) string {
	return func(value float64) string {
		switch text := format(math.Abs(value)); {
		case text == format(0):
			return text
		case value < 0:
			return "-" + text
		default:
			return "+" + text
		}
	}
}

var points = signed(func(rate float64) string { return fmt.Sprintf("%.1f", 100*rate) })

// Percent writes a rate, and never rounds it to 0% or 100%.
func Percent(rate float64) string {
	switch {
	case 1e-12 < rate && rate <= 0.005:
		return "<1%"
	case 0.995 <= rate && rate < 1-1e-12:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*rate)
}

// Amount writes a number that is not negative, with three digits or all its whole ones.
func Amount(value float64) string {
	if value < 1e-9 {
		return "0"
	}
	decimals := max(2-int(math.Floor(math.Log10(value))), 0)
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if decimals > 0 {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// Duration writes milliseconds.
func Duration(millis float64) string {
	if millis >= 1000 {
		return Amount(millis/1000) + " s"
	}
	return Amount(math.Round(millis*10)/10) + " ms"
}

const printedFlips = 20

// Print writes comparisons for a terminal.
func Print(out io.Writer, all []*Comparison) error {
	texts := make([]string, len(all))
	for i, c := range all {
		texts[i] = c.text()
	}
	_, err := io.WriteString(out, terminal.Safe(strings.Join(texts, "\n\n")))
	return err
}

func (c *Comparison) text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s against %s\n\n", c.Other.Name, c.Baseline.Name)
	if c.Pairs > 0 {
		fmt.Fprintln(&text, c.table("", c.Rows()))
	}
	if len(c.ByTag) > 0 {
		fmt.Fprintln(&text, c.table("Tag (tasks)", c.tagRows()))
		fmt.Fprintln(&text, "A tag's test takes the task as the unit, and is adjusted for the number of tags.")
	}
	fmt.Fprintln(&text, strings.Join(c.Notes(), "\n"))
	for _, warning := range c.Warnings {
		fmt.Fprintf(&text, "Warning: %s.\n", warning)
	}
	if len(c.Flips) > 0 {
		fmt.Fprintln(&text, "\nFlipped:")
	}
	for i, f := range c.Flips {
		if i == printedFlips {
			fmt.Fprintf(&text, "  and %d more, which --json lists\n", len(c.Flips)-i)
			break
		}
		fmt.Fprintf(&text, "  %s, seed %d\n    %-7s  %s\n    %-7s  %s\n", sdk.Quote(f.Task), f.Seed,
			f.Baseline.Outcome, f.Baseline.Record, f.Other.Outcome, f.Other.Record)
	}
	fmt.Fprintf(&text, "\n%s\n", c.Conclusion)
	return text.String()
}

func (c *Comparison) table(heading string, rows []Row) string {
	var padded, trimmed strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, r := range append([]Row{{heading, c.Baseline.Name, c.Other.Name, "Difference", "95% interval", "Paired test"}}, rows...) {
		fmt.Fprintln(table, strings.Join([]string{r.Name, r.Baseline, r.Other, r.Difference, r.Interval, r.Test}, "\t"))
	}
	_ = table.Flush() // to memory
	for line := range strings.Lines(padded.String()) {
		fmt.Fprintln(&trimmed, strings.TrimRight(line, " \n"))
	}
	return trimmed.String()
}
