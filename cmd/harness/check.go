package main

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

func checkCommand() *cobra.Command {
	var s settings
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check harness.toml, its plugins and its goal, and print the effective config",
		Args:  cobra.NoArgs,
		RunE: withExitCode(func(cmd *cobra.Command, _ []string) error {
			c, err := s.load()
			if err != nil {
				return err
			}
			h := host.New()
			defer h.Close()
			task, opts := forHost(c)
			plugins, err := h.Check(cmd.Context(), task, opts)
			if err != nil {
				return s.located(c, err)
			}
			addDefaultSettings(c, plugins)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), c)
			}
			text, err := c.TOML()
			fmt.Fprintf(cmd.OutOrStdout(), "%s", text)
			return err
		}),
	}
	s.addFlags(cmd.Flags())
	s.addActionFlags(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}

// addDefaultSettings completes the settings of the strategies in use.
func addDefaultSettings(c *config.Config, plugins map[sdk.Role]host.PluginInfo) {
	for role, info := range plugins {
		var settings map[string]any
		if json.Unmarshal(info.Settings, &settings) != nil {
			continue // it has none
		}
		for key, value := range settings {
			if n, ok := value.(float64); ok && n == float64(int64(n)) {
				settings[key] = int64(n) // or TOML would print 5000.0
			}
		}
		plugin := c.Plugins[role]
		all := map[string]map[string]any{}
		maps.Copy(all, plugin.Settings)
		all[info.Strategy], plugin.Settings = settings, all
		c.Plugins[role] = plugin
	}
}
