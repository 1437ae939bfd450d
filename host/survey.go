package host

import (
	"context"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/sdk"
)

// A surveyor is a backend that can tell more of a page than its capture does.
// Nothing that it answers is shown, so no page text gets round the secrets' wrapper.
type surveyor interface {
	FindAll(ctx context.Context, selector string, limit int) (refs []sdk.Ref, total int, err error)
	WindowRows(ctx context.Context, table sdk.Ref, from int) error
	EndRowWindow(context.Context) error
	FormDigest(context.Context) (string, error)
}

var _ surveyor = (*browser.Context)(nil)

// bare returns the backend without the secrets' wrapper.
func (s *Session) bare() backend {
	if d, wrapped := s.backend.(*discreet); wrapped {
		return d.backend
	}
	return s.backend
}

func (s *Session) surveyor() (surveyor, bool) {
	b, ok := s.bare().(surveyor)
	return b, ok
}

// chromium returns nil for any other backend. Text that comes from it may hold secrets.
func (s *Session) chromium() *browser.Context {
	b, _ := s.bare().(*browser.Context)
	return b
}

// maxMatches bounds the elements that one selector reads.
const maxMatches = 200

// matches returns the nodes of a fresh capture that a selector or a ref names,
// with a note if there are, or may be, more.
func (s *Session) matches(ctx context.Context, target string) (now *sight, nodes []int, omitted []string, err error) {
	refs, omitted, err := s.matchRefs(ctx, target)
	if err != nil {
		return nil, nil, nil, err
	}
	if now, err = s.look(ctx); err != nil {
		return nil, nil, nil, err
	}
	if target == "html" || target == ":root" { // the capture has the document in its place
		return now, []int{0}, nil, nil
	}
	for _, ref := range refs {
		if i := now.page.Index(ref); i >= 0 {
			nodes = append(nodes, i)
		}
	}
	return now, nodes, omitted, nil
}

func (s *Session) matchRefs(ctx context.Context, target string) (refs []sdk.Ref, omitted []string, err error) {
	if ref, err := sdk.ParseRef(target); err == nil {
		return []sdk.Ref{ref}, nil, nil
	}
	first, err := s.backend.Find(ctx, target) // which refuses a selector that pries into a secret
	if err != nil || first.Ref == 0 {
		return nil, nil, err
	}
	b, ok := s.surveyor()
	if !ok {
		return []sdk.Ref{first.Ref}, []string{"matches: the " + s.runtime() + " backend finds only the first"}, nil
	}
	refs, total, err := b.FindAll(ctx, target, maxMatches)
	return refs, cut(nil, "matches", len(refs), total), err
}
