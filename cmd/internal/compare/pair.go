package compare

import (
	"fmt"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/stats"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// An episodeResult holds the parts of an episode that a comparison needs.
type episodeResult struct {
	task        string
	seed        int
	tags        []string
	outcome     study.Outcome
	modelGraded bool
	used        [4]float64 // in the order of [Comparison.measures]
}

func (c *Comparison) measures() [4]*Measure {
	return [...]*Measure{&c.Tokens, &c.ViewTokens, &c.Cost, &c.Millis}
}

func (t episodeResult) score() int {
	if t.outcome == study.Passed {
		return 1
	}
	return 0
}

type pair struct{ baseline, other episodeResult }

func (p pair) gain() int { return p.other.score() - p.baseline.score() }

func (a arm) results() (all []episodeResult, _ error) {
	for e, err := range a.study.Episodes() {
		if err != nil {
			return nil, err
		}
		if e.Arm == a.name {
			all = append(all, episodeResult{e.Task, e.Seed, e.Tags, e.Outcome, e.ModelGraded, [...]float64{float64(e.Tokens()), float64(e.ViewTokens), e.Cost, e.Millis}})
		}
	}
	return all, nil
}

func (a arm) ending(t episodeResult) Ending {
	return Ending{t.outcome, a.study.RecordDir(study.Key{Arm: a.name, Task: t.task, Seed: t.seed})}
}

func (m match) side(a arm) Side {
	side := Side{Study: a.study.Dir, Arm: a.name, Name: a.name}
	if !m.withinStudy() {
		side.Name = a.study.Dir + "#" + a.name
	}
	return side
}

func (m match) compare() (*Comparison, error) {
	c := &Comparison{Baseline: m.side(m.baseline), Other: m.side(m.other), Flips: []Flip{}}
	pairs, err := m.pairUp(c)
	if err != nil {
		return nil, err
	}
	var singly, byTask [][]pair
	for i, p := range pairs {
		if i == 0 || p.baseline.task != pairs[i-1].baseline.task {
			byTask = append(byTask, nil)
		}
		singly, byTask[len(byTask)-1] = append(singly, pairs[i:i+1]), append(byTask[len(byTask)-1], p)
		c.Baseline.count(p.baseline)
		c.Other.count(p.other)
		if p.gain() != 0 {
			c.Flips = append(c.Flips, Flip{p.baseline.task, p.baseline.seed, m.baseline.ending(p.baseline), m.other.ending(p.other)})
		}
	}
	c.Pairs, c.Tasks, c.ByPair, c.Warnings = len(pairs), len(byTask), test(singly), m.warnings(byTask)
	for _, side := range []*Side{&c.Baseline, &c.Other} {
		side.Success, side.Interval = float64(side.Passed)/float64(max(c.Pairs, 1)), stats.Wilson(side.Passed, c.Pairs)
	}
	c.byTask = byTask
	units := singly
	if 1 < c.Tasks && c.Tasks < c.Pairs {
		units, c.ByTask = byTask, new(test(byTask))
	}
	for i, m := range c.measures() {
		*m = measure(units, i)
	}
	return c, nil
}

// pairUp returns the pairs in the order of their tasks, and counts in c what it leaves out.
func (m match) pairUp(c *Comparison) (pairs []pair, _ error) {
	ours, err := m.baseline.results()
	if err != nil {
		return nil, err
	}
	theirs, err := m.other.results()
	if err != nil {
		return nil, err
	}
	partners := make(map[study.Key]int, len(theirs))
	for i, t := range theirs {
		partners[study.Key{Task: t.task, Seed: t.seed}] = i
	}
	for _, t := range ours {
		i, found := partners[study.Key{Task: t.task, Seed: t.seed}]
		switch {
		case !found:
			c.Baseline.Unpaired++
		case t.outcome == study.Fault || theirs[i].outcome == study.Fault:
			c.FaultPairs++
			c.Baseline.countFault(t)
			c.Other.countFault(theirs[i])
		default:
			pairs = append(pairs, pair{t, theirs[i]})
		}
	}
	c.Other.Unpaired = len(theirs) - len(pairs) - c.FaultPairs
	return pairs, nil
}

func (s *Side) count(t episodeResult) {
	s.Passed += t.score()
	if t.outcome == study.Stopped {
		s.Stopped++
	}
	if t.modelGraded {
		s.ModelGraded++
	}
}

func (s *Side) countFault(t episodeResult) {
	if t.outcome == study.Fault {
		s.Faults++
	}
}

// test takes each group of pairs as one unit. For groups of one, it is McNemar's.
func test(units [][]pair) Test {
	t, nets := Test{Units: len(units)}, make([]int, len(units))
	var differences stats.Sample
	for i, unit := range units {
		for _, p := range unit {
			nets[i] += p.gain()
		}
		if nets[i] > 0 {
			t.Better++
		} else if nets[i] < 0 {
			t.Worse++
		}
		differences.Add(float64(nets[i]) / float64(len(unit)))
	}
	t.Difference, t.Interval, t.P = differences.Mean(), stats.RateDifference(differences), stats.SignFlip(nets)
	return t
}

func measure(units [][]pair, which int) Measure {
	var baseline, other, differences stats.Sample
	for _, unit := range units {
		var ours, theirs stats.Sample
		for _, p := range unit {
			ours.Add(p.baseline.used[which])
			theirs.Add(p.other.used[which])
		}
		baseline.Add(ours.Mean())
		other.Add(theirs.Mean())
		differences.Add(theirs.Mean() - ours.Mean())
	}
	return Measure{baseline.Mean(), other.Mean(), differences.Mean(), differences.Interval()}
}

// warnings lists the tasks and graders that have the same name in both studies, but different definitions.
func (m match) warnings(byTask [][]pair) []string {
	differs := func(name string) bool { return m.baseline.study.Fingerprints[name] != m.other.study.Fingerprints[name] }
	var changed []string
	graded := false
	for _, pairs := range byTask {
		first := pairs[0]
		if differs("task " + first.baseline.task) {
			changed = append(changed, sdk.Quote(first.baseline.task))
		}
		graded = graded || first.baseline.modelGraded && first.other.modelGraded
	}
	warnings := []string{}
	if n := len(changed); n > 0 {
		if n > 5 {
			changed = append(changed[:5], fmt.Sprintf("and %d more", n-5))
		}
		warnings = append(warnings, fmt.Sprintf("the studies define %s differently: %s", stringsx.Count(n, "task"), strings.Join(changed, ", ")))
	}
	if graded && differs("grader") {
		warnings = append(warnings, "the studies have different graders")
	}
	return warnings
}
