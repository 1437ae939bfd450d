package host

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"time"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// report tells the record and the caller of a move that has ended, or that err cut short.
func (s *Session) report(ctx context.Context, m *move, took time.Duration, err error) {
	if errors.Is(err, ErrNoOneToAsk) {
		return
	}
	failure := m.out.Failure
	if err != nil && failure == nil {
		if !m.dispatched {
			return
		}
		failure = fail(sdk.OutcomeUnknown, "the action was sent, but its outcome was not seen")
	}
	p := Progress{
		Step: s.steps, Tool: printable(m.Tool), Target: s.record.WithoutTyped(m.out.Target),
		Effect: m.out.Effect, Satisfied: m.out.Satisfied, ApprovedBy: m.approvedBy, Took: took,
	}
	for _, notice := range m.notices {
		p.Notices = append(p.Notices, s.record.WithoutTyped(notice))
	}
	if p.Tool == "" {
		p.Tool = sdk.Quote(clip(m.out.Call.Name, 40))
	}
	if m.Action.Double {
		p.Tool = "double-click"
	}
	// A single character is typed text as well.
	if key := m.Action.Key; len([]rune(key)) > 1 {
		p.Target = joinWords(printable(key), "in", p.Target)
	}
	if failure != nil {
		p.Failure = &sdk.Failure{Code: failure.Code, Message: s.record.WithoutTyped(failure.Message)}
	}
	s.record.Event(record.Event{Type: "step", Step: p.Step, Tool: p.Tool, Target: p.Target, Failure: p.Failure, Effect: p.Effect})
	if m.out.Decision.Outcome != "" && !m.start && m.Action.Kind != sdk.Read {
		s.record.Edge(s.edge(m, failure, took))
	}
	if m.after != nil {
		s.keepStepScreenshot(ctx)
	}
	if s.opts.OnStep != nil {
		s.opts.OnStep(p)
	}
}

func joinWords(first, word, second string) string {
	if second == "" {
		return first
	}
	return first + " " + word + " " + second
}

func (s *Session) edge(m *move, failure *sdk.Failure, took time.Duration) record.Edge {
	a := m.Action
	e := record.Edge{
		StateBefore: s.stateHash(m.before), StateAfter: s.stateHash(s.sight), LatencyMS: took.Milliseconds(),
		OutcomeStatus: outcomeStatus(failure, m.out.Effect),
		TypedAction:   record.TypedAction{Type: string(a.Kind), Target: a.Ref, Params: maps.Clone(m.Arguments)},
	}
	switch delete(e.TypedAction.Params, "ref"); {
	case a.Double:
		e.TypedAction.Type = "dblclick"
	case a.Kind == sdk.Scroll && a.Direction == "":
		e.TypedAction.Type = "scrollintoview"
	case a.URL != "":
		e.TypedAction.Params["url"] = a.URL
	}
	if m.before != nil {
		e.TypedAction.Locator, e.TypedAction.ToLocator = locator(m.before.page, a.Ref), locator(m.before.page, a.To)
	}
	if m.approvedBy != "" {
		now := time.Now().UTC()
		e.Authorization = &record.Authorization{
			PolicyID: string(s.config.Guard.Autonomy), ApprovedBy: m.approvedBy, ApprovedAt: now.Add(-took), ExpiresAt: now, Token: rand.Text(),
		}
	}
	return e
}

func (s *Session) stateHash(of *sight) string {
	if of == nil {
		return s.record.StateHash(&sdk.Page{URL: "about:blank"})
	}
	if of.hash == "" {
		of.hash = s.record.StateHash(of.page)
	}
	return of.hash
}

func outcomeStatus(failure *sdk.Failure, effect sdk.Effect) string {
	switch {
	case failure == nil && effect == sdk.Diverged:
		return "partial"
	case failure == nil:
		return "success"
	case failure.Code == sdk.Blocked || failure.Code == sdk.Denied:
		return "blocked"
	case failure.Code == sdk.Timeout:
		return "timeout"
	}
	return "failure"
}

func locator(p *sdk.Page, ref sdk.Ref) *record.Locator {
	i := p.Index(ref)
	if i < 0 {
		return nil
	}
	l := &record.Locator{Role: p.Nodes[i].Role, Name: p.Nodes[i].Name}
	for _, n := range p.Nodes[:i] {
		if n.Role == l.Role && n.Name == l.Name {
			l.Nth++
		}
	}
	return l
}
