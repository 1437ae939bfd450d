// Package stats holds the intervals and tests that studies report.
package stats

import "math"

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Wilson returns the score interval of a proportion. With no trials it is 0 to 1.
func Wilson(successes, trials int) Interval {
	if trials == 0 {
		return Interval{0, 1}
	}
	return wilson(float64(successes), float64(trials))
}

func wilson(k, n float64) Interval {
	const zz = z95 * z95
	centre, reach := (k+zz/2)/(n+zz), z95*math.Sqrt(k*(n-k)/n+zz/4)/(n+zz)
	return Interval{max(centre-reach, 0), min(centre+reach, 1)}
}
