package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// This file asks about the writes that the gate holds.

// askHeld has each held write approved or refused, and reports whether there was any.
// With [ErrNoOneToAsk], the write stays held and is the move's pending one.
func (s *Session) askHeld(ctx context.Context, m *move) (asked bool, err error) {
	if m == nil || m.restoring || m.rehearsal || s.suspended != nil {
		return false, nil
	}
	for {
		held := s.gate.Questions()
		if len(held) == 0 {
			return asked, nil
		}
		asked = true
		if err := s.askAbout(ctx, m, held[0]); err != nil {
			return true, err
		}
	}
}

func (s *Session) askAbout(ctx context.Context, m *move, q writes.Question) error {
	c := s.confirmationOfWrite(q)
	s.recordWrites()
	s.record.Event(record.Event{Type: "decision", Step: q.Action.Step, Tool: c.Tool, Target: c.Element, Decision: &c.Decision})
	if q.Action == m.action {
		m.writeDecision = &c.Decision
	}
	c.CannotResume = s.obstacleToWrite(m, q)
	m.pending, s.asking = &c, &q

	answer, by, err := s.answerOn(ctx, m, c)
	switch {
	case errors.Is(err, ErrNoOneToAsk):
		what := strings.TrimSpace(c.Tool + " " + c.Element)
		return fmt.Errorf("%s needs approval, and %w. %s", what, err, reasons(c.Decision))
	case errors.Is(err, errInterrupted):
		m.pending, s.asking = nil, nil
		_, err = s.giveWay(ctx)
		return err
	}
	m.pending, s.asking = nil, nil
	if err == nil && (answer == Once || answer == ForSite) {
		if answer == ForSite {
			s.gate.Grant(c.Scope)
		}
		return s.approveWrite(m, q, by)
	}
	s.gate.Refuse(q)
	if q.Action != m.action {
		m.lateRefusal = s.gate.TakeRefusal(q.Action)
	}
	return err
}

// answerOn gets the answer on a held write, from the move's claim or else from the confirmer.
func (s *Session) answerOn(ctx context.Context, m *move, c Confirmation) (_ Answer, by string, _ error) {
	switch claim := m.claim; {
	case claim != nil && claim.binding == s.writeBinding(claim.run, c):
		m.claim = nil // it is used up
		return Once, byGrant, nil
	case claim != nil, s.opts.Confirm == nil:
		return No, "", ErrNoOneToAsk
	}
	answer, err := s.confirm(ctx, c)
	return answer, byConfirmer, err
}

func (s *Session) approveWrite(m *move, q writes.Question, by string) error {
	if err := s.record.Err(); err != nil {
		return err // nothing is sent off the record
	}
	if m != nil && q.Action == m.action {
		m.approvedBy = by
	}
	s.gate.Approve(q, s.approver(by))
	s.recordWrites()
	return nil
}

func (s *Session) confirmationOfWrite(q writes.Question) Confirmation {
	about := q.Action.Subject
	c := Confirmation{
		Tool: about.Tool, Action: about.Action, Element: about.Element, Context: about.Context, URL: about.URL, Title: about.Title,
		Decision: q.Decision, Request: q.Request, Scope: q.Scope,
	}
	c.binding = fmt.Sprintf("write %d %#v", q.Action.Step, q.Request)
	return s.confirmationForCaller(c)
}

// clearWay deals with what earlier actions have left held, before a move is made.
func (s *Session) clearWay(ctx context.Context, m *move) (asked bool, err error) {
	passive := m.Action.Kind.Passive()
	if !passive {
		s.dropSuspended(ctx)
	}
	asked, err = s.askHeld(ctx, m)
	switch inRun := s.clock != nil; {
	case errors.Is(err, ErrNoOneToAsk) && passive && !inRun:
		m.pending, s.asking = nil, nil
		return false, nil // the reply names the write
	case err == nil && m.lateRefusal != nil && inRun:
		return asked, m.lateRefusal
	}
	return asked, err
}

// takeUp returns the move that waits for a write's approval, if m is the same call again. Otherwise m is a new step.
func (s *Session) takeUp(m *move) *move {
	waiting := s.suspended
	if m.out.Failure != nil || !m.repeats(waiting) {
		s.steps++
		return m
	}
	s.suspended, waiting.claim = nil, m.claim
	if waiting.part != nil {
		waiting.part.claim = m.claim
	}
	return waiting
}

// repeats reports whether the move is the same call as an earlier one, which may be nil.
func (m *move) repeats(earlier *move) bool {
	return earlier != nil && earlier.Tool == m.Tool && maps.Equal(earlier.Arguments, m.Arguments)
}

// dropSuspended refuses what a move still waits to send, since its caller has gone on to something else.
func (s *Session) dropSuspended(ctx context.Context) {
	m := s.suspended
	if m == nil {
		return
	}
	s.suspended, s.asking = nil, nil
	s.gate.RefuseAll()
	s.gate.End()
	if m.part != nil {
		m = m.part
	}
	if m.dispatched {
		m.out.Failure = s.gate.TakeRefusal(m.action)
		s.report(ctx, m, 0, nil)
	}
}

// heldDecision is the guard's on a held write, if the call is the one that waits for it.
func (s *Session) heldDecision(m *move) (Confirmation, bool) {
	held := s.gate.Questions()
	if len(held) == 0 || !m.repeats(s.suspended) {
		return Confirmation{}, false
	}
	return s.confirmationOfWrite(held[0]), true
}

// describeRequest gives the lines of a confirmation that say what will be sent.
func describeRequest(r *guard.Request) []string {
	const maxShown, maxValue = 40, 300
	lines := []string{"sends    " + r.Method + " " + sdk.Quote(clip(r.URL, 500))}
	fields := r.Fields
	if len(fields) > maxShown { // what a person has set comes first
		hidden := func(f guard.Field) bool { return f.Hidden }
		fields = slices.Concat(slices.DeleteFunc(slices.Clone(fields), hidden), slices.DeleteFunc(slices.Clone(fields), func(f guard.Field) bool { return !hidden(f) }))
	}
	var empty, more int
	for _, f := range fields {
		switch {
		case f.Value == "" && len(r.Fields) > maxShown:
			empty++
		case len(lines) > maxShown:
			more++
		default:
			lines = append(lines, "           "+sdk.Quote(clip(f.Name, 80))+" = "+sdk.Quote(clip(f.Value, maxValue)))
		}
	}
	if empty+more > 0 {
		lines = append(lines, fmt.Sprintf("           and %d more fields, of which %d are empty", empty+more, empty))
	}
	return lines
}
