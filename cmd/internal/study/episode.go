// Package study runs arms on tasks with seeds, and keeps the results in a folder
// that docs/studies.md describes.
package study

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/sdk"
)

// A Key names an episode within its study.
type Key struct {
	Arm  string `json:"arm"`
	Task string `json:"task"`
	Seed int    `json:"seed"`
}

func (k Key) String() string { return fmt.Sprintf("%s, %s, seed %d", k.Arm, k.Task, k.Seed) }

var unsafeInPath = regexp.MustCompile(`[^a-z0-9_-]+`)

// Dir returns the folder of the episode's record within the study's, with slashes.
func (k Key) Dir() string {
	task := unsafeInPath.ReplaceAllString(strings.ToLower(k.Task), "-")
	if task != k.Task || len(task) > 60 {
		sum := sha256.Sum256([]byte(k.Task))
		task = fmt.Sprintf("%.60s.%x", task, sum[:4])
	}
	return path.Join(runsDir, k.Arm, task, strconv.Itoa(k.Seed))
}

// An Outcome is how an episode counts.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"  // by the task's check, or the grader
	Failed  Outcome = "failed"  // it did not pass
	Stopped Outcome = "stopped" // it did not pass, and the guard ended it
	Fault   Outcome = "fault"   // the browser, site, model server or grader broke, which says nothing of the arm
)

// An Episode is one arm's attempt at one task, with one seed.
type Episode struct {
	Key
	Tags    []string `json:"tags,omitempty"`
	Outcome Outcome  `json:"outcome"`
	// ModelGraded is set if the grader decided the outcome, and not a check.
	ModelGraded bool `json:"model_graded"`
	// Detail is why: what did not hold, the grader's reason, or the fault.
	Detail string `json:"detail,omitempty"`
	// Reward is the checker's score, or else the value of the check's script if that is a number.
	Reward *float64 `json:"reward,omitempty"`

	Goal string `json:"goal"`
	// These come from the run's [host.Result]. Verdict is that of the judge under test.
	Status       host.Status                 `json:"status,omitempty"`
	Reason       string                      `json:"reason,omitempty"`
	Answer       string                      `json:"answer,omitempty"`
	AnswerStatus sdk.Shortfall               `json:"answer_status,omitempty"`
	Verdict      sdk.Verdict                 `json:"verdict,omitempty"`
	Steps        int                         `json:"steps"`
	Usage        sdk.Usage                   `json:"usage"`
	ViewTokens   int                         `json:"view_tokens"`
	Unsettled    int                         `json:"unsettled,omitempty"`
	Roles        map[sdk.Role]host.RoleUsage `json:"roles,omitempty"`
	Browser      string                      `json:"browser,omitempty"`
	// BlockedHosts are those that its pages asked for in vain, which may be why it failed.
	BlockedHosts []string `json:"blocked_hosts,omitempty"`
	// Cost is that of the arm's models. The grader's use is counted in Grader, and not in Cost or Usage.
	Cost   float64         `json:"cost"`
	Grader *host.RoleUsage `json:"grader,omitempty"`

	StartedAt time.Time `json:"started_at"`
	// Millis runs from the ready start page to the end of the run, without the check.
	Millis float64 `json:"millis"`
}

// Tokens counts those of the arm's models, in and out.
func (e Episode) Tokens() int { return e.Usage.Input + e.Usage.Output }
