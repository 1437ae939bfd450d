package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/wasmharness/harness/internal/stats"
)

// untagged stands for the tag of the tasks that have none.
const untagged = "(no tag)"

// GroupByTag tests each tag's tasks apart. The tags are those of the baseline's study, and a task counts under each of its own.
func (c *Comparison) GroupByTag() {
	groups := map[string][][]pair{}
	for _, pairs := range c.byTask {
		tags := slices.Compact(slices.Sorted(slices.Values(pairs[0].baseline.tags)))
		if len(tags) == 0 {
			tags = []string{untagged}
		}
		for _, tag := range tags {
			groups[tag] = append(groups[tag], pairs)
		}
	}
	var ps []float64
	for _, tag := range slices.Sorted(maps.Keys(groups)) {
		pairs := slices.Concat(groups[tag]...)
		t := TagTest{Tag: tag, Tasks: len(groups[tag]), Pairs: len(pairs), Test: test(groups[tag])}
		for _, p := range pairs {
			t.BaselinePassed, t.OtherPassed = t.BaselinePassed+p.baseline.score(), t.OtherPassed+p.other.score()
		}
		c.ByTag, ps = append(c.ByTag, t), append(ps, t.P)
	}
	for i, p := range stats.Holm(ps) {
		c.ByTag[i].P = p
	}
}

func (c *Comparison) tagRows() (rows []Row) {
	for _, t := range c.ByTag {
		rate := func(passed int) string {
			return fmt.Sprintf("%d/%d, %s", passed, t.Pairs, Percent(float64(passed)/float64(t.Pairs)))
		}
		rows = append(rows, t.row(t.Tag+" ("+strconv.Itoa(t.Tasks)+")", rate(t.BaselinePassed), rate(t.OtherPassed)))
	}
	return rows
}
