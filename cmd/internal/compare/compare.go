// Package compare pairs the episodes of two arms by task and seed, and says
// what differs. docs/comparing.md describes the statistics.
package compare

import (
	"cmp"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/stats"
)

// A Comparison sets an arm against a baseline. Each difference is the arm's value less the baseline's.
type Comparison struct {
	Baseline Side `json:"baseline"`
	Other    Side `json:"other"`
	// Pairs and Tasks count what was compared. FaultPairs were left out.
	Pairs      int `json:"pairs"`
	Tasks      int `json:"tasks"`
	FaultPairs int `json:"fault_pairs"`

	ByPair Test `json:"by_pair"`
	// ByTask is there if there are several tasks, and one of them has several pairs.
	ByTask *Test `json:"by_task"`
	// P is that of [Comparison.primaryTest], adjusted for the comparisons that were made together.
	P float64 `json:"p"`

	Tokens     Measure `json:"tokens"`
	ViewTokens Measure `json:"view_tokens"`
	Cost       Measure `json:"cost"`
	Millis     Measure `json:"millis"`

	// ByTag is there if it was asked for.
	ByTag []TagTest `json:"by_tag,omitempty"`

	Flips      []Flip   `json:"flips"`
	Warnings   []string `json:"warnings"`
	Conclusion string   `json:"conclusion"`

	together int // how many comparisons P is adjusted for
	byTask   [][]pair
}

// A Side is one arm's part in the pairs.
type Side struct {
	Study string `json:"study"`
	Arm   string `json:"arm"`
	// Name tells it from the other side.
	Name        string         `json:"name"`
	Passed      int            `json:"passed"`
	Success     float64        `json:"success"`
	Interval    stats.Interval `json:"interval"`
	Stopped     int            `json:"stopped"`
	ModelGraded int            `json:"model_graded"`
	// Faults are in pairs that were left out. Unpaired episodes have no partner.
	Faults   int `json:"faults"`
	Unpaired int `json:"unpaired"`
}

// A Test is of the difference in success, with either pairs or tasks as its units.
type Test struct {
	Units      int            `json:"units"`
	Better     int            `json:"better"`
	Worse      int            `json:"worse"`
	Difference float64        `json:"difference"`
	Interval   stats.Interval `json:"interval"`
	P          float64        `json:"p"`
}

// A TagTest is the test on the tasks that have one tag. Its P is adjusted for all the tags of the comparison.
type TagTest struct {
	Tag            string `json:"tag"`
	Tasks          int    `json:"tasks"`
	Pairs          int    `json:"pairs"`
	BaselinePassed int    `json:"baseline_passed"`
	OtherPassed    int    `json:"other_passed"`
	Test
}

// A Measure holds means for an episode. Its units are those of [Comparison.primaryTest].
type Measure struct {
	Baseline   float64 `json:"baseline"`
	Other      float64 `json:"other"`
	Difference float64 `json:"difference"`
	// Interval is nil with fewer than two units.
	Interval *stats.Interval `json:"interval"`
}

// A Flip is a pair of which just one episode passed.
type Flip struct {
	Task     string `json:"task"`
	Seed     int    `json:"seed"`
	Baseline Ending `json:"baseline"`
	Other    Ending `json:"other"`
}

// An Ending is an episode's outcome, with the folder of its record.
type Ending struct {
	Outcome study.Outcome `json:"outcome"`
	Record  string        `json:"record"`
}

// primaryTest returns the test whose units are independent: by task if there is one, or else by pair.
func (c *Comparison) primaryTest() Test { return *cmp.Or(c.ByTask, &c.ByPair) }

// WithFirst compares each other arm of a study with its first.
func WithFirst(s *study.Study) ([]*Comparison, error) {
	if len(s.Arms) == 0 {
		return nil, nil
	}
	return compareAll(against(arm{s, s.Arms[0].Name}))
}

// Named makes the comparisons that a command line names: DIR[#ARM], DIR ARM ARM,
// or DIR[#ARM] DIR[#ARM].
func Named(args []string) ([]*Comparison, error) {
	matches, err := choose(args)
	if err != nil {
		return nil, err
	}
	return compareAll(matches)
}

func compareAll(matches []match) ([]*Comparison, error) {
	all, ps := make([]*Comparison, len(matches)), make([]float64, len(matches))
	for i, m := range matches {
		c, err := m.compare()
		if err != nil {
			return nil, err
		}
		all[i], ps[i] = c, c.primaryTest().P
	}
	for i, p := range stats.Holm(ps) {
		all[i].P, all[i].together = p, len(all)
		all[i].Conclusion = all[i].conclude()
	}
	return all, nil
}
