package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// A Job is a replay in its own session, with an optional goal after it. Its policy comes
// only from Options: an approval in the record does not permit anything now.
type Job struct {
	Trace   *Trace
	Values  Values
	Task    host.Task // where to start; see [Job.Start]
	Options host.Options

	Tolerant, Heal bool
	// Then is a goal for after the last edge.
	Then string
	// Notices gets a description of a divergence as it happens.
	Notices io.Writer
}

// A Report is how a job went.
type Report struct {
	Replay Result `json:"replay_result"`
	Healed bool   `json:"healed"`
	// The run's Dir holds the new trace.
	host.Result
}

// Start sets where the job begins: where the trace did, or at another URL or served folder.
// Fallback is a folder to serve if the trace needs one, and its record names none.
func (j *Job) Start(address, serve, fallback string) error {
	began := j.Trace.Environment.InitialURL
	if began == "about:blank" {
		began = ""
	}
	j.Task.URL, j.Task.Serve, j.Task.Tabs = cmp.Or(address, began), serve, j.Trace.task.Tabs
	from, _ := url.Parse(began)
	if to, err := url.Parse(address); err == nil && from != nil && from.Host != "" && to.Host != "" {
		j.Values.rename(from.Scheme+"://"+from.Host, to.Scheme+"://"+to.Host)
		j.Task.Tabs = redact.Each(j.Task.Tabs, j.Values.applyRenames)
		return nil
	}
	if from == nil || from.Host != record.ServedHost {
		return nil
	}
	j.Task.URL = cmp.Or(address, strings.TrimPrefix(began, "http://"+record.ServedHost))
	if j.Task.Serve = cmp.Or(serve, j.Trace.task.Serve, fallback); j.Task.Serve == "" {
		return &config.Error{Message: "the trace is of a served folder, and does not say which", Fix: "name it with --serve DIR"}
	}
	return nil
}

const healInstructions = "\nA replay may have done a part of this goal already. What it did stands: go on from the page as it is, and do not repeat it."

// Do runs the job. Its error is as for [host.Host.Run].
func (j *Job) Do(ctx context.Context, h *host.Host) (r Report, err error) {
	opts, view := j.Options, j.Trace.Environment.Viewport
	j.Task.Goal, opts.Browser.Width, opts.Browser.Height = j.Values.applyRenames(j.Trace.Goal), cmp.Or(view.Width, opts.Browser.Width), cmp.Or(view.Height, opts.Browser.Height)
	if j.Heal && j.Task.Goal == "" {
		return r, &config.Error{Message: "the trace has no goal, so no planner could heal it", Fix: "leave out --heal"}
	}
	if j.Heal {
		opts.Instructions += healInstructions
	} else {
		opts.Model, opts.Models, opts.Plugins = nil, nil, withoutModels(opts.Plugins)
	}
	session, err := j.open(ctx, h, opts)
	if err != nil {
		return r, err
	}
	reads := j.Then == ""
	r.Replay, err = (&run{session: session, trace: j.Trace, values: j.Values, tolerant: j.Tolerant, reads: reads, rereads: reads && j.wroteFile()}).do(ctx)
	r.Result = j.resultOf(r.Replay)
	if d := r.Replay.Divergence; d != nil {
		d.explain(j.Trace.Dir)
		d.print(j.Notices)
		if j.Heal && r.Status == host.Failed && d.Reason != Unknown {
			session, err = j.heal(ctx, h, session, opts, &r)
		}
	}
	if session == nil {
		return r, err
	}
	if err == nil && r.Status == host.Completed && j.Then != "" {
		r.Result, err = session.Run(ctx, j.Then)
	}
	if ctx.Err() != nil {
		r.Status, r.Reason = host.Cancelled, "the replay was interrupted"
	} else if err != nil {
		r.Status, r.Reason = host.Failed, err.Error()
	}
	r.Writes, _ = session.Writes(context.WithoutCancel(ctx)) // it fails only once the session is closed
	r.RunID, r.Dir, r.BlockedHosts = session.ID(), session.Dir(), session.BlockedHosts()
	return r, errors.Join(err, session.CloseAs(r.Result))
}

// open starts a session whose record says that it is a replay's.
func (j *Job) open(ctx context.Context, h *host.Host, opts host.Options) (*host.Session, error) {
	session, err := h.NewSession(ctx, j.Task, opts)
	if err != nil {
		return nil, err
	}
	if err := markAsReplay(session.Dir(), j.Trace); err != nil {
		return nil, errors.Join(err, session.CloseAs(host.Result{Status: host.Failed, Reason: err.Error()}))
	}
	return session, nil
}

// withoutModels leaves the planner and the judge at their defaults, which need none.
func withoutModels(plugins map[sdk.Role]host.Plugin) map[sdk.Role]host.Plugin {
	kept := map[sdk.Role]host.Plugin{}
	for role, p := range plugins {
		p.Model = ""
		if role != sdk.Plan && role != sdk.Judge {
			kept[role] = p
		}
	}
	return kept
}

func (j *Job) resultOf(r Result) host.Result {
	result := host.Result{Status: host.Completed, Steps: r.EdgesReplayed, Reason: fmt.Sprintf("%d edges were replayed, on pages that differ from the recorded ones", r.EdgesReplayed)}
	if d := r.Divergence; d != nil {
		result.Status = cmp.Or(map[Reason]host.Status{Blocked: host.Blocked, Unapproved: host.AwaitingApproval}[d.Reason], host.Failed)
		result.Reason = fmt.Sprintf("%s at %s", d.Reason, d.EdgeID)
		return result
	}
	result.Answer = strings.Join(r.Answers, "\n")
	if r.Exact && len(j.Trace.Edges) > 0 { // with no edge, no state has been compared
		result.Reason = fmt.Sprintf("%d edges were replayed, and each state was the recorded one", r.EdgesReplayed)
		if !j.wroteFile() {
			result.Answer = cmp.Or(result.Answer, completed(j.Trace.Dir).Answer)
		}
	} else if r.Exact {
		result.Reason = "the trace has no edges"
	}
	return result
}

// wroteFile reports whether the recorded run had an output file. Its answer may then be about that file.
func (j *Job) wroteFile() bool { return j.Trace.task.Output != "" }

// heal hands the goal to the planner, and returns the session that has the repaired trace.
func (j *Job) heal(ctx context.Context, h *host.Host, session *host.Session, opts host.Options, r *Report) (_ *host.Session, err error) {
	// Plain steps always begin at the first.
	if opts.Plugins[sdk.Plan].Use == "steps" && r.Replay.EdgesReplayed > 0 {
		written, err := session.Writes(ctx)
		if err != nil {
			return session, err
		}
		if r.Replay.Consequential || slices.ContainsFunc(written, func(w sdk.Write) bool { return w.By == "" && w.Left() }) {
			r.Reason += "; it cannot be healed, since plain steps would begin again, and send something twice. A planner with a model can go on from here"
			return session, nil
		}
		if err := session.CloseAs(r.Result); err != nil {
			return nil, err
		}
		fmt.Fprintln(j.Notices, "Nothing of consequence has been done, so the goal's steps begin again.")
		if session, err = j.open(ctx, h, opts); err != nil {
			return nil, err
		}
	}
	fmt.Fprintln(j.Notices, terminal.Safe("The planner "+opts.Plugins[sdk.Plan].Use+" takes over."))
	session.ForbidRepeats()
	r.Result, err = session.Run(ctx, j.Task.Goal)
	r.Healed = r.Status == host.Completed
	return session, err
}
