package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/cmd/internal/replay"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/atomicfile"
	"github.com/wasmharness/harness/internal/record"
)

type replayFlags struct {
	sessionFlags
	job         replay.Job
	set         []string
	serve, save string
	asJSON      bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay DIR|TRACE",
		Short: "Repeat a recorded run, with no model",
		Long: `Repeat a recorded run, with no model. It checks the page's state before each action,
and stops at the first that differs. The policy is today's, from harness.toml and the
flags: what the recorded run was allowed to do permits nothing.

Exit codes are those of run; 1 is a divergence.`,
		Example: "  harness replay .harness/runs\n  harness replay .harness/runs --set 'Guest name=Bo' --then 'read Booking code'",
		Args:    oneArgument("record or trace", ".harness/runs"),
		RunE:    f.run,
	}
	flags := cmd.Flags()
	f.addSessionFlags(flags)
	flags.BoolVar(&f.job.Tolerant, "tolerant", false, "let the pages' content differ, as long as each target is found")
	flags.StringArrayVar(&f.set, "set", nil, "give a field, an edge or a secret another value, as `NAME=VALUE`; repeatable")
	flags.BoolVar(&f.job.Heal, "heal", false, "at a divergence, hand the goal to the planner")
	flags.StringVar(&f.job.Then, "then", "", "afterwards, do this `GOAL`, such as 'read Total'")
	flags.StringVar(&f.serve, "serve", "", "serve this `DIR`, in place of the one that was recorded")
	flags.StringVar(&f.save, "save", "", "if it completes, write the new trace to this `FILE` too")
	flags.BoolVar(&f.asJSON, "json", false, "print {replay_result, healed, status, ...}, alone on standard output")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, args []string) (err error) {
	job, stderr := &f.job, cmd.ErrOrStderr()
	if job.Trace, err = replay.Load(args[0]); err != nil {
		return err
	}
	c, err := f.load()
	if err != nil {
		return err
	}
	if job.Values, err = replay.NewValues(job.Trace, f.set, c.Secrets); err != nil {
		return err
	}
	if _, notTrace := replay.Load(f.save); f.save != "" && exists(f.save) && notTrace != nil {
		return usageError("--save: %s is there already, and is no trace; name another file", f.save)
	}
	job.Task, job.Options = options.From(c)
	start := ""
	if f.url != "" {
		start = c.Task.URL
	}
	if err := job.Start(start, f.serve, c.Task.Serve); err != nil {
		return err
	}
	c.Task.URL, c.Task.Serve, c.Task.Tabs = job.Task.URL, job.Task.Serve, job.Task.Tabs
	fmt.Fprintln(stderr, terminal.Safe("Replaying "+cmp.Or(job.Trace.Dir, args[0])+"."))
	announceAllowlist(stderr, c)
	job.Notices, job.Options.OnStep, job.Options.Record.Out = stderr, terminal.Progress(stderr), f.out
	f.askUser(&job.Options, stderr)

	h := host.New()
	defer h.Close()
	report, err := job.Do(cmd.Context(), h)
	if report.Dir == "" {
		return f.located(c, err)
	}
	exit := printResult(cmd, report.Result, err, f.asJSON, report)
	if d := report.Replay.Divergence; d != nil && !job.Heal && slices.Contains([]replay.Reason{replay.StateMismatch, replay.NoTarget, replay.OtherPage}, d.Reason) {
		fmt.Fprintln(stderr, "--tolerant lets a page's content differ, and --heal hands the rest to the planner.")
	}
	if report.Status != host.Completed {
		return exit
	}
	return f.saveTrace(cmd, report)
}

func (f *replayFlags) saveTrace(cmd *cobra.Command, report replay.Report) error {
	file := filepath.Join(report.Dir, record.TraceFile)
	if f.save != "" {
		trace, err := os.ReadFile(file)
		if err == nil {
			err = atomicfile.Write(f.save, trace, 0o600)
		}
		file = f.save
		if err != nil {
			return err
		}
	}
	if report.Healed {
		fmt.Fprintln(cmd.ErrOrStderr(), "repaired trace:", terminal.Safe(file))
	}
	return nil
}
