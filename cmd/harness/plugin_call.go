package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/author"
	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

type callFlags struct {
	settings
	strategyFlags
	runDir, newGoal string
	step, budget    int
	answers         []string
	asJSON          bool
}

func callCommand() *cobra.Command {
	var f callFlags
	cmd := &cobra.Command{
		Use:   "call PLUGIN (--url URL | --run DIR)",
		Short: "Have a plugin make one decision, and show its reply and its log",
		Long: `Have a plugin make one decision, on a live page or on a step of a recorded run,
and show its reply and its log. Nothing that it proposes is done, and a recorded
run needs no browser. No model is asked: a question is shown, or given --answer.

` + pluginArgument,
		Example: "  harness plugin call mine --url example.com\n  harness plugin call mine --run .harness/runs --step 2",
		Args:    oneArgument("plugin", "mine --url example.com"),
		RunE:    f.withConfig(f.run),
	}
	flags := cmd.Flags()
	f.addFlags(flags)
	f.addStrategyFlags(flags)
	flags.StringVar(&f.url, "url", "", "decide on the page at this `URL`")
	flags.StringVar(&f.runDir, "run", "", "decide on the run recorded in this `DIR`, or on the last of those in it")
	flags.IntVar(&f.step, "step", 0, "take the decision that follows step `N`; 0 is the start (default: the last)")
	flags.StringVar(&f.newGoal, "goal", "", "the goal, in place of the run's")
	flags.IntVar(&f.budget, "budget", 0, "a distiller's budget in `TOKENS`, in place of the run's; 0 is no limit")
	flags.StringArrayVar(&f.answers, "answer", nil, "answer the plugin's next question for a model with this `TEXT`; repeatable")
	flags.BoolVar(&f.asJSON, "json", false, "print {request, reply, log, calls, millis, memory_mb}")
	return cmd
}

func (f *callFlags) run(cmd *cobra.Command, c *config.Config, args []string) error {
	switch {
	case (f.url == "") == (f.runDir == ""):
		return usageError("say what to decide on, with either --url URL or --run DIR")
	case f.url != "" && cmd.Flags().Changed("step"):
		return usageError("--step is for a recorded run; give that with --run DIR")
	case f.step < 0 || f.budget < 0:
		return usageError("--step and --budget cannot be negative")
	}
	picked, err := openPlugin(cmd, c, args[0])
	if err != nil {
		return err
	}
	defer picked.Close()
	p, err := f.onePlugin(c, picked)
	if err != nil {
		return err
	}
	defer p.Close()
	problem, err := f.problem(cmd, c, p)
	if err != nil {
		return err
	}
	trace, err := author.Call(cmd.Context(), p, c, problem, f.answers)
	if trace.Calls == 0 {
		return err
	}
	if f.asJSON {
		return cmp.Or(err, terminal.JSON(cmd.OutOrStdout(), trace))
	}
	printTrace(cmd.OutOrStdout(), cmd.ErrOrStderr(), trace)
	return err
}

func (f *callFlags) problem(cmd *cobra.Command, c *config.Config, p *wasm.Plugin) (problem recorded.Problem, err error) {
	dir, step := f.runDir, -1
	if f.url != "" {
		announceAllowlist(cmd.ErrOrStderr(), c)
		task, opts := options.From(c)
		if dir, err = os.MkdirTemp("", "harness-call"); err != nil {
			return problem, err
		}
		defer os.RemoveAll(dir)
		if err := author.Visit(cmd.Context(), task, opts, p.Role, dir); err != nil {
			return problem, f.located(c, err)
		}
	} else if cmd.Flags().Changed("step") {
		step = f.step
	}
	if problem, err = recordedProblem(dir, step, p); err != nil {
		return problem, usageError("%v", err)
	}
	switch req := problem.Request.(type) {
	case *sdk.DistillRequest:
		req.Goal = cmp.Or(f.newGoal, req.Goal)
		if cmd.Flags().Changed("budget") {
			req.Budget = f.budget
		}
	case *sdk.PlanRequest:
		req.Goal = cmp.Or(f.newGoal, req.Goal)
	case *sdk.JudgeRequest:
		req.Goal = cmp.Or(f.newGoal, req.Goal)
	}
	return problem, nil
}

func recordedProblem(dir string, step int, p *wasm.Plugin) (recorded.Problem, error) {
	records, err := record.Find(dir)
	if err != nil {
		return recorded.Problem{}, err
	}
	run, err := recorded.Open(records[len(records)-1])
	if err != nil {
		return recorded.Problem{}, err
	}
	decision, err := run.At(p.Role, step)
	if err != nil {
		return recorded.Problem{}, fmt.Errorf("%s: %w", run.Dir, err)
	}
	return run.Problem(decision, p.Name)
}

// printTrace prints the reply to standard output, and the log to standard error. A view is printed as plain text.
func printTrace(stdout, stderr io.Writer, t author.Trace) {
	for line := range strings.Lines(t.Log) {
		fmt.Fprintln(stderr, "log:", terminal.Safe(strings.TrimSuffix(line, "\n")))
	}
	var fields map[string]json.RawMessage
	var view string
	if json.Unmarshal(t.Reply, &fields) == nil && !t.Unanswered && json.Unmarshal(fields["text"], &view) == nil {
		fmt.Fprintln(stdout, terminal.Safe(strings.TrimSuffix(view, "\n")))
		fmt.Fprintf(stderr, "%d tokens, ", sdk.Tokens(view))
	} else if t.Reply != nil {
		_ = terminal.JSON(stdout, t.Reply)
	}
	fmt.Fprintf(stderr, "%.1f ms in %d call(s), %.1f MB\n", t.Millis, t.Calls, t.MemoryMB)
	if t.Unanswered {
		fmt.Fprintln(stderr, `It asks a model. To go on, add --answer TEXT, or for tool calls --answer '{"calls":[{"name":"back"}]}'.`)
	}
}
