package host

import (
	"crypto/rand"
	"time"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// edge describes a move by its primitive action, whichever tool that came from.
func (s *Session) edge(m *move, failure *sdk.Failure, took time.Duration) record.Edge {
	e := record.Edge{
		StateBefore: s.stateHash(m.before), StateAfter: s.stateHash(s.sight), LatencyMS: took.Milliseconds(),
		OutcomeStatus: outcomeStatus(failure, m.out.Effect), TypedAction: typedAction(m),
	}
	if points := m.points(); points.Ref != nil {
		e.TypedAction.Params["point"] = m.Target
	}
	if points := m.points(); points.To != nil {
		e.TypedAction.Params["to_point"] = m.To
	}
	if e.Metadata.Sent = m.dispatched; m.before != nil {
		e.Metadata.URLBefore = m.before.safe.URL
	}
	if s.sight != nil {
		e.Metadata.URLAfter = s.sight.safe.URL
	}
	if m.approvedBy != "" {
		now := time.Now().UTC()
		e.Authorization = &record.Authorization{
			PolicyID: string(s.guard.Policy().Autonomy), ApprovedBy: m.approvedBy, ApprovedAt: now.Add(-took), ExpiresAt: now, Token: rand.Text(),
		}
	}
	return e
}

// stateHash gives a blank tab the hash of no tab at all.
func (s *Session) stateHash(of *sight) string {
	if of == nil || of.page.URL == "about:blank" && len(of.page.Nodes) <= 1 {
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
