package host

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/wasmharness/harness/internal/record"
)

// Close waits for any call that is under way, completes the record and closes
// the browser context. The record's result is that of the last goal, if no call
// came after it. The error is the record's, if that could not be written.
func (s *Session) Close() error { return s.CloseAs(Result{}) }

// CloseAs is like [Session.Close], for a caller that knows better how the session went.
func (s *Session) CloseAs(r Result) error {
	if errors.Is(s.lock(context.Background()), errClosed) {
		return nil
	}
	defer s.unlock()
	if r.Status != "" {
		s.lastGoal = r.forRecord(s.redact)
	} else if s.lastGoal.Status == "" || s.steps > s.afterGoal {
		s.lastGoal = Result{Status: Completed}
	}
	s.end(s.lastGoal)
	return s.record.Err()
}

// end closes the session with the given result, and returns that filled in.
func (s *Session) end(r Result) Result {
	s.closed = true
	if s.config.Record.Screenshots != "none" && s.sight != nil && r.Status != Cancelled {
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		s.keepScreenshot(ctx, "last")
		cancel()
	}
	s.closeBackend(false)
	if s.gate != nil && r.Pause == 0 { // a paused run's stay held
		s.dropSuspended(context.Background())
		s.gate.RefuseAll()
	}
	s.recordWrites()
	r = s.account(r, 0)
	writeEnd(s.record, r)
	s.letGo()
	return r
}

func writeEnd(rec *record.Record, r Result) {
	rec.Event(record.Event{Type: "end", Message: string(r.Status)})
	rec.EndTrace(r.Status.traceOutcome())
	rec.Write(record.ResultFile, r)
}

// letGo frees all that the session holds but its backend.
func (s *Session) letGo() {
	s.record.Close()
	s.plugins.close()
	s.memory.close()
	if s.output != nil {
		s.output.Reset()
	}
	if s.proxy != nil {
		_ = s.proxy.Close()
	}
	if s.site != nil {
		s.site.close()
	}
}

// account fills in what the session knows of a run that began after firstStep.
func (s *Session) account(r Result, firstStep int) Result {
	r.RunID, r.Dir, r.Steps, r.BlockedHosts = s.record.ID, s.record.Dir, s.steps-firstStep, s.BlockedHosts()
	r.Writes = s.writesSince(firstStep)
	for i := range r.Writes {
		r.Writes[i].URL = s.redact.ForRecord(r.Writes[i].URL)
	}
	s.noteUnknownOutcome(&r)
	r.Plugins, r.Browser = s.plugins.entries(), s.version
	r.Usage, r.Roles, r.ViewTokens = s.tally.usage, maps.Clone(s.tally.roles), s.tally.viewTokens
	return r
}
