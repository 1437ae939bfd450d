package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/stats"
)

// arms has a word for each task and a letter for each seed: Passed, Failed,
// Stopped, Graded as passed, X for a fault, or - for no episode.
type arms map[string]string

var outcomes = map[rune]study.Outcome{'P': study.Passed, 'F': study.Failed, 'S': study.Stopped, 'G': study.Passed, 'X': study.Fault}

// write makes a study, in which an episode that passed took 100 ms and any other 300.
func write(t *testing.T, dir string, given arms, fingerprints map[string]string) {
	m := study.Manifest{Format: 1, Fingerprints: fingerprints}
	var journal strings.Builder
	for _, name := range slices.Sorted(maps.Keys(given)) {
		m.Arms = append(m.Arms, study.Arm{Setup: config.Setup{Name: name}})
		for task, seeds := range strings.Fields(given[name]) {
			id := fmt.Sprint("t", task)
			if task == len(m.Tasks) {
				m.Tasks = append(m.Tasks, config.StudyTask{ID: id})
			}
			for seed, letter := range seeds {
				e := study.Episode{Key: study.Key{Arm: name, Task: id, Seed: seed + 1}, Outcome: outcomes[letter], ModelGraded: letter == 'G', Millis: 300}
				if e.Outcome == study.Passed {
					e.Millis = 100
				}
				if letter != '-' {
					_ = json.NewEncoder(&journal).Encode(e)
				}
			}
		}
	}
	manifest, _ := json.Marshal(m)
	_ = os.MkdirAll(dir, 0o700)
	for file, text := range map[string]string{study.ManifestFile: string(manifest), "journal.jsonl": journal.String()} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func compared(t *testing.T, given arms) *Comparison {
	t.Chdir(t.TempDir())
	write(t, "s", given, nil)
	all, err := Named([]string{"s"})
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

func TestPairsLeaveOutFaultsAndLoneEpisodes(t *testing.T) {
	c := compared(t, arms{"a": "PFX SP- XPP", "b": "PGP PXP XF-"})
	want := []any{
		4, 3, 3,
		Side{"s", "a", "a", 2, 0.5, stats.Wilson(2, 4), 1, 0, 2, 1},
		Side{"s", "b", "b", 3, 0.75, stats.Wilson(3, 4), 0, 1, 2, 1},
		3, Flip{"t1", 1, Ending{study.Stopped, filepath.FromSlash("s/runs/a/t1/1")}, Ending{study.Passed, filepath.FromSlash("s/runs/b/t1/1")}},
	}
	if diff := cmp.Diff(want, []any{c.Pairs, c.Tasks, c.FaultPairs, c.Baseline, c.Other, len(c.Flips), c.Flips[1]}); diff != "" {
		t.Error(diff)
	}
	// By task the times differ by -100, -200 and 200. Student's t for two degrees of freedom is 4.302653.
	if m := c.Millis; math.Abs(m.Difference+100.0/3) > 1e-9 || math.Abs(m.Interval.High-m.Difference-4.302653*math.Sqrt(130000.0/9)) > 1e-3 {
		t.Errorf("the time differs by %v, within %v", m.Difference, m.Interval)
	}
}

func TestConclusions(t *testing.T) {
	times := func(n int, task string) string { return strings.Repeat(task+" ", n) }
	for _, tc := range []struct {
		name string
		arms arms
		want string
	}{
		{"no pairs", arms{"a": "PX", "b": "-P"}, "Nothing can be concluded"},
		{"one pair", arms{"a": "F", "b": "P"}, "On this one task, the results do not tell b from a in success (1 against 0 of 1, p = 1)"},
		{"no flips", arms{"a": times(12, "P"), "b": times(12, "P")}, "could be from -19.8 to +19.8 points."},
		{"five flips", arms{"a": times(5, "F"), "b": times(5, "P")}, "in success (5 against 0 of 5, p = 0.0625)"},
		{"six flips", arms{"a": times(6, "F"), "b": times(6, "P")}, "On these 6 tasks, b passed more often than a"},
		{"seven the other way", arms{"a": times(7, "G"), "b": times(7, "F")}, "less often than a, by a margin that chance is unlikely to give (0 against 7 of 7, p = 0.0156, with model-graded"},
		{"six among several arms", arms{"a": times(6, "F"), "b": times(6, "P"), "c": times(6, "F")}, "in success (6 against 0 of 6, p = 0.0625 adjusted for 2"},
		{"many seeds of few tasks", arms{"a": times(2, "FFFFFFFF"), "b": times(2, "PPPPPPPP")}, "in success (16 against 0 of 16, p = 0.5)"},
		{"many seeds of one task", arms{"a": "FFFFFFFF", "b": "PPPPPPPP"}, "On this one task, b passed more often"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := compared(t, tc.arms)
			if !strings.Contains(c.Conclusion, tc.want) {
				t.Errorf("got %q", c.Conclusion)
			}
			if _, err := json.Marshal(c); err != nil { // as for a NaN
				t.Error(err)
			}
		})
	}
}

func TestNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s", arms{"a": "P", "b": "P", "c": "P"}, nil)
	write(t, "t", arms{"b": "P", "c": "P"}, nil)
	write(t, "u#1", arms{"x": "P"}, nil)
	write(t, "v", arms{"y": "P"}, nil)
	for args, want := range map[string]string{
		"s": "a:b a:c", "s#b": "b:a b:c", "s c a": "c:a", "s#a ./s#c": "a:c", "s t": "s#b:t#b s#c:t#c", "s#c t": "s#c:t#c",
		"u#1 v": "u#1#x:v#y", "u#1#x s#a": "u#1#x:s#a",
		"v": "no second arm", "s v": "name one of each", "s a z": "it has a, b, c", "s#": "no arm named", "s b": "is an arm",
		"s a a": "with itself", "s s": "with itself", "s#a b c": "three arms", "nowhere": "is not a study",
	} {
		all, err := Named(strings.Fields(args))
		var got []string
		for _, c := range all {
			got = append(got, c.Baseline.Name+":"+c.Other.Name)
		}
		if strings.Join(got, " ") != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %s", args, got, err, want)
		}
	}
}

func TestStudiesThatDifferAreWarnedOf(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s", arms{"a": "G P"}, map[string]string{"task t0": "same", "task t1": "old", "grader": "old"})
	write(t, "t\x1b", arms{"a": "G F"}, map[string]string{"task t0": "same", "task t1": "new", "grader": "new"})
	all, err := Named([]string{"s", "t\x1b"})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_ = Print(&out, all)
	for _, want := range []string{`define 1 task differently: "t1".`, "different graders", "does not compare the arms alone", "Model-graded: 2 of the 4"} {
		if !strings.Contains(out.String(), want) || strings.Contains(out.String(), "\x1b") {
			t.Errorf("want %q, and no escape, in:\n%q", want, &out)
		}
	}
}

func TestNumbers(t *testing.T) {
	got := []string{
		Amount(1234567.8), Amount(100), Amount(99.99), Amount(0.00012345), Duration(999), Duration(1500),
		Percent(0.999), Percent(0.001), Percent(1), points(-0.0001), PValue(1e-9),
	}
	want := []string{"1,234,568", "100", "100", "0.000123", "999 ms", "1.5 s", ">99%", "<1%", "100%", "0.0", "p < 0.001"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
