package main

import "github.com/spf13/cobra"

func pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Write, test and share plugins",
		Example: "  harness plugin new mine --role distill --lang go\n  harness plugin build mine\n  harness plugin test mine",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand()
	return cmd
}
