package host

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/sdk"
)

// A discreet backend fills in secrets on the way to the page, and takes them
// out of all that comes back.
type discreet struct {
	backend
	secrets  *secrets.Store
	redact   *redact.Redactor
	startURL string

	raw, clean *sdk.Page // the latest capture
	known      int       // how many secrets there were then
	showing    []int     // its nodes that show a secret
	typing     *typing   // until the next capture
	holders    map[sdk.Ref]holder
}

// typing is the entry of a text with secrets in it.
type typing struct {
	into            sdk.Ref
	written, actual string
	before          *sdk.Page
}

// A holder is a field that has been given a secret, or a part of one. It may
// reformat that, so it is known by its ref and not by its text.
type holder struct{ value, shown string }

func (s *Session) discreet(b backend) *discreet {
	return &discreet{backend: b, secrets: s.secrets, redact: s.redact, startURL: s.startURL(), holders: map[sdk.Ref]holder{}}
}

// rawPage returns the latest capture with its secrets, for the user's output file alone.
func (s *Session) rawPage() *sdk.Page { return s.backend.(*discreet).raw }

func (d *discreet) PerformAt(ctx context.Context, a sdk.Action, points browser.Points) (string, error) {
	secret := redact.Placeholders.MatchString(a.Text)
	if secret {
		d.typing = &typing{into: a.Ref, written: a.Text, actual: d.secrets.FillIn(a.Text), before: d.raw}
		a.Text = d.typing.actual
	}
	a.URL, a.Option = d.secrets.Address(a.URL, d.startURL), d.secrets.Option(a.Option)
	output, err := d.backend.PerformAt(ctx, a, points)
	if err == nil && a.Kind == sdk.Fill && !secret {
		delete(d.holders, a.Ref)
	}
	return d.scrub(output), d.scrubError(err)
}

func (d *discreet) scrub(text string) string {
	if d.secrets.HasLogins() {
		text, _ = redact.CutLogins(text)
	}
	return d.redact.ForPerson(text)
}

func (d *discreet) scrubError(err error) error {
	if err == nil || d.scrub(err.Error()) == err.Error() {
		return err
	}
	if failure, ok := errors.AsType[*sdk.Failure](err); ok {
		return &sdk.Failure{Code: failure.Code, Message: d.scrub(failure.Message)}
	}
	return errors.New(d.scrub(err.Error()))
}

func (d *discreet) Capture(ctx context.Context) (*sdk.Page, error) {
	raw, err := d.backend.Capture(ctx)
	if err != nil || raw == d.raw && d.typing == nil && d.known == d.redact.Secrets() {
		return d.clean, d.scrubError(err)
	}
	d.findHolders(raw)
	page := raw
	if d.secrets.HasLogins() {
		page = redact.PageWithoutLogins(raw)
	}
	clean, showing := d.redact.PageForPlugin(page)
	if d.raw, d.clean, d.showing, d.known = raw, clean, showing, d.redact.Secrets(); clean == page {
		return clean, nil
	}
	for i := range clean.Nodes {
		n := &clean.Nodes[i]
		switch h, holds := d.holders[n.Ref]; {
		case !holds:
		case n.Value == "":
			delete(d.holders, n.Ref)
		case raw.Nodes[i].Value == h.value:
			n.Value, d.showing = h.shown, append(d.showing, i)
		default: // it has been edited, and may be a character short of the secret
			n.Value, d.showing = "•", append(d.showing, i)
		}
	}
	keepHosts(page, clean)
	return clean, nil
}

// findHolders notes the fields that the latest entry of a secret has changed.
func (d *discreet) findHolders(p *sdk.Page) {
	t := d.typing
	if d.typing = nil; t == nil || t.before == nil {
		return
	}
	before := contract.Index(t.before)
	for _, n := range p.Nodes {
		i, existed := before[n.Ref]
		if !n.Is(sdk.Editable) || n.Value == "" || n.Ref != t.into && (!existed || t.before.Nodes[i].Value == n.Value) {
			continue
		}
		shown := "•"
		if n.Ref == t.into {
			shown = t.shownIn(&n)
		}
		d.holders[n.Ref] = holder{n.Value, shown}
	}
}

// shownIn returns the value that the field would have if the placeholder itself
// had been typed, so that verify sees what it expects.
func (t *typing) shownIn(n *sdk.Node) string {
	written, actual := t.written, t.actual
	if n.Is(sdk.Sensitive) {
		written, actual = strings.Repeat("•", utf8.RuneCountInString(written)), strings.Repeat("•", utf8.RuneCountInString(actual))
	}
	if earlier, ok := strings.CutSuffix(n.Value, actual); ok && n.Is(sdk.Sensitive) {
		return earlier + written
	}
	return written
}

