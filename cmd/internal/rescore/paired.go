package rescore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/compare"
	"github.com/wasmharness/harness/internal/stats"
)

// A Comparison sets a result against the first of its role and budget, on the same decisions.
// Those of one episode, or of one task, tend to go the same way, so that is its unit.
type Comparison struct {
	Baseline string `json:"baseline"`
	Other    string `json:"other"`
	// Measure is "recall", "accuracy" or "agreement".
	Measure   string `json:"measure"`
	Decisions int    `json:"decisions"`
	// Test has a P that is adjusted for all the comparisons.
	compare.Test
}

// main returns the measure that the role is compared by.
func (r *Result) main() (string, Rate) {
	switch {
	case r.Recall.Of > 0:
		return "recall", r.Recall
	case r.Accuracy.Of > 0:
		return "accuracy", r.Accuracy
	}
	return "agreement", r.Agreement
}

// Compare returns a comparison for each result that has a baseline.
func Compare(results []*Result) []Comparison {
	all, ps := []Comparison{}, []float64{}
	for i, r := range results {
		first := slices.IndexFunc(results, func(other *Result) bool {
			return other.Role == r.Role && (r.Budget == nil || *other.Budget == *r.Budget)
		})
		if first == i {
			continue
		}
		if c := pair(results[first], r); c.Units > 0 {
			all, ps = append(all, c), append(ps, c.P)
		}
	}
	for i, p := range stats.Holm(ps) {
		all[i].P = p
	}
	return all
}

func pair(baseline, other *Result) Comparison {
	measure, ours := baseline.main()
	_, theirs := other.main()
	c := Comparison{Baseline: baseline.title(), Other: other.title(), Measure: measure}
	var clusters []stats.Cluster
	var nets []int
	for _, name := range slices.Sorted(maps.Keys(ours.units)) {
		a, b := ours.units[name], theirs.units[name]
		if a.Size != b.Size { // one of the two could not use all of it
			continue
		}
		net := b.Sum - a.Sum
		clusters, nets, c.Decisions = append(clusters, stats.Cluster{Sum: net, Size: a.Size}), append(nets, net), c.Decisions+a.Size
		if net > 0 {
			c.Better++
		} else if net < 0 {
			c.Worse++
		}
	}
	c.Units, c.P = len(nets), stats.SignFlip(nets)
	c.Difference, c.Interval = stats.ClusteredDifference(clusters)
	return c
}

func (c Comparison) String() string {
	return fmt.Sprintf("%s against %s:\n  %-10s %+.1f points, 95%% interval %+.1f to %+.1f\n  paired     better on %d and worse on %d of %d tasks or episodes, %s",
		c.Other, c.Baseline, c.Measure, 100*c.Difference, 100*c.Interval.Low, 100*c.Interval.High, c.Better, c.Worse, c.Units, compare.PValue(c.P))
}
