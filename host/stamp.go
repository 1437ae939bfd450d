package host

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// stamps numbers the documents that a session has stamped, and their revisions.
type stamps struct {
	latest    tools.Stamp
	documents int
	root      sdk.Ref // of the latest document; no ref is given out twice
	digest    [sha256.Size]byte
}

// stamp returns the name of the page as it is in the sight, which must be fresh.
func (s *Session) stamp(ctx context.Context, now *sight) (tools.Stamp, error) {
	fields := ""
	if b, ok := s.surveyor(); ok {
		var err error
		if fields, err = b.FormDigest(ctx); err != nil {
			return tools.Stamp{}, err
		}
	}
	st, digest := &s.stamps, digestOf(now.page, fields)
	if st.latest.RuntimeID == "" {
		st.latest.RuntimeID = rand.Text()
	}
	switch root := now.page.Nodes[0].Ref; {
	case root != st.root:
		st.documents++
		st.root, st.latest.DocumentID, st.latest.Revision = root, "d"+strconv.Itoa(st.documents), 1
	case digest != st.digest:
		st.latest.Revision++
	}
	st.digest = digest
	return st.latest, nil
}

// digestOf covers what a page says and what its controls are. It leaves out
// focus and scrolling, and how the text is cut into nodes, which a selector changes.
func digestOf(p *sdk.Page, fields string) (digest [sha256.Size]byte) {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q %q\n", p.URL, p.Title, fields, strings.Join(strings.Fields(p.Text(0)), ""))
	for _, n := range p.Nodes {
		if n.Is(sdk.Interactive) || n.Role == "image" {
			states := n.States &^ (sdk.Focused | sdk.Ambient | sdk.Unseen)
			fmt.Fprintf(h, "%d %q %q %q %d %q %q %q\n", n.Ref, n.Role, n.Name, n.Value, states, n.Attr("href"), n.Attr("action"), n.Attr("method"))
		}
	}
	h.Sum(digest[:0])
	return digest
}

// checkStamp refuses a page that is no longer the one that the caller observed.
func (s *Session) checkStamp(ctx context.Context, want tools.Stamp, now *sight) error {
	is, err := s.stamp(ctx, now)
	why := ""
	switch {
	case err != nil || is == want:
		return err
	case is.RuntimeID != want.RuntimeID:
		why = "it is another session's"
	case is.DocumentID != want.DocumentID:
		why = "another page has been loaded"
	default:
		why = "the page has changed"
	}
	return fail(sdk.Stale, "the document is stale: %s; call observe_page again", why)
}

// locateStamped is [Session.locateExactly] on one state of the page.
func (s *Session) locateStamped(ctx context.Context, m *move) (*sight, []sdk.Ref, error) {
	now, err := s.look(ctx)
	if err == nil {
		err = s.checkStamp(ctx, *m.Document, now)
	}
	if err != nil {
		return nil, nil, err
	}
	ref, _ := sdk.ParseRef(m.Target) // lowering has checked it
	if now.page.Index(ref) < 0 {
		return nil, nil, fail(sdk.Stale, "the target %s is stale, or was never in this document; call observe_page again", ref)
	}
	return now, []sdk.Ref{ref, 0}, nil
}
