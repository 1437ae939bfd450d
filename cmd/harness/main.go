// Command harness does tasks in a real browser, with every decision made by a
// sandboxed WebAssembly plugin.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wasmharness/harness/cmd/internal/cli"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser/chromium"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/scaffold"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/internal/version"
	"github.com/wasmharness/harness/sdk"
)

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	defer chromium.AdoptOrphans()()

	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:     "harness",
		Short:   "A browser agent whose loop is made of sandboxed WebAssembly plugins",
		Example: "  harness init && harness run\n  harness run 'read the first heading' --url example.com",
	}
	addGroup(root, "Do tasks",
		initCommand(),
		runCommand(),
		uiCommand(),
		resumeCommand(),
		replayCommand(),
		snapshotCommand(),
		chatCommand(),
		memoryCommand(),
		pruneCommand(),
	)
	addGroup(root, "Serve other programs", mcpCommand(), daemonCommand())
	addGroup(root, "Write and compare strategies", pluginCommand(), evalCommand(), compareCommand(), reportCommand(), rescoreCommand(), exportCommand())
	root.AddCommand(checkCommand(), doctorCommand(), versionCommand())
	addCompletions(root)
	root.SetFlagErrorFunc(suggestFlag)
	root.SetArgs(args)
	return cli.Execute(root, func(cmd *cobra.Command, err error) { reportUnparsedRun(cmd, args, err) })
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near := suggest.Closest(unknown.GetSpecifiedName(), names); near != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	return err
}

func usageError(format string, args ...any) error {
	return &config.Error{Message: fmt.Sprintf(format, args...)}
}

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version, with those of the plugin contract and the record format",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if asJSON {
				return terminal.JSON(cmd.OutOrStdout(), map[string]any{
					"version": version.String(), "platform": platform, "go": runtime.Version(), "contract": sdk.Contract, "record_format": record.Format,
				})
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "harness %s (%s, %s)\nplugin contract %d, record format %d\n",
				version.String(), platform, runtime.Version(), sdk.Contract, record.Format)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}

// addCompletions registers shell completions for the flags of a command and its subcommands.
func addCompletions(cmd *cobra.Command) {
	if strings.Contains(cmd.Use, "GOAL") || strings.Contains(cmd.Use, "URL") || !strings.Contains(cmd.Use, " ") && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if complete := completionOf(flag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // it fails if the command has registered its own
		}
	})
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

// completionOf returns nil for a flag that takes a file, or no value.
func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	choices := map[string][]string{
		"autonomy":  {string(guard.ReadOnly), string(guard.Assisted), string(guard.HighAutonomy)},
		"backend":   {"chromium", "http"},
		"kind":      {"page", "note"},
		"lang":      scaffold.Languages(),
		"log-level": {"trace", "debug", "info", "warn", "error", "off"},
		"role":      roleNames(),
		"tools":     {"native", "neuro", "os011"},
	}
	switch takes, _ := pflag.UnquoteUsage(flag); {
	case choices[flag.Name] != nil:
		return cobra.FixedCompletions(choices[flag.Name], cobra.ShellCompDirectiveNoFileComp)
	case flag.Name == "mode":
		return completeMode
	case flag.Name == "plugin":
		var roles []string
		for _, role := range roleNames() {
			roles = append(roles, role+"=")
		}
		return cobra.FixedCompletions(roles, cobra.ShellCompDirectiveNoSpace)
	case takes == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case takes == "FILE", takes == "PATH", takes == "":
		return nil
	}
	return cobra.NoFileCompletions
}

// completeMode offers the user's own modes too, if their file can be read.
func completeMode(cmd *cobra.Command, _ []string, _ string) (modes []string, _ cobra.ShellCompDirective) {
	file, _ := cmd.Flags().GetString("config")
	c, err := (&settings{file: file}).load()
	if err != nil {
		c = &config.Config{}
	}
	for _, name := range c.ModeNames() {
		mode, _ := c.Mode(name)
		modes = append(modes, cobra.CompletionWithDesc(name, mode.Summary))
	}
	return modes, cobra.ShellCompDirectiveNoFileComp
}
