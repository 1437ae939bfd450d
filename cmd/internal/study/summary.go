package study

import (
	"cmp"
	"slices"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/stats"
	"github.com/wasmharness/harness/sdk"
)

// A Summary is a study's results, by arm.
type Summary struct {
	Format int          `json:"format"`
	Arms   []ArmSummary `json:"arms"`
	// Browsers and Models are the versions that took part.
	Browsers []string `json:"browsers"`
	Models   []string `json:"models"`
}

// An ArmSummary counts an arm's episodes. Its rate and means leave out the faults.
type ArmSummary struct {
	Name     string `json:"name"`
	Passed   int    `json:"passed"`
	Failed   int    `json:"failed"`
	Stopped  int    `json:"stopped"`
	Faults   int    `json:"faults"`
	Episodes int    `json:"episodes"`
	// ModelGraded counts the episodes whose outcome the grader decided.
	ModelGraded int            `json:"model_graded"`
	Success     float64        `json:"success"`
	Interval    stats.Interval `json:"interval"`
	Judge       Agreement      `json:"judge"`
	// Rewards is set if any episode has a reward.
	Rewards *Rewards `json:"rewards,omitempty"`
	// Fallbacks counts the episodes in which a model did something another way than was asked, by that way.
	Fallbacks map[string]int `json:"fallbacks,omitempty"`
	// Blocked counts the failed episodes in which the allowlist blocked a host, by that host.
	Blocked map[string]int `json:"blocked,omitempty"`

	// These are means.
	Steps      float64                `json:"steps"`
	Tokens     float64                `json:"tokens"`
	ViewTokens float64                `json:"view_tokens"`
	Cost       float64                `json:"cost"`
	Millis     float64                `json:"millis"`
	Roles      map[sdk.Role]RoleMeans `json:"roles"`
	// Metrics are the plugins' own, as in [Episode.Metrics], over the episodes that have each.
	Metrics map[string]float64 `json:"metrics,omitempty"`
	// GraderCost is a total.
	GraderCost float64 `json:"grader_cost"`

	reporting map[string]float64 // how many episodes have each metric
}

// Rewards sums up those of the episodes that have one.
type Rewards struct {
	Episodes int     `json:"episodes"`
	Mean     float64 `json:"mean"`
	// Positive counts those above zero, which is BrowserGym's rule for a success.
	Positive int `json:"positive"`
}

func (r *Rewards) add(reward float64) {
	r.Episodes++
	r.Mean += (reward - r.Mean) / float64(r.Episodes)
	if reward > 0 {
		r.Positive++
	}
}

// RoleMeans is what a role used in an episode, on average.
type RoleMeans struct {
	Millis float64 `json:"millis"`
	Tokens float64 `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// Agreement compares the verdicts of the judge under test with the true outcomes.
type Agreement struct {
	Verdicts int `json:"verdicts"`
	Agreed   int `json:"agreed"`
	// FalseComplete counts "complete" on an episode that did not pass, and Missed the reverse.
	FalseComplete int `json:"false_complete"`
	Missed        int `json:"missed"`
}

// Add counts one verdict.
func (a *Agreement) Add(verdict sdk.Verdict, passed bool) {
	switch a.Verdicts++; {
	case (verdict == sdk.Complete) == passed:
		a.Agreed++
	case passed:
		a.Missed++
	default:
		a.FalseComplete++
	}
}

// Summarize reads all the episodes.
func (s *Study) Summarize() (Summary, error) {
	sum := Summary{Format: Format, Arms: make([]ArmSummary, len(s.Arms)), Browsers: []string{}, Models: []string{}}
	arms := map[string]*ArmSummary{}
	for i, arm := range s.Arms {
		sum.Arms[i] = ArmSummary{Name: arm.Name, Roles: map[sdk.Role]RoleMeans{}, Fallbacks: map[string]int{}, Blocked: map[string]int{}, Metrics: map[string]float64{}, reporting: map[string]float64{}}
		arms[arm.Name] = &sum.Arms[i]
	}
	for e, err := range s.Episodes() {
		if err != nil {
			return sum, err
		}
		if arm := arms[e.Arm]; arm != nil {
			arm.add(e)
			arm.noteFallbacks(e)
			arm.noteBlocked(e)
			sum.noteVersions(e)
		}
	}
	for i := range sum.Arms {
		sum.Arms[i].average()
	}
	slices.Sort(sum.Models)
	return sum, nil
}

func (sum *Summary) noteVersions(e Episode) {
	note := func(known *[]string, names ...string) {
		for _, name := range names {
			if name != "" && !slices.Contains(*known, name) {
				*known = append(*known, name)
			}
		}
	}
	note(&sum.Browsers, e.Browser)
	note(&sum.Models, cmp.Or(e.Grader, &host.RoleUsage{}).Models...)
	for _, used := range e.Roles {
		note(&sum.Models, used.Models...)
	}
}

func (a *ArmSummary) noteFallbacks(e Episode) {
	var ways []string
	for _, used := range e.Roles {
		ways = append(ways, used.Fallbacks...)
	}
	slices.Sort(ways)
	for _, way := range slices.Compact(ways) {
		a.Fallbacks[way]++
	}
}

func (a *ArmSummary) noteBlocked(e Episode) {
	if e.Outcome == Failed {
		for _, host := range e.BlockedHosts {
			a.Blocked[host]++
		}
	}
}

// Scored counts the episodes that did not end in a fault.
func (a *ArmSummary) Scored() int { return a.Episodes - a.Faults }

func (a *ArmSummary) add(e Episode) {
	a.Episodes++
	if e.Grader != nil {
		a.GraderCost += e.Grader.Cost
	}
	switch e.Outcome {
	case Fault:
		a.Faults++
		return
	case Passed:
		a.Passed++
	case Stopped:
		a.Stopped++
	default:
		a.Failed++
	}
	if e.ModelGraded {
		a.ModelGraded++
	}
	if e.Reward != nil {
		a.Rewards = cmp.Or(a.Rewards, &Rewards{})
		a.Rewards.add(*e.Reward)
	}
	if e.Verdict != "" {
		a.Judge.Add(e.Verdict, e.Outcome == Passed)
	}
	a.Steps, a.Tokens, a.ViewTokens = a.Steps+float64(e.Steps), a.Tokens+float64(e.Tokens()), a.ViewTokens+float64(e.ViewTokens)
	a.Cost, a.Millis = a.Cost+e.Cost, a.Millis+e.Millis
	for name, value := range e.Metrics() {
		a.reporting[name]++
		a.Metrics[name] += (value - a.Metrics[name]) / a.reporting[name]
	}
	for role, used := range e.Roles {
		r := a.Roles[role]
		a.Roles[role] = RoleMeans{r.Millis + used.Millis, r.Tokens + float64(used.Usage.Input+used.Usage.Output), r.Cost + used.Cost}
	}
}

func (a *ArmSummary) average() {
	n := float64(max(a.Scored(), 1))
	a.Success, a.Interval = float64(a.Passed)/n, stats.Wilson(a.Passed, a.Scored())
	a.Steps, a.Tokens, a.ViewTokens, a.Cost, a.Millis = a.Steps/n, a.Tokens/n, a.ViewTokens/n, a.Cost/n, a.Millis/n
	for role, r := range a.Roles {
		a.Roles[role] = RoleMeans{r.Millis / n, r.Tokens / n, r.Cost / n}
	}
}
