package terminal

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/sdk"
)

// Progress prints a line for each step.
func Progress(out io.Writer) func(host.Progress) {
	return func(p host.Progress) {
		number := ""
		if p.Step > 0 {
			number = fmt.Sprint(p.Step)
		}
		details := p.Took.Round(time.Millisecond).String()
		if p.ApprovedBy != "" {
			details += ", approved"
		}
		action := strings.TrimSpace(p.Tool + " " + p.Target)
		line := fmt.Sprintf("%2s  %-44s  %s (%s)", number, action, outcome(p), details)
		fmt.Fprintln(out, strings.ReplaceAll(Safe(line), "\n", " "))
	}
}

func outcome(p host.Progress) string {
	switch {
	case p.Failure != nil:
		return p.Failure.Error()
	case p.Effect == "" || p.Effect == sdk.NoEffect && p.Satisfied:
		return "ok"
	}
	return strings.ReplaceAll(string(p.Effect), "_", " ")
}

// Summary prints how a run ended, and what the person can do about it.
func Summary(out io.Writer, r host.Result) {
	fmt.Fprintf(out, "%s: %s\n", strings.ReplaceAll(string(r.Status), "_", " "), Safe(r.Reason))
	if r.Pending != nil {
		fmt.Fprintln(out, "To approve it, run at a terminal, add a [[guard.approve]] table to harness.toml, or pass --approve-all.")
	}
	BlockedHosts(out, r.BlockedHosts)
	if r.Dir != "" {
		fmt.Fprintln(out, "record:", nearby(r.Dir))
	}
}

// BlockedHosts prints the hosts that were refused, with the line that allows them.
func BlockedHosts(out io.Writer, hosts []string) {
	if len(hosts) == 0 {
		return
	}
	quoted := make([]string, len(hosts))
	for i, name := range hosts {
		quoted[i] = sdk.Quote(name)
	}
	fmt.Fprintf(out, "blocked hosts: to let pages load from them, add under [guard]: resources = [%s] (or allow, to open them)\n", strings.Join(quoted, ", "))
}

// nearby shortens a path that lies under the working folder.
func nearby(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// Safe replaces the characters with which text could control a terminal.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
