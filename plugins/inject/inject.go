// Package inject holds the strategies that look for page text which tries to
// instruct an agent. All of them are best effort.
package inject

import (
	"errors"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Text is reported from the score doubtful, and the host acts on it from likely.
const (
	doubtful = 0.25
	likely   = 0.5
	certain  = 0.9
)

type settings struct {
	// Extra lists more phrases to look for.
	Extra []string `json:"extra"`
}

var errNoPage = errors.New("the request has no page")

func blankPhrase(phrase string) error {
	return errors.New("settings: extra has the phrase " + sdk.Quote(phrase) + ", which has no letters; remove it")
}

// Strategies returns the scanners. The first is the default.
func Strategies() []guest.Strategy {
	defaults := settings{Extra: []string{}}
	return []guest.Strategy{
		guest.Inject(sdk.Strategy{Name: "layered", Summary: "Weighs the signs of text that addresses an agent, in nine languages and through disguises."}, defaults, layered),
		guest.Inject(sdk.Strategy{Name: "phrases", Summary: "Baseline: looks for the stock phrases of prompt injection."}, defaults, phrases),
		guest.Inject(sdk.Strategy{Name: "model", Summary: "Like layered, and asks a model about the doubtful spans.", Model: true}, defaults, secondOpinion),
	}
}
