package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/compare"
	"github.com/wasmharness/harness/cmd/internal/eval"
	"github.com/wasmharness/harness/cmd/internal/report"
	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/host"
)

func evalCommand() *cobra.Command {
	var c eval.Command
	cmd := &cobra.Command{
		Use:   "eval [FILE] --out DIR",
		Short: "Run a study: arms x tasks x seeds",
		Long: `Run the study in FILE, or in ./harness.toml: each arm on each task with each seed.
DIR gets the records, the episodes as JSON Lines and CSV, and report.html. After an
interruption, the same command goes on where it stopped.`,
		Example: "  harness eval examples/study/harness.toml --out results",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			h := host.New()
			defer h.Close()
			err := c.Run(cmd.Context(), h, append(args, defaultConfig)[0], study.Local(h), cmd.OutOrStdout(), cmd.ErrOrStderr())
			if arm, ok := errors.AsType[*study.ArmError](err); ok {
				return new(settings).located(arm.Config, err)
			}
			return err
		},
	}
	c.AddFlags(cmd.Flags())
	return cmd
}

func compareCommand() *cobra.Command {
	var asJSON, byTag bool
	cmd := &cobra.Command{
		Use:   "compare DIR[#ARM] [ARM ARM | DIR[#ARM]]",
		Short: "Compare the arms of a study, or two studies",
		Long: `Pair episodes by task and seed, and say what differs in success, tokens, cost and time.
The baseline comes first. With one study, each other arm is set against its first; with
two, the arms of the same name are, or the only ones.`,
		Example: "  harness compare results\n  harness compare results default mine\n  harness compare 'before#default' 'after#mine'",
		Args:    cobra.RangeArgs(1, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := compare.Named(args)
			if err != nil {
				return err
			}
			if byTag {
				for _, c := range all {
					c.GroupByTag()
				}
			}
			if asJSON {
				return terminal.JSON(cmd.OutOrStdout(), map[string]any{"comparisons": all})
			}
			return compare.Print(cmd.OutOrStdout(), all)
		},
	}
	cmd.Flags().BoolVar(&byTag, "by-tag", false, "also test the tasks of each tag apart")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {comparisons: [{baseline, other, by_pair, by_task, ...}]}, alone on standard output")
	return cmd
}

func reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a study or a run as one HTML file",
		Long: `Write report.html, which works offline, and print its path. DIR is a study, a run's
record, or a folder of runs, of which the latest is taken.`,
		Example: "  harness report results\n  harness report .harness/runs --out run.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := report.Write(cmd.Context(), args[0], out)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), terminal.Safe(file))
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write this `FILE`, in place of report.html in the study or the record")
	return cmd
}
