package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wasmharness/harness/cmd/internal/rescore"
	"github.com/wasmharness/harness/internal/atomicfile"
)

func addEpisodeFlags(flags *pflag.FlagSet, only *rescore.Filter) {
	flags.StringVar(&only.Arm, "arm", "", "of a study, take only this `ARM`'s runs")
	flags.StringArrayVar(&only.Tags, "tag", nil, "take only the tasks with this `TAG`; repeat it for those that have all")
	flags.StringArrayVar(&only.Without, "without-tag", nil, "leave out the tasks with this `TAG`; repeatable")
}

func exportCommand() *cobra.Command {
	var only rescore.Filter
	var file string
	var withPages bool
	cmd := &cobra.Command{
		Use:   "export (steps | captures) DIR...",
		Short: "Write the steps or the pages of recorded runs as JSON Lines",
		Long: `Write recorded runs as JSON Lines. Each DIR is a study, a run, or a folder of runs.

  steps     a line for each turn: the goal, the view, the calls with what came of them, and the target
  captures  a line for each page, as a tree of nodes

With --pages, the steps are a labelled set that ` + "`harness rescore`" + ` reads.`,
		Example: "  harness export steps results --out steps.jsonl",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] != "steps" && args[0] != "captures" {
				return usageError("say what to export first: steps or captures")
			}
			sources, err := rescore.Find(args[1:], only)
			if err != nil {
				return usageError("%v", err)
			}
			write := func(out io.Writer) (err error) {
				to := rescore.NewExporter(out)
				for i := 0; i < len(sources) && err == nil && cmd.Context().Err() == nil; i++ {
					if args[0] == "steps" {
						err = to.Steps(sources[i], withPages)
					} else {
						err = to.Captures(sources[i])
					}
				}
				return cmp.Or(err, context.Cause(cmd.Context()))
			}
			if file == "" {
				return write(cmd.OutOrStdout())
			}
			return atomicfile.Stream(file, 0o600, write)
		},
	}
	addEpisodeFlags(cmd.Flags(), &only)
	cmd.Flags().StringVar(&file, "out", "", "write this `FILE`, in place of standard output")
	cmd.Flags().BoolVar(&withPages, "pages", false, "put each step's page into its line")
	return cmd
}
