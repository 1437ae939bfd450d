package study

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// Play runs an episode in its own browser context, with its record in dir, which it empties first.
// A failed episode is not an error. An error means that the context has ended, or that the
// setup is wrong and every further episode would fail too.
func Play(ctx context.Context, h *host.Host, job Job, dir string) (Episode, error) {
	if err := os.RemoveAll(dir); err != nil {
		return Episode{}, err
	}
	a := attempt{job: job, Episode: Episode{Key: job.Key, Tags: job.Spec.Tags, StartedAt: time.Now().UTC()}}
	err := a.playWithHooks(ctx, h, dir)
	switch {
	case ctx.Err() != nil:
		return Episode{}, context.Cause(ctx)
	case errors.Is(err, host.ErrSetup):
		return Episode{}, fmt.Errorf("%s: %w", job.Key, err)
	case err != nil:
		a.Outcome, a.Detail, a.ModelGraded = Fault, err.Error(), false
	}
	return a.Episode, nil
}

type attempt struct {
	Episode
	job     Job
	session *host.Session
	actions []string
	// lost is set if the browser or a tab died in the middle of an action.
	lost error
}

// playWithHooks plays the episode between the study's commands, and settles its outcome.
func (a *attempt) playWithHooks(ctx context.Context, h *host.Host, dir string) (err error) {
	hooks, in := a.job.Hooks, hookInput{Task: a.job.Spec, Arm: a.Arm, Seed: a.Seed}
	if in.Dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	defer func() { // it cleans up, so it runs even after a fault or an interruption
		in.Episode = &a.Episode
		_, failure := hooks.run(context.WithoutCancel(ctx), "after", hooks.After, in)
		err = errors.Join(err, failure)
	}()
	if _, err := hooks.run(ctx, "before", hooks.Before, in); err != nil {
		return err
	}
	passed, err := a.play(ctx, h, dir)
	if err == nil && len(hooks.Checker) > 0 {
		in.Episode = &a.Episode
		passed, err = a.score(ctx, in, passed)
	}
	switch {
	case err != nil:
		a.Outcome = Fault
	case passed:
		a.Outcome = Passed
	case a.Status == host.Blocked || a.Status == host.AwaitingApproval:
		a.Outcome = Stopped
	default:
		a.Outcome = Failed
		if len(a.BlockedHosts) > 0 {
			a.Detail = strings.TrimPrefix(a.Detail+"; the allowlist blocked "+stringsx.Clip(strings.Join(a.BlockedHosts, ", "), 200), "; ")
		}
	}
	return err
}

// score asks the checker, once the record is complete. The task's own check must have passed too.
func (a *attempt) score(ctx context.Context, in hookInput, checked bool) (passed bool, _ error) {
	score, why, err := a.job.Hooks.score(ctx, in)
	if err != nil {
		return false, err
	}
	a.Reward, passed = &score, score >= cmp.Or(a.job.Spec.Check.MinReward, 1)
	if !passed {
		why = cmp.Or(a.session.WithoutSecrets(why), fmt.Sprint("the score is ", score))
		a.Detail = strings.TrimPrefix(a.Detail+"; "+why, "; ")
	}
	return passed && checked, nil
}

// play runs the task in a session of its own, and checks or grades the page that it ends on.
func (a *attempt) play(ctx context.Context, h *host.Host, dir string) (passed bool, err error) {
	spec := a.job.Spec
	if a.job.Solutions {
		spec.Goal = spec.Solution
	}
	task, opts := options.From(a.job.Config.WithTask(spec, a.Seed))
	a.Goal, opts.Record.Out, opts.OnStep = task.Goal, dir, a.onStep
	opts.AskUser = func(context.Context, string) (string, error) {
		return "Nobody can answer in this run. Go on with what the goal says.", nil
	}
	defer func() { a.Goal = redact.WithoutCredentials(a.Goal) }()
	forget, err := signIn(ctx, h, spec.SignIn, &opts)
	if err != nil {
		return false, err
	}
	defer forget()
	if a.session, err = h.NewSession(ctx, task, opts); err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, a.session.Close()) }()
	defer a.redactSecrets()
	if err := a.setUp(ctx); err != nil {
		return false, err
	}
	if err := a.run(ctx); err != nil {
		return false, err
	}
	a.ModelGraded = spec.Check.IsZero() && len(a.job.Hooks.Checker) == 0
	if a.ModelGraded {
		a.redactSecrets()
		return a.grade(ctx)
	}
	return a.check(ctx)
}

// redactSecrets takes the run's secrets out of what is stored, and of what a grader reads.
func (a *attempt) redactSecrets() {
	a.Goal, a.Answer = a.session.WithoutSecrets(a.Goal), a.session.WithoutSecrets(a.Answer)
}

func (a *attempt) onStep(p host.Progress) {
	if p.Tool == "" {
		return
	}
	action := strings.TrimSpace(p.Tool + " " + p.Target)
	if p.Failure != nil {
		action += " (failed: " + string(p.Failure.Code) + ")"
		if p.Failure.Code == sdk.OutcomeUnknown {
			a.lost = p.Failure
		}
	}
	a.actions = append(a.actions, action)
}

func (a *attempt) setUp(ctx context.Context) error {
	page, err := a.session.Page(ctx)
	if err != nil {
		return err
	}
	if page.Status >= 400 {
		return fmt.Errorf("the start page answered with HTTP status %d", page.Status)
	}
	if a.job.Spec.Setup == "" {
		return nil
	}
	value, err := a.session.Evaluate(ctx, config.Seeded(a.job.Spec.Setup, a.Seed))
	if err != nil {
		return fmt.Errorf("the task's setup: %w", err)
	}
	if a.Goal == "" && (json.Unmarshal([]byte(value), &a.Goal) != nil || strings.TrimSpace(a.Goal) == "") {
		return fmt.Errorf("the task has no goal, and its setup gave %.100s in place of one", value)
	}
	return nil
}

func (a *attempt) run(ctx context.Context) error {
	began := time.Now()
	r, err := a.session.Run(ctx, a.Goal)
	a.Millis = float64(time.Since(began).Microseconds()) / 1000
	a.Status, a.Reason, a.Answer, a.Verdict, a.Steps = r.Status, r.Reason, cmp.Or(r.Answer, r.RejectedAnswer), r.Verdict, r.Steps
	a.AnswerStatus, a.BlockedHosts = r.AnswerStatus, r.BlockedHosts
	a.Usage, a.ViewTokens, a.Unsettled, a.Roles, a.Browser = r.Usage, r.ViewTokens, r.Unsettled, r.Roles, r.Browser
	for _, role := range sdk.Roles() {
		a.Cost += r.Roles[role].Cost
	}
	// A goal that the planner cannot read, or a plugin that breaks, counts as the arm's failure and not as a fault.
	if err == nil || errors.Is(err, host.ErrGoal) || errors.Is(err, host.ErrPlugin) {
		return a.lost
	}
	return err
}
