package main

import "github.com/spf13/cobra"

func daemonCommand() *cobra.Command { return &cobra.Command{Use: "daemon"} }
