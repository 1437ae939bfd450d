package rescore

import (
	"maps"
	"slices"

	"github.com/wasmharness/harness/internal/stats"
	"github.com/wasmharness/harness/sdk"
)

// A Result is how a candidate did. A measure that is not its role's is absent.
type Result struct {
	Role   sdk.Role `json:"role"`
	Plugin string   `json:"plugin"`
	SHA256 string   `json:"sha256"`
	// Set and Budget are what was changed for this measurement.
	Set    []string `json:"set,omitempty"`
	Budget *int     `json:"budget,omitempty"`

	Runs int `json:"runs"`
	// Unsuccessful counts the runs that were skipped because they failed. Unreadable has the errors of damaged ones.
	Unsuccessful int      `json:"unsuccessful"`
	Unreadable   []string `json:"unreadable,omitempty"`
	Decisions    int      `json:"decisions"`
	// Errors counts the decisions in which the plugin failed. Each counts against it.
	Errors int `json:"errors"`

	// Recall is how often the element that was used next is in the view.
	Recall Rate `json:"recall,omitzero"`
	// NoRefs counts the misses in which the view had no ref at all.
	NoRefs int `json:"no_refs,omitempty"`
	// Tokens is the mean size of a view, and MaxTokens the largest.
	Tokens    float64 `json:"tokens,omitempty"`
	MaxTokens int     `json:"max_tokens,omitempty"`
	// RecordedRecall and RecordedTokens are those of the runs' own views.
	RecordedRecall Rate    `json:"recorded_recall,omitzero"`
	RecordedTokens float64 `json:"recorded_tokens,omitempty"`
	// Agreement is how often it decided as the run's own plugin did.
	Agreement Rate `json:"agreement,omitzero"`
	// Accuracy is how often a judge's last verdict is what a study's check found.
	Accuracy Rate `json:"accuracy,omitzero"`
	// Flagged is how often a scanner found something.
	Flagged Rate `json:"flagged,omitzero"`

	Millis  float64   `json:"millis"` // the mean time of a decision, in the plugin
	Seconds float64   `json:"seconds"`
	Usage   sdk.Usage `json:"usage,omitzero"`
	// Differences holds the first of the misses, disagreements and errors.
	Differences []Difference `json:"differences"`
	// Metrics holds the mean of each number that the plugin reported.
	Metrics map[string]float64 `json:"metrics,omitempty"`
	// HTMLFromTree counts the decisions in which it asked for HTML that was not recorded.
	HTMLFromTree int `json:"html_from_tree,omitempty"`

	decisions []*decision
}

// A Rate is hits out of a number of chances. Its interval allows for those of one unit being alike.
type Rate struct {
	Hits     int            `json:"hits"`
	Of       int            `json:"of"`
	Rate     float64        `json:"rate"`
	Interval stats.Interval `json:"interval"`

	units map[string]stats.Cluster
}

func (r *Rate) count(d *decision, hit *bool) {
	if hit == nil {
		return
	}
	if r.units == nil {
		r.units = map[string]stats.Cluster{}
	}
	unit := r.units[d.source.unit()]
	r.Of, unit.Size = r.Of+1, unit.Size+1
	if *hit {
		r.Hits, unit.Sum = r.Hits+1, unit.Sum+1
	}
	r.units[d.source.unit()] = unit
}

func (r *Rate) finish() {
	var clusters []stats.Cluster
	for _, name := range slices.Sorted(maps.Keys(r.units)) {
		clusters = append(clusters, r.units[name])
	}
	if r.Of > 0 {
		r.Rate, r.Interval = float64(r.Hits)/float64(r.Of), stats.ClusteredWilson(clusters)
	}
}

// A Difference is a place to look at with `harness plugin call`.
type Difference struct {
	Run      string `json:"run"`
	Step     int    `json:"step"`
	Recorded string `json:"recorded"`
	Got      string `json:"got"`

	labelled bool
}

const maxDifferences = 1000

// sumUp fills in the result from each episode's decisions.
func (r *Result) sumUp(episodes []scorer) {
	for _, t := range episodes {
		for _, err := range t.damaged {
			r.Unreadable = append(r.Unreadable, err.Error())
		}
		if t.skipped {
			r.Unsuccessful++
		} else if t.damaged == nil || t.decisions != nil {
			r.Runs++
		}
		r.Usage = sdk.Usage{Input: r.Usage.Input + t.used.Input, Cached: r.Usage.Cached + t.used.Cached, Output: r.Usage.Output + t.used.Output}
		r.decisions = append(r.decisions, t.decisions...)
	}
	r.Decisions, r.Differences, r.Metrics = len(r.decisions), []Difference{}, map[string]float64{}
	var tokens, recordedTokens, millis stats.Sample
	reports := map[string]float64{}
	for _, d := range r.decisions {
		r.count(d)
		millis.Add(d.millis)
		if d.tokens != nil {
			tokens.Add(float64(*d.tokens))
			r.MaxTokens = max(r.MaxTokens, *d.tokens)
		}
		if d.recordedTokens != nil {
			recordedTokens.Add(float64(*d.recordedTokens))
		}
		for name, value := range d.metrics {
			reports[name]++
			r.Metrics[name] += (value - r.Metrics[name]) / reports[name]
		}
	}
	r.Tokens, r.RecordedTokens, r.Millis = tokens.Mean(), recordedTokens.Mean(), millis.Mean()
	for _, rate := range []*Rate{&r.Recall, &r.RecordedRecall, &r.Agreement, &r.Accuracy, &r.Flagged} {
		rate.finish()
	}
}

func (r *Result) count(d *decision) {
	r.Recall.count(d, d.recall)
	r.RecordedRecall.count(d, d.recordedRecall)
	r.Agreement.count(d, d.agreement)
	r.Accuracy.count(d, d.accuracy)
	r.Flagged.count(d, d.flagged)
	if d.noRefs {
		r.NoRefs++
	}
	if d.fromTree {
		r.HTMLFromTree++
	}
	found := Difference{d.source.Dir, d.step, d.recorded, d.got, d.source.labelled != nil}
	if d.failure != "" {
		r.Errors++
		found.Recorded, found.Got = "", "error: "+d.failure
	}
	missed := d.failure != "" || d.recall != nil && !*d.recall || d.agreement != nil && !*d.agreement
	if missed && len(r.Differences) < maxDifferences {
		r.Differences = append(r.Differences, found)
	}
}
