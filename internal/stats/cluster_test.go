package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRepeatsWithinAClusterAddNoCertainty(t *testing.T) {
	once := slices.Concat(slices.Repeat([]Cluster{{1, 1}}, 15), slices.Repeat([]Cluster{{0, 1}}, 5))
	repeated := slices.Concat(slices.Repeat([]Cluster{{50, 50}}, 15), slices.Repeat([]Cluster{{0, 50}}, 5))
	if a, b, plain := ClusteredWilson(once), ClusteredWilson(repeated), Wilson(15, 20); a != plain || b != plain {
		t.Errorf("got %v and %v, want %v", a, b, plain)
	}
}

// Each episode has a difference of its own, so an interval that took its decisions as independent would cover far less.
func TestTheIntervalOfADifferenceCoversTheTruth(t *testing.T) {
	const studies, truth = 1000, 0.2
	random, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range studies {
		clusters := make([]Cluster, 40)
		for i := range clusters {
			gain := []float64{0, 0, 0, 4 * truth}[random.IntN(4)]
			for range 5 + random.IntN(20) {
				if clusters[i].Size++; random.Float64() < gain {
					clusters[i].Sum++
				}
			}
		}
		if _, in := ClusteredDifference(clusters); in.Low <= truth && truth <= in.High {
			covered++
		}
	}
	if covered < 935 || covered > 990 {
		t.Errorf("%d of %d intervals cover it", covered, studies)
	}
}
