package contract

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// WithinBudget cuts a view whose distiller did not keep to the budget.
func WithinBudget(view sdk.View, budget int) sdk.View {
	if budget == 0 || sdk.Tokens(view.Text) <= budget {
		return view
	}
	const note = "[Cut here to fit the budget.]"
	end, left := 0, budget-sdk.Tokens(note)
	for line := range strings.Lines(view.Text) {
		if left -= sdk.Tokens(line); left < 0 {
			break
		}
		end += len(line)
	}
	omitted := sdk.Omission{What: "lines", Count: strings.Count(strings.TrimSpace(view.Text[end:]), "\n") + 1, Hint: "raise the budget"}
	return sdk.View{Text: view.Text[:end] + note, Omissions: append(view.Omissions, omitted)}
}
