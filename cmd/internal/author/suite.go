// Package author is what a plugin's author runs: the conformance suite, and single calls.
package author

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A Result is how a strategy did on one case of its role's suite.
type Result struct {
	Case string `json:"case"`
	// Failure is empty if it passed.
	Failure string `json:"failure,omitempty"`
	// Millis is the time of its slowest call, and MemoryMB what its sandbox grew to.
	Millis   float64 `json:"millis"`
	MemoryMB float64 `json:"memory_mb"`
}

// maxHangs is how many cases may take the whole time limit before the rest are given up.
const maxHangs = 2

// Test puts a strategy through its role's suite, within the plugin's limits, and
// reports each case as it ends. Its error is the context's.
func Test(ctx context.Context, p *wasm.Plugin, c *config.Config, report func(Result)) error {
	s := suite{p, c}
	defer p.Close()
	hangs := 0
	run := func(name string, test func(*Result) error) {
		if hangs == maxHangs {
			report(Result{Case: name, Failure: "was not tried, since it keeps running out of time"})
			return
		}
		p.Close() // so that the memory is this case's own
		p.Warm(ctx)
		result := Result{Case: name}
		err := test(&result)
		if fault, ok := errors.AsType[*wasm.Error](err); ok {
			err = fault.Err
		}
		if errors.Is(err, wasm.ErrTooSlow) {
			hangs++
		}
		if err != nil {
			result.Failure = err.Error()
		}
		if ctx.Err() == nil {
			report(result)
		}
	}
	cases := casesFor(p.Role)
	for _, t := range cases {
		run(t.name, func(r *Result) error {
			_, err := s.runCase(ctx, t.problem(), r)
			return err
		})
	}
	if p.Preflight && p.Role == sdk.Plan {
		run("a preflight", func(r *Result) error {
			_, err := s.runCase(ctx, recorded.Problem{Request: &sdk.PlanRequest{Goal: goal, Preflight: true}}, r)
			return err
		})
	}
	small := slices.DeleteFunc(cases, func(t testCase) bool { return strings.HasPrefix(t.name, "huge") })
	run("determinism", func(r *Result) error { return s.checkDeterminism(ctx, small, r) })
	run("limits: many calls", func(r *Result) error {
		for range 200 { // as many as a long run makes, to show up a leak
			if _, err := s.runCase(ctx, small[0].problem(), r); err != nil {
				return err
			}
		}
		return nil
	})
	return context.Cause(ctx)
}

// A suite is a strategy under test, with the limits of harness.toml.
type suite struct {
	plugin *wasm.Plugin
	config *config.Config
}

// runCase calls the plugin until it decides, and returns all its replies. A plugin must decide whatever its model says.
func (s suite) runCase(ctx context.Context, problem recorded.Problem, r *Result) (replies []byte, _ error) {
	for {
		out, err := decide(ctx, s.plugin, s.config, problem, uselessModel)
		for _, call := range out.Calls {
			r.Millis = max(r.Millis, float64(call.Took.Microseconds())/1000)
			r.MemoryMB = max(r.MemoryMB, float64(call.Memory)/(1<<20))
			replies = append(replies, call.Reply...)
		}
		if err != nil {
			return nil, err
		}
		waiting, ok := out.Reply.(*sdk.SettleReply)
		if !ok || waiting.Status != sdk.Waiting {
			return replies, checkBeyondContract(problem, out.Reply)
		}
		if err := advanceClock(&problem.Request.(*sdk.SettleRequest).Signals, waiting.WaitMS); err != nil {
			return nil, err
		}
	}
}

// advanceClock advances the signals' clock. It lengthens short waits, to keep the number of calls low.
func advanceClock(signals *sdk.Signals, waitMS int) error {
	waitMS = min(max(waitMS, 10, signals.ElapsedMS/10), 1e6)
	if signals.ElapsedMS += waitMS; time.Duration(signals.ElapsedMS)*time.Millisecond > contract.SettleLimit {
		return fmt.Errorf("was still waiting after %s; give up before that", contract.SettleLimit)
	}
	for i := range signals.Work {
		signals.Work[i].AgeMS += waitMS
	}
	if signals.Mutations > 0 {
		signals.Mutations++
	}
	return nil
}

// checkBeyondContract finds mistakes that the contract allows, but that a run would tolerate or find only by acting.
func checkBeyondContract(problem recorded.Problem, reply contract.Reply) error {
	onPage := func(ref sdk.Ref) bool {
		return problem.Page != nil && problem.Page.Index(ref) >= 0 || problem.Before != nil && problem.Before.Index(ref) >= 0
	}
	switch r := reply.(type) {
	case *sdk.InjectReply:
		return checkSpans(r.Findings, problem.Page)
	case *sdk.DistillReply:
		if budget, used := problem.Request.(*sdk.DistillRequest).Budget, sdk.Tokens(r.Text); budget > 0 && used > budget {
			return fmt.Errorf("gave a view of %d tokens for a budget of %d; count them with the kit's tokens function", used, budget)
		}
	case *sdk.VerifyReply:
		for _, ref := range contract.LeadingRefs(strings.Join(r.Changes, "\n")) {
			if !onPage(ref) {
				return fmt.Errorf("reported a change to %s, which is on neither page", ref)
			}
		}
	case *sdk.PlanReply:
		for _, call := range r.Calls {
			lowered, failure := offered.Lower(call)
			if failure != nil {
				return fmt.Errorf("made a call that the host refuses: %s", failure.Message)
			}
			for _, target := range []string{lowered.Target, lowered.To} {
				if ref, err := sdk.ParseRef(target); err == nil && !onPage(ref) {
					return fmt.Errorf("aimed %s at %s, which is not on the page", lowered.Tool, ref)
				}
			}
		}
	}
	return nil
}

func checkSpans(findings []sdk.Finding, page *sdk.Page) error {
	index := contract.Index(page)
	for _, f := range findings {
		text := *contract.Field(&page.Nodes[index[f.Ref]], f.Field)
		if span := text[f.Start:f.End]; strings.ToValidUTF8(span, "") != span {
			return fmt.Errorf("reported bytes %d to %d of %s, which splits a character; offsets count bytes of UTF-8", f.Start, f.End, f.Ref)
		}
		if f.Score < 0 || f.Score > 1 {
			return fmt.Errorf("gave the score %v; scores run from 0 to 1", f.Score)
		}
	}
	return nil
}

// checkDeterminism compares the replies of a new sandbox with those of a used one.
func (s suite) checkDeterminism(ctx context.Context, cases []testCase, r *Result) error {
	first := make([][]byte, len(cases))
	for i, t := range cases {
		s.plugin.Close()
		first[i], _ = s.runCase(ctx, t.problem(), new(Result)) // the case itself reports any failure
	}
	for i, t := range cases {
		if again, _ := s.runCase(ctx, t.problem(), r); !bytes.Equal(again, first[i]) {
			return fmt.Errorf("gave two different replies to %q; keep nothing between calls but in the reply's state, and sort what comes out of a map", t.name)
		}
	}
	return nil
}
