// This plugin judges a run: it decides whether the goal is reached.
package main

import (
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.judge.my-plugin] in harness.toml.
type settings struct {
	Errors []string `json:"errors"` // what a page says when it has failed
}

var defaults = settings{Errors: []string{"something went wrong", "try again"}}

// judge believes the planner, unless its expectations or the final page say otherwise.
func judge(req *sdk.JudgeRequest, s settings) (sdk.JudgeReply, error) {
	for _, expected := range req.Done.Expectations {
		if !expected.Held {
			return sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: "this did not hold: " + expected.Claim}, nil
		}
	}
	guest.Logf("judging %s after %d steps", req.URL, len(req.History))
	for _, text := range s.Errors {
		if req.Page.Shows(text) {
			return sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: "the page says " + sdk.Quote(text)}, nil
		}
	}
	return sdk.JudgeReply{Verdict: sdk.Complete, Reason: "the page shows no error"}, nil
}

func init() {
	// WholePage has the host send the page with each request.
	about := sdk.Strategy{Name: "my-plugin", Summary: "Looks for errors on the final page.", WholePage: true}
	guest.Register(guest.Judge(about, defaults, judge))
}

func main() {}
