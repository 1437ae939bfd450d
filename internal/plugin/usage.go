package plugin

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/wasmharness/harness/api"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/model"
	"github.com/wasmharness/harness/sdk"
)

// Usage is what a run's plugins have used.
type Usage struct {
	Tokens sdk.Usage
	Roles  map[sdk.Role]api.RoleUsage
	// granted holds the tokens used under each grant.
	granted map[*grant]int
	repeats model.Repeats
	// Questions counts those put to a model, and ViewTokens sums the views of all turns.
	Questions, ViewTokens int
	// Unsettled counts the actions after which the wait for the page ran to its limit.
	Unsettled int
	// Overdraft lets a last turn go beyond the budget of tokens.
	Overdraft bool
	// Compiling is the time that the plugins which are not built in took to compile.
	Compiling time.Duration
}

// NewUsage returns that of a run that begins.
func NewUsage() Usage {
	return Usage{Roles: map[sdk.Role]api.RoleUsage{}, granted: map[*grant]int{}, repeats: model.Repeats{}}
}

// charged returns the tokens that count against the budget. A cached one counts a tenth, which is about what it costs.
func (u *Usage) charged() int { return u.Tokens.Input - u.Tokens.Cached*9/10 + u.Tokens.Output }

// AddTime adds the time since a moment to a role's.
func (u *Usage) AddTime(role sdk.Role, since time.Time) {
	used := u.Roles[role]
	used.Millis += float64(time.Since(since).Microseconds()) / 1000
	u.Roles[role] = used
}

func (u *Usage) addCompletion(role sdk.Role, c sdk.Completion, model config.Model) {
	sum := func(a, b sdk.Usage) sdk.Usage {
		return sdk.Usage{Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output}
	}
	used := u.Roles[role]
	u.Tokens, used.Usage = sum(u.Tokens, c.Usage), sum(used.Usage, c.Usage)
	used.Cost += model.Cost(c.Usage)
	if c.Model != "" && !slices.Contains(used.Models, c.Model) {
		used.Models = append(used.Models, c.Model)
	}
	if c.Fallback != "" && !slices.Contains(used.Fallbacks, c.Fallback) {
		used.Fallbacks = append(used.Fallbacks, c.Fallback)
	}
	u.Roles[role] = used
}

// A metric's name must be fit for a column.
var metricName = regexp.MustCompile(`^[A-Za-z]\w{0,63}$`)

// maxMetrics bounds the names of one role.
const maxMetrics = 64

// addMetrics takes in the numbers of a reply. Its error reads on from the name of the plugin.
func (u *Usage) addMetrics(role sdk.Role, reported []sdk.Metric) error {
	if len(reported) == 0 {
		return nil
	}
	used, all := u.Roles[role], map[string]api.Metric{}
	maps.Copy(all, used.Metrics) // an earlier result may hold the old map
	for _, m := range reported {
		count, sum := all[m.Name].Count+1, all[m.Name].Sum+m.Value
		all[m.Name] = api.Metric{Count: count, Sum: sum, Mean: sum / float64(count)}
		switch {
		case !metricName.MatchString(m.Name):
			return fmt.Errorf("reported the metric %s; name it with letters, digits and underscores", sdk.Quote(m.Name))
		case len(all) > maxMetrics:
			return fmt.Errorf("reported more than %d metrics; use the same names in each decision", maxMetrics)
		case math.IsInf(sum, 0):
			return fmt.Errorf("reported values for the metric %s whose sum is too large for a number", m.Name)
		}
	}
	used.Metrics = all
	u.Roles[role] = used
	return nil
}

// Granted returns the tokens used under each grant, by the table of harness.toml that gives it.
func (r *Runner) Granted() map[string]int {
	used := map[string]int{}
	for g, tokens := range r.Used.granted {
		used[g.table] = max(used[g.table], tokens)
	}
	return used
}

// RestoreGranted takes back what [Runner.Granted] returned before a pause.
func (r *Runner) RestoreGranted(used map[string]int) {
	for _, members := range r.Set {
		for _, p := range members {
			if p.grant != nil {
				r.Used.granted[p.grant] = used[p.grant.table]
			}
		}
	}
}
