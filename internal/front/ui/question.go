package ui

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
)

// A question is what a run waits for. One of Action, Goal and HandOff is set.
type question struct {
	// ID is new for each, so that an answer can be only to the one that was shown.
	ID      string             `json:"id"`
	Answers []string           `json:"answers"`
	Action  *host.Confirmation `json:"action,omitempty"`
	Goal    *guard.GoalRuling  `json:"goal,omitempty"`
	HandOff *host.HandOff      `json:"hand_off,omitempty"`

	answered chan string
}

// The answers.
const (
	yes     = "yes"
	no      = "no"
	forSite = "site"
	later   = "later"
)

// ask waits for the person's answer.
func (s *Server) ask(ctx context.Context, q *question) (string, error) {
	q.ID, q.answered = rand.Text(), make(chan string, 1)
	s.change(func() {
		if s.run.Question = q; q.HandOff != nil {
			s.run.Yielding = false
		}
	})
	select {
	case <-ctx.Done():
		s.change(func() { s.run.Question = nil })
	case answer := <-q.answered:
		q.answered <- answer
	}
	// An answer that has been taken counts, even if it came as the question was withdrawn.
	select {
	case answer := <-q.answered:
		if answer == later {
			return answer, host.ErrNoOneToAsk
		}
		return answer, nil
	default:
		return "", context.Cause(ctx)
	}
}

func (s *Server) confirm(ctx context.Context, c host.Confirmation) (host.Answer, error) {
	q := &question{Action: new(c.Unmasked()), Answers: []string{yes, no, later}}
	if c.Scope != (guard.Scope{}) {
		q.Answers = append(q.Answers, forSite)
	}
	answer, err := s.ask(ctx, q)
	return map[string]host.Answer{yes: host.Once, forSite: host.ForSite}[answer], err
}

func (s *Server) confirmGoal(ctx context.Context, ruling guard.GoalRuling) (bool, error) {
	answer, err := s.ask(ctx, &question{Goal: &ruling, Answers: []string{yes, no}})
	return answer == yes, err
}

func (s *Server) handOff(ctx context.Context, h host.HandOff) error {
	s.mu.Lock()
	hasBrowser := s.run.Viewport.W > 0
	s.mu.Unlock()
	if !hasBrowser {
		return host.ErrNoOneToAsk
	}
	_, err := s.ask(ctx, &question{HandOff: &h, Answers: []string{yes}})
	s.change(func() {
		if s.run.Notices = nil; err == nil {
			s.run.addStep(step{Note: "You took over, and handed back."})
		}
	})
	return err
}

// open returns the question with the id, if it still waits. s.mu is held.
func (s *Server) open(id string) (*question, error) {
	if s.run == nil || s.run.Question == nil || s.run.Question.ID != id {
		return nil, problem(http.StatusConflict, "that question is no longer open, so nothing was done")
	}
	return s.run.Question, nil
}

type reply struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

func (s *Server) answer(_ context.Context, r reply) (err error) {
	s.change(func() {
		var q *question
		if q, err = s.open(r.Question); err != nil {
			return
		}
		if !slices.Contains(q.Answers, r.Answer) {
			err = problem(http.StatusBadRequest, "the answer must be one of %s", strings.Join(q.Answers, ", "))
			return
		}
		s.run.Question = nil
		q.answered <- r.Answer
	})
	return err
}

type inputs struct {
	// Question is the hand-off's.
	Question string       `json:"question"`
	Inputs   []host.Input `json:"inputs"`
}

func (s *Server) input(ctx context.Context, batch inputs) error {
	for _, in := range batch.Inputs {
		s.mu.Lock()
		_, err := s.open(batch.Question)
		s.mu.Unlock()
		if err == nil {
			err = s.window.Send(ctx, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
