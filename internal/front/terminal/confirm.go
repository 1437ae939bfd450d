// Package terminal is what a person at a terminal sees of a run: its steps, its
// questions and its end.
package terminal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
)

// Confirmer asks on out, and reads a line from in. Anything but yes or site is no, and
// the end of the input means that nobody is there.
func Confirmer(in io.Reader, out io.Writer) host.Confirmer {
	lines := bufio.NewReader(in)
	return func(ctx context.Context, c host.Confirmation) (host.Answer, error) {
		offersSite := c.Scope != guard.Scope{}
		fmt.Fprintf(out, "\nApproval needed\n%s\n", indent(c.Unmasked().String()))
		if offersSite {
			fmt.Fprintf(out, "y allows it once; s also allows, for the rest of this run, %s.\n", c.Scope)
			fmt.Fprint(out, "Allow this? [y/N] or [s]ite: ")
		} else {
			fmt.Fprint(out, "Allow this? [y/N] ")
		}
		answer := make(chan string, 1)
		go func() {
			defer close(answer)
			if line, err := lines.ReadString('\n'); err == nil {
				answer <- strings.ToLower(strings.TrimSpace(line))
			}
		}()
		defer fmt.Fprintln(out)
		select {
		case <-ctx.Done():
			return host.No, context.Cause(ctx)
		case line, answered := <-answer:
			if !answered {
				return host.No, host.ErrNoOneToAsk
			}
			if line == "y" || line == "yes" {
				return host.Once, nil
			}
			if offersSite && (line == "s" || line == "site") {
				return host.ForSite, nil
			}
			return host.No, nil
		}
	}
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
