package main

import (
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/front/mcpserver"
	"github.com/wasmharness/harness/internal/front/options"
)

type mcpFlags struct {
	sessionFlags
	noRecord bool
}

func mcpCommand() *cobra.Command {
	var f mcpFlags
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the browser's tools to an MCP client, on standard input and output",
		Example: "  claude mcp add harness -- harness mcp --allow example.com --autonomy high_autonomy",
		Args:    cobra.NoArgs,
		RunE:    withExitCode(f.run),
	}
	f.addSessionFlags(cmd.Flags())
	cmd.Flags().BoolVar(&f.noRecord, "no-record", false, "keep no record of the session")
	return cmd
}

func (f *mcpFlags) run(cmd *cobra.Command, _ []string) error {
	c, err := f.load()
	if err != nil {
		return err
	}
	task, opts := options.From(c)
	task.Goal, opts.Confirm, opts.Record.Out, opts.Record.Off = "", mcpserver.Confirm, f.out, f.noRecord
	if f.approveAll {
		opts.Confirm = host.ApproveAll
	}
	// A client starts its servers in any folder, which may not be the user's to write to.
	if file, _ := c.Locate(); file == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = os.TempDir()
		}
		opts.Record.Dir = filepath.Join(cache, "harness", "runs")
	}
	announceAllowlist(cmd.ErrOrStderr(), c)

	h := host.New()
	defer h.Close()
	session, err := h.NewSession(cmd.Context(), task, opts)
	if err != nil {
		return f.located(c, err)
	}
	defer session.Close()
	// Loading the plugins leaves more garbage than a whole session does.
	go debug.FreeOSMemory()
	return mcpserver.Serve(cmd.Context(), &mcp.StdioTransport{}, session, mcpserver.Options{HasModel: opts.Model != nil, HasOutput: task.Output != ""})
}
