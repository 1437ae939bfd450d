package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/author"
	"github.com/wasmharness/harness/cmd/internal/cli"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

type testFlags struct {
	settings
	strategyFlags
	asJSON bool
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PLUGIN]",
		Short: "Put a plugin through its role's conformance suite",
		Long: `Put a plugin through its role's conformance suite: empty, huge and odd pages,
valid refs, the budget, determinism and the limits. It needs no browser, and
exits 1 if a case fails.

` + pluginArgument,
		Example: "  harness plugin test mine",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.withConfig(f.run),
	}
	f.addConfigFlag(cmd.Flags())
	f.addStrategyFlags(cmd.Flags())
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print {passed, strategies: [{role, name, cases}]}")
	return cmd
}

type suiteReport struct {
	Role  sdk.Role        `json:"role"`
	Name  string          `json:"name"`
	Cases []author.Result `json:"cases"`
}

func (f *testFlags) run(cmd *cobra.Command, c *config.Config, args []string) error {
	picked, err := openPlugin(cmd, c, append(args, ".")[0])
	if err != nil {
		return err
	}
	defer picked.Close()
	plugins, err := f.strategyFlags.plugins(c, picked)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if f.asJSON {
		out = io.Discard
	}
	var reports []suiteReport
	cases, failed := 0, 0
	for _, p := range plugins {
		report := suiteReport{Role: p.Role, Name: p.Name}
		fmt.Fprintf(out, "%-36s %12s %9s\n", string(p.Role)+" "+p.Name, "slowest call", "memory")
		err := author.Test(cmd.Context(), p, c, func(r author.Result) {
			report.Cases, cases = append(report.Cases, r), cases+1
			mark, reason := "ok", ""
			if r.Failure != "" {
				mark, reason, failed = "FAIL", "       it "+terminal.Safe(r.Failure)+"\n", failed+1
			}
			fmt.Fprintf(out, "  %-4s %-29s %9.1f ms %6.1f MB\n%s", mark, r.Case, r.Millis, r.MemoryMB, reason)
		})
		if err != nil {
			return err
		}
		reports = append(reports, report)
	}
	fmt.Fprintf(out, "%d of %d cases passed.\n", cases-failed, cases)
	if f.asJSON {
		err = terminal.JSON(cmd.OutOrStdout(), map[string]any{"passed": failed == 0, "strategies": reports})
	}
	if failed > 0 {
		return cli.Failed
	}
	return err
}