// keepHosts undoes the scrubbing of the hosts that the guard goes by: a user
// name that is a secret may well be part of one.
func keepHosts(raw, clean *sdk.Page) {
	restore := func(was string, is *string) {
		if u, err := url.Parse(was); *is != was && err == nil && u.Host != "" && u.User == nil {
			_, rest, _ := strings.Cut(strings.TrimPrefix(*is, u.Scheme+"://"), "/")
			*is = u.Scheme + "://" + u.Host + "/" + rest
		}
	}
	restore(raw.URL, &clean.URL)
	for i, was := range raw.Frames {
		restore(was, &clean.Frames[i])
	}
	for i, n := range raw.Nodes {
		for j, a := range n.Attrs {
			if a.Key == "href" || a.Key == "action" {
				restore(a.Value, &clean.Nodes[i].Attrs[j].Value)
			}
		}
	}
}

// Screenshot paints over whatever shows a secret just before or after it is taken.
func (d *discreet) Screenshot(ctx context.Context) (picture []byte, err error) {
	if d.redact.Secrets() == 0 && (d.raw == nil || !slices.ContainsFunc(d.raw.Nodes, holdsSecret)) {
		return d.backend.Screenshot(ctx)
	}
	var boxes []sdk.Box
	for _, shoot := range []bool{true, false} {
		p, err := d.Capture(ctx)
		if err != nil {
			return nil, err
		}
		showing := slices.Concat(d.showing, d.redact.Showing(d.raw))
		for i, n := range p.Nodes {
			if holdsSecret(n) && n.Attr("type") != "password" { // as after a click on Show
				showing = append(showing, i)
			}
		}
		for _, i := range showing {
			if i > 0 {
				boxes = append(boxes, onScreen(p, i))
			}
		}
		if shoot {
			if picture, err = d.backend.Screenshot(ctx); err != nil {
				return nil, err
			}
		}
	}
	return blot(picture, boxes)
}

func holdsSecret(n sdk.Node) bool { return n.Value != "" && secrets.IsFor(&n) }

// onScreen returns a box of the viewport that covers node i. That of a node in
// a frame is the frame's, since the frame may be scaled.
func onScreen(p *sdk.Page, i int) sdk.Box {
	for p.Nodes[i].Frame != 0 {
		i = p.Nodes[i].Parent
	}
	box := p.Nodes[i].Box
	return sdk.Box{X: box.X - p.Viewport.X, Y: box.Y - p.Viewport.Y, W: box.W, H: box.H}
}

// partialMatch is the kind of selector by which an attribute can be read out, a character at a time.
var partialMatch = regexp.MustCompile(`[\^$*~|](/\*.*\*/)?=`)

func (d *discreet) Find(ctx context.Context, selector string) (browser.Match, error) {
	if len(d.holders)+len(d.showing) > 0 && partialMatch.MatchString(selector) {
		return browser.Match{}, fail(sdk.BadCall, "while the page holds a secret, a selector cannot match part of an attribute; use a ref")
	}
	return d.backend.Find(ctx, selector)
}

func (d *discreet) Destination(ctx context.Context, kind sdk.ActionKind) (string, error) {
	raw, err := d.backend.Destination(ctx, kind)
	raw, _ = redact.CutLogins(raw)
	clean := &sdk.Page{URL: d.scrub(raw)}
	keepHosts(&sdk.Page{URL: raw}, clean)
	return clean.URL, err
}

func (d *discreet) Tabs(ctx context.Context) ([]browser.Tab, error) {
	tabs, err := d.backend.Tabs(ctx)
	for i := range tabs {
		tabs[i].URL, tabs[i].Title = d.scrub(tabs[i].URL), d.scrub(tabs[i].Title)
	}
	return tabs, err
}

func (d *discreet) Logs(ctx context.Context) ([]string, error) {
	lines, err := d.backend.Logs(ctx)
	return each(lines, d.scrub), err
}

func (d *discreet) TakeActivity() (sdk.Activity, error) {
	did, blocked := d.backend.TakeActivity()
	did.Notices, did.Alerts = each(did.Notices, d.scrub), each(did.Alerts, d.scrub)
	return did, d.scrubError(blocked)
}
