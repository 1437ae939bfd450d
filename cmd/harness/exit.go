package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2 // bad usage, config or plugin
	exitBlocked     = 3
	exitAwaiting    = 4
	exitInterrupted = 130
)

// An exitError ends the program with a code. Its err is nil if all has been said.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string { return fmt.Sprint("exit ", e.code, ": ", e.err) }

func usageError(format string, args ...any) error {
	return &config.Error{Message: fmt.Sprintf(format, args...)}
}

// withExitCode gives each error of a command its code.
func withExitCode(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if _, has := errors.AsType[*exitError](err); has || err == nil {
			return err
		}
		if cmd.Context().Err() != nil {
			return &exitError{exitInterrupted, errors.New("interrupted")}
		}
		return &exitError{exitCode(err), err}
	}
}

func exitCode(err error) int {
	_, badConfig := errors.AsType[*config.Error](err)
	_, badPlugin := errors.AsType[*wasm.Error](err)
	failure, _ := errors.AsType[*sdk.Failure](err)
	switch {
	case badConfig || badPlugin || errors.Is(err, host.ErrSetup) || errors.Is(err, host.ErrPlugin):
		return exitUsage
	case failure != nil && failure.Code == sdk.Blocked:
		return exitBlocked
	}
	return exitFailed
}

var statusCodes = map[host.Status]int{
	host.Completed:        exitOK,
	host.Failed:           exitFailed,
	host.Blocked:          exitBlocked,
	host.AwaitingApproval: exitAwaiting,
	host.Cancelled:        exitInterrupted,
}
