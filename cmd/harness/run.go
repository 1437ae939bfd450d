package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/wasmharness/harness/cmd/internal/cli"
	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

// sessionFlags are shared by the commands that open a session.
type sessionFlags struct {
	settings
	out        string
	approveAll bool
}

func (f *sessionFlags) addSessionFlags(flags *pflag.FlagSet) {
	f.addFlags(flags)
	f.addActionFlags(flags)
	flags.BoolVar(&f.approveAll, "approve-all", false, "answer yes to every confirmation; what is blocked stays blocked")
	flags.StringVar(&f.out, "out", "", "write the record to this `DIR`, or to a new folder in it if it is not empty")
}

type runFlags struct {
	sessionFlags
	asJSON bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [GOAL]",
		Short: "Do a task in the browser",
		Long: `Do a task in the browser: the GOAL, or else the one in harness.toml.

With no model, a goal is plain steps: go to, click, type, select, check, uncheck,
press, hover, scroll, wait for, expect, read, extract; search, find, compare, scrape.
Progress goes to standard error, and the answer to standard output.

A mode, such as research or shopping, keeps a run to one kind of work.

Exit codes: 0 done and judged complete; 1 not achieved, or failed; 2 bad usage,
config or plugin; 3 blocked; 4 awaiting approval; 130 interrupted.`,
		Example: `  harness run 'Type "Ida" into Guest name, click Hold a table, expect "Table held"' --url localhost:8000`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("the goal came as %d arguments; put it in quotes", len(args))
			}
			if len(args) == 1 && strings.TrimSpace(args[0]) == "" {
				return errors.New("the goal is empty; leave it out to run the one in harness.toml")
			}
			return nil
		},
		RunE: f.run,
	}
	f.addSessionFlags(cmd.Flags())
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON, alone on standard output")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		f.goal = args[0]
	}
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	c, err := f.load()
	if err == nil && c.Task.Goal == "" {
		if mode, _ := c.Mode(c.Task.Mode); !strings.Contains(mode.Job, "{goal}") {
			c.Task.Goal = mode.Job
		}
	}
	if err == nil && c.Task.Goal == "" {
		err = usageError("there is no goal; give one, as in: harness run 'read the first heading' --url example.com, or try the demo with: harness init")
	}
	if err != nil {
		if f.asJSON {
			_ = terminal.JSON(stdout, failedResult(err))
		}
		return err
	}

	task, opts := options.From(c)
	announce, progress := sync.OnceFunc(func() { announceAllowlist(stderr, c) }), terminal.Progress(stderr)
	opts.Record.Out, opts.OnRemark = f.out, terminal.Remarks(stderr)
	opts.OnStep = func(p host.Progress) {
		announce()
		progress(p)
	}
	f.askUser(&opts, stderr)
	h := host.New()
	defer h.Close()
	result, err := h.Run(cmd.Context(), task, opts)

	if err != nil && result.Status == host.Failed {
		result.Reason = f.locate(c, err) + result.Reason
	}
	return printResult(cmd, result, err, f.asJSON, result)
}

var exitByStatus = map[host.Status]cli.Exit{
	host.Completed: cli.OK, host.Failed: cli.Failed, host.Blocked: cli.Blocked, host.AwaitingApproval: cli.Awaiting, host.Cancelled: cli.Interrupted,
}

// printResult shows how a run ended, and returns its exit code. With asJSON, it prints document in place of the answer.
func printResult(cmd *cobra.Command, result host.Result, err error, asJSON bool, document any) error {
	code := exitByStatus[result.Status]
	if err != nil && result.Status == host.Failed {
		code = cli.ExitFor(err)
	}
	if asJSON {
		_ = terminal.JSON(cmd.OutOrStdout(), document)
	} else if result.Answer != "" {
		fmt.Fprintln(cmd.OutOrStdout(), terminal.Safe(result.Answer))
	}
	terminal.Summary(cmd.ErrOrStderr(), result)
	return code
}

// askAtTerminal lets the user answer the run's questions, if there is a terminal.
func askAtTerminal(opts *host.Options, stderr io.Writer) {
	if atTerminal() {
		terminal.NewPerson(os.Stdin, stderr).SetHandlers(opts)
	}
}

func (f *sessionFlags) askUser(opts *host.Options, stderr io.Writer) {
	askAtTerminal(opts, stderr)
	f.preapprove(opts)
}

// preapprove answers yes to every confirmation, if --approve-all is set.
func (f *sessionFlags) preapprove(opts *host.Options) {
	if f.approveAll {
		options.ApproveAll(opts)
	}
}

// atTerminal reports whether a person could see a question and answer it.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

func announceAllowlist(out io.Writer, c *config.Config) {
	if len(c.Guard.Allow) > 0 {
		return
	}
	allowed, verb := "no host", "is"
	if hosts := config.StartHosts(c.Task); len(hosts) > 0 {
		allowed = "only " + strings.Join(hosts, " and ")
		if len(hosts) > 1 {
			verb = "are"
		}
	} else if c.Task.Serve != "" {
		allowed = "only the served folder"
	}
	fmt.Fprintf(out, "No allowlist is set, so %s %s allowed.\n", terminal.Safe(allowed), verb)
}

// failedResult is the result of a run that could not begin.
func failedResult(err error) host.Result {
	return host.Result{Status: host.Failed, Reason: err.Error(), BlockedHosts: []string{}, Writes: []sdk.Write{}}
}

// reportUnparsedRun prints a failed result for --json even when the command line cannot be parsed.
func reportUnparsedRun(cmd *cobra.Command, args []string, err error) {
	asksForJSON := func(arg string) bool {
		value, found := strings.CutPrefix(arg, "--json=")
		on, _ := strconv.ParseBool(value)
		return arg == "--json" || found && on
	}
	if (cmd.Name() == "run" || cmd.Name() == "resume") && slices.ContainsFunc(args, asksForJSON) {
		_ = terminal.JSON(cmd.OutOrStdout(), failedResult(err))
	}
}
