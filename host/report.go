package host

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// report tells the record and the caller of a move that has ended, or that err cut short.
func (s *Session) report(ctx context.Context, m *move, took time.Duration, err error) {
	if m.restoring {
		s.record.Event(record.Event{Type: "restore", Step: s.steps, Tool: m.Tool, Target: m.out.Target, Failure: m.out.Failure})
	}
	if m.restoring || errors.Is(err, ErrNoOneToAsk) {
		return
	}
	failure := m.out.Failure
	if err != nil && failure == nil {
		if !m.dispatched {
			return
		}
		failure = fail(sdk.OutcomeUnknown, "the action was sent, but its outcome was not seen")
	}
	step := s.steps
	if m.action != nil {
		step = m.action.Step // reads may have come while its write was held
	}
	p := Progress{
		Step: step, Tool: printable(m.Tool), Target: s.redact.ForRecord(m.out.Target),
		Effect: m.out.Effect, Satisfied: m.out.Satisfied, ApprovedBy: m.approvedBy, Took: took,
	}
	for _, notice := range m.notices {
		p.Notices = append(p.Notices, s.redact.ForRecord(notice))
	}
	if m.byPerson {
		p.Notices = append(p.Notices, errDoneByPerson.Error())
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
		p.Failure = &sdk.Failure{Code: failure.Code, Message: s.redact.ForRecord(m.withoutText(failure.Message))}
	}
	s.record.Event(record.Event{Type: "step", Step: p.Step, Tool: p.Tool, Target: p.Target, Failure: p.Failure, Effect: p.Effect})
	if m.partOf == "extract" && failure == nil {
		return // a read has no edge, and a replay that reads again scrolls again
	}
	if m.out.Decision.Outcome != "" && !m.start && !m.byPerson && m.Action.Kind != sdk.Read {
		m.out.Edge = s.record.Edge(s.edge(m, failure, took))
	}
	if m.after != nil {
		s.keepStepScreenshot(ctx)
	}
	s.window().stepped(s, m, p)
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

// withoutText takes the move's own text out of a message about it, where that quotes it.
func (m *move) withoutText(message string) string {
	if m.Action.Text == "" {
		return message
	}
	return strings.ReplaceAll(message, sdk.Quote(m.Action.Text), sdk.Quote(redact.TypedText))
}
