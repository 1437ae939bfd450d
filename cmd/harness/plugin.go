package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/scaffold"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

func pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Write, test and share plugins",
		Example: "  harness plugin new mine --role distill --lang python\n  harness plugin build mine\n  harness plugin test mine",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCommand(), buildCommand(), testCommand(), callCommand(), listCommand(), inspectCommand(), pushCommand(), addCommand())
	return cmd
}

// oneArgument requires exactly one argument, and gives an example in its error.
func oneArgument(what, example string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("give one %s, as in: %s %s", what, cmd.CommandPath(), example)
		}
		return nil
	}
}

func roleNames() (names []string) {
	for _, role := range sdk.Roles() {
		names = append(names, string(role))
	}
	return names
}

// checkRole accepts a known role, or an empty name.
func checkRole(name string) error {
	if name != "" && !slices.Contains(roleNames(), name) {
		return usageError("there is no role %q; %s", name, suggest.Choices(name, roleNames()))
	}
	return nil
}

func newCommand() *cobra.Command {
	var role, lang string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a working plugin, with a test, in the folder NAME",
		Example: "  harness plugin new mine --role distill --lang python",
		Args:    oneArgument("name", "mine --role distill --lang python"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkRole(role); err != nil {
				return err
			}
			source, err := scaffold.New(args[0], sdk.Role(role), strings.ToLower(lang))
			if err != nil {
				return usageError("%v", err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, a %s plugin. Next:\n  harness plugin build %s\n  harness plugin test %[3]s\n",
				terminal.Safe(source), role, terminal.ShellWord(args[0]))
			return nil
		},
	}
	cmd.Flags().StringVar(&role, "role", string(sdk.Distill), "one of "+strings.Join(roleNames(), ", "))
	cmd.Flags().StringVar(&lang, "lang", "go", "one of "+strings.Join(scaffold.Languages(), ", "))
	return cmd
}

func buildCommand() *cobra.Command {
	var updateKit bool
	cmd := &cobra.Command{
		Use:     "build [DIR]",
		Short:   "Make DIR/NAME.wasm from the plugin in DIR, or here",
		Example: "  harness plugin build mine",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, began, stderr := append(args, ".")[0], time.Now(), cmd.ErrOrStderr()
			if updateKit {
				if err := scaffold.UpdateKit(dir); err != nil {
					return usageError("%v", err)
				}
			} else if scaffold.KitDiffers(dir) {
				fmt.Fprintln(stderr, "The plugin's kit is not the one that this harness carries; --update-kit replaces it.")
			}
			module := scaffold.Module(dir)
			if err := scaffold.Build(cmd.Context(), dir, module, stderr); errors.Is(err, scaffold.ErrCompile) {
				return err
			} else if err != nil {
				return usageError("%v", err)
			}
			built, err := os.Stat(module)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Built %s (%s) in %.1f s.\n", terminal.Safe(module), formatSize(int(built.Size())), time.Since(began).Seconds())
			return nil
		},
	}
	cmd.Flags().BoolVar(&updateKit, "update-kit", false, "first replace DIR/kit with the kit that this harness carries")
	return cmd
}

func formatSize(bytes int) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%.0f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
