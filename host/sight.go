package host

import (
	"context"
	"slices"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// A sight is a capture that has been scanned.
type sight struct {
	raw      *sdk.Page // as it is, for the user's output file alone
	page     *sdk.Page // without secrets, for the guard
	safe     *sdk.Page // with the findings withheld, for everyone else
	findings findings
	hash     string // of its state, once the trace has needed it
}

// suspect reports whether the page seems to instruct the agent.
func (now *sight) suspect() bool {
	return slices.ContainsFunc(now.findings.joined(), func(f sdk.Finding) bool { return !f.Private })
}

// look captures the page, and scans what is new in it.
func (s *Session) look(ctx context.Context) (*sight, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	page, err := s.backend.Capture(ctx)
	if err != nil {
		return nil, err
	}
	if s.sight != nil && s.sight.page == page {
		return s.sight, nil
	}
	s.record.Event(record.Event{Type: "capture", Step: s.steps, File: s.record.Page(page)})
	now := &sight{raw: s.rawPage(), page: page}
	if now.findings, err = s.scan(ctx, s.sight, page); err != nil {
		return nil, err
	}
	now.safe = s.safe(page, now.findings)
	s.sight = now
	s.memorize(now)
	s.window().scanned(now)
	return now, nil
}

// pageNow is for a plugin that asks for the page when the host has none at hand.
func (s *Session) pageNow(ctx context.Context) (*sdk.Page, error) {
	now, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	return now.safe, nil
}
