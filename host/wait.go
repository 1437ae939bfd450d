package host

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wasmharness/harness/sdk"
)

const (
	defaultWait = 5 * time.Second
	longestWait = time.Minute
	// ambientWait is how long a wait for any change lasts on a page where only
	// its own clock or polling changes things.
	ambientWait = 500 * time.Millisecond
)

func (s *Session) wait(ctx context.Context, m *move) (string, error) {
	limit := min(cmp.Or(time.Duration(m.TimeoutMS)*time.Millisecond, defaultWait), longestWait)
	state := cmp.Or(m.State, "visible")
	what := "a change"
	if wanted := cmp.Or(m.Search, m.Target); wanted != "" {
		m.out.Target = sdk.Quote(clip(wanted, 120))
		what = m.out.Target + " to be " + state
	}
	for began := time.Now(); ; {
		met, err := s.awaited(ctx, m, state, time.Since(began))
		if err != nil || met {
			return "Waited for " + what + ".", err
		}
		if time.Since(began) >= limit {
			return "", fail(sdk.Timeout, "waited %s for %s", limit, what)
		}
		asked, err := s.clearWay(ctx, m)
		if err != nil {
			return "", err
		}
		gave, err := s.giveWay(ctx)
		if err != nil {
			return "", err
		}
		if asked || gave {
			began = time.Now()
		}
		if err := s.pause(ctx); err != nil {
			return "", err
		}
	}
}

// awaited reports whether what a wait is for has come.
func (s *Session) awaited(ctx context.Context, m *move, state string, waited time.Duration) (bool, error) {
	appear, inDOM := state == "visible" || state == "attached", state == "attached" || state == "detached"
	ref, notRef := sdk.ParseRef(m.Target)
	if m.Target != "" && notRef != nil {
		match, err := s.backend.Find(ctx, m.Target)
		if present := match.Visible || inDOM && match.Ref != 0; err != nil || m.Search == "" || !present {
			return present == appear, err
		}
		ref = match.Ref
	}
	now, err := s.look(ctx)
	switch {
	case err != nil:
		return false, err
	case ref != 0:
		i := now.page.Index(ref)
		return (i >= 0 && subtree(now.safe, i).Shows(m.Search)) == appear, nil
	case m.Search != "":
		return now.safe.Shows(m.Search) == appear, nil
	case m.before == nil || now == m.before:
		return m.before == nil, nil
	}
	_, changed := changes(m.before.page, now.page, sdk.Action{})
	return waited >= ambientWait || !slices.ContainsFunc(changed.Nodes, func(n sdk.Node) bool { return n.Is(sdk.Ambient) }), nil
}

// subtree returns the partial page of node i and all below it.
func subtree(p *sdk.Page, i int) *sdk.Page {
	keep := make([]bool, len(p.Nodes))
	for end := p.End(i); i < end; i++ {
		keep[i] = true
	}
	return subset(p, keep)
}
