package stats

import "math"

// A Cluster is trials that are not independent, such as the decisions of one episode. Sum counts its hits, or its gains less its losses.
type Cluster struct{ Sum, Size int }

// ratio returns the mean over all trials, and its variance by the sandwich estimate.
func ratio(clusters []Cluster) (mean, variance, trials float64) {
	for _, c := range clusters {
		mean, trials = mean+float64(c.Sum), trials+float64(c.Size)
	}
	mean /= trials
	for _, c := range clusters {
		variance += math.Pow((float64(c.Sum)-mean*float64(c.Size))/trials, 2)
	}
	return mean, variance, trials
}

// ClusteredWilson is [Wilson] with as many trials as the clusters are worth: at least one each, and at most all.
func ClusteredWilson(clusters []Cluster) Interval {
	if len(clusters) == 0 {
		return Interval{0, 1}
	}
	rate, variance, trials := ratio(clusters)
	worth := float64(len(clusters)) // with one cluster, or no miss, nothing shows that the trials are independent
	if worth > 1 && 0 < rate && rate < 1 {
		worth = min(max(rate*(1-rate)/(variance*worth/(worth-1)), worth), trials)
	}
	return wilson(rate*worth, worth)
}

// ClusteredDifference returns the mean of paired differences, and its interval. Like [RateDifference],
// it adds a gain and a loss, each of a whole cluster. Without them it would be too narrow when few clusters differ.
func ClusteredDifference(clusters []Cluster) (float64, Interval) {
	if len(clusters) == 0 {
		return 0, Interval{-1, 1}
	}
	difference, _, trials := ratio(clusters)
	size := int(math.Round(trials / float64(len(clusters))))
	centre, variance, _ := ratio(append([]Cluster{{size, size}, {-size, size}}, clusters...))
	reach := z95 * math.Sqrt(variance)
	return difference, Interval{max(centre-reach, -1), min(centre+reach, 1)}
}
