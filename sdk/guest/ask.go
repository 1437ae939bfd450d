package guest

import (
	"fmt"
	"os"

	"github.com/wasmharness/harness/sdk"
)

// Logf writes a line to the plugin's log, which `harness plugin call` shows,
// as a run does at the level debug.
func Logf(format string, args ...any) { fmt.Fprintln(os.Stderr, fmt.Sprintf(format, args...)) }

// AskModel is the reply that puts one question to the run's model. The host
// calls again, with the answer in [sdk.Request.Completion]. The strategy must
// set [sdk.Strategy.Model].
func AskModel(system, text string) sdk.Reply {
	question := &sdk.Question{System: system, Messages: []sdk.Message{{From: sdk.FromUser, Text: text}}}
	return sdk.Reply{Ask: &sdk.Ask{Model: question}}
}

// AskPage is the reply that has the host call again with the whole page.
func AskPage() sdk.Reply { return sdk.Reply{Ask: &sdk.Ask{Page: true}} }
