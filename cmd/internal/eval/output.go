package eval

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/stringsx"
)

// A bar shows progress: on one line at a terminal, and now and then in a log.
type bar struct {
	out          io.Writer
	redraws      bool
	before       int // ended in an earlier run
	done, total  int
	faults       int
	began, shown time.Time
}

func newBar(out io.Writer, done, total int) *bar {
	file, isFile := out.(*os.File)
	b := &bar{out: out, redraws: isFile && term.IsTerminal(int(file.Fd())), before: done, done: done, total: total, began: time.Now(), shown: time.Now()}
	if b.redraws {
		fmt.Fprint(out, b.line(0))
	}
	return b
}

func (b *bar) add(e study.Episode) {
	b.done++
	if e.Outcome == study.Fault {
		b.faults++
	}
	newTenth := b.done*10/b.total > (b.done-1)*10/b.total
	switch line := b.line(time.Since(b.began)); {
	case b.redraws:
		fmt.Fprint(b.out, "\r", line, "\x1b[K")
	case newTenth || time.Since(b.shown) > time.Minute:
		b.shown = time.Now()
		fmt.Fprintln(b.out, line)
	}
}

func (b *bar) line(elapsed time.Duration) string {
	const width = 24
	filled := width * b.done / b.total
	line := fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat("-", width-filled), b.done, b.total)
	if b.faults > 0 {
		line += fmt.Sprintf(", faults: %d", b.faults)
	}
	switch played := b.done - b.before; {
	case b.done == b.total:
		return line + ", took " + elapsed.Round(time.Second).String()
	case played > 0:
		left := elapsed / time.Duration(played) * time.Duration(b.total-b.done)
		return line + ", about " + max(left.Round(time.Second), time.Second).String() + " left"
	}
	return line
}

func (b *bar) end() {
	if b.redraws {
		fmt.Fprintln(b.out)
	}
}

func printSummary(out io.Writer, sum study.Summary) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	metrics := metricNames(sum)
	fmt.Fprintln(table, strings.Join(append([]string{"ARM\tPASSED\tSUCCESS (95%)\tSTOPPED\tFAULTS\tJUDGE AGREES\tMODEL TOKENS\tVIEW TOKENS\tCOST\tTIME"}, metrics...), "\t"))
	graded, scored := 0, 0
	for _, a := range sum.Arms {
		fmt.Fprintf(table, "%s\t%d/%d\t%.0f%% (%.0f to %.0f)\t%d\t%d\t%d/%d\t%.0f\t%.0f\t%.4g\t%.2f s",
			terminal.Safe(a.Name), a.Passed, a.Scored(), 100*a.Success, 100*a.Interval.Low, 100*a.Interval.High, a.Stopped, a.Faults,
			a.Judge.Agreed, a.Judge.Verdicts, a.Tokens, a.ViewTokens, a.Cost, a.Millis/1000)
		for _, name := range metrics {
			if value, reported := a.Metrics[name]; reported {
				fmt.Fprintf(table, "\t%.4g", value)
			} else {
				fmt.Fprint(table, "\t-")
			}
		}
		fmt.Fprintln(table)
		graded, scored = graded+a.ModelGraded, scored+a.Scored()
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(out, "Tokens, cost and time are means for an episode.")
	for _, a := range sum.Arms {
		if r := a.Rewards; r != nil {
			fmt.Fprintf(out, "%s: the mean reward is %.3f, and %d of %d episodes (%.0f%%) have one above 0.\n",
				terminal.Safe(a.Name), r.Mean, r.Positive, r.Episodes, 100*float64(r.Positive)/float64(r.Episodes))
		}
		for _, way := range slices.Sorted(maps.Keys(a.Fallbacks)) {
			fmt.Fprintf(out, "%s: in %d of %d episodes, %s.\n", terminal.Safe(a.Name), a.Fallbacks[way], a.Episodes, terminal.Safe(way))
		}
		const mostHosts = 3
		hosts := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(a.Blocked))), func(x, y string) int { return a.Blocked[y] - a.Blocked[x] })
		for _, host := range hosts[:min(len(hosts), mostHosts)] {
			fmt.Fprintf(out, "%s: in %d failed episodes, the allowlist blocked %s. If the pages need it, add it to resources under [guard].\n",
				terminal.Safe(a.Name), a.Blocked[host], terminal.Safe(host))
		}
	}
	if graded > 0 {
		fmt.Fprintf(out, "%d of the %d outcomes are model-graded.\n", graded, scored)
	}
	return nil
}

// metricNames lists the means that any arm's plugins have reported.
func metricNames(sum study.Summary) (names []string) {
	for _, a := range sum.Arms {
		for name := range a.Metrics {
			if strings.Count(name, ".") == 1 {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// printFaults names the first few, since they are left out of every rate.
func printFaults(out io.Writer, s *study.Study) {
	faults := 0
	for e, err := range s.Episodes() {
		if err != nil || e.Outcome != study.Fault {
			continue
		}
		if faults++; faults <= 3 {
			fmt.Fprintf(out, "fault: %s\n", terminal.Safe(e.String()+": "+stringsx.OneLine(e.Detail)))
		}
	}
	if faults > 0 {
		fmt.Fprintf(out, "Episodes with a fault, which no rate counts: %d. --retry-faults runs them again.\n", faults)
	}
}
