package backend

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
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/picture"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/sdk"
)

// A redacting backend fills in secrets on the way to the page, and takes them
// out of all that comes back.
type redacting struct {
	Backend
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

func (r *redacting) PerformAt(ctx context.Context, a sdk.Action, points browser.Points) (string, error) {
	secret := redact.Placeholders.MatchString(a.Text)
	if secret {
		r.typing = &typing{into: a.Ref, written: a.Text, actual: r.secrets.FillIn(a.Text), before: r.raw}
		a.Text = r.typing.actual
	}
	a.URL, a.Option = r.secrets.Address(a.URL, r.startURL), r.secrets.Option(a.Option)
	output, err := r.Backend.PerformAt(ctx, a, points)
	if err == nil && a.Kind == sdk.Fill && !secret {
		delete(r.holders, a.Ref)
	}
	return r.scrub(output), r.scrubError(err)
}

func (r *redacting) scrub(text string) string {
	if r.secrets.HasLogins() {
		text, _ = redact.CutLogins(text)
	}
	return r.redact.ForPerson(text)
}

func (r *redacting) scrubError(err error) error {
	if err == nil || r.scrub(err.Error()) == err.Error() {
		return err
	}
	if failure, ok := fail.As(err); ok {
		return &sdk.Failure{Code: failure.Code, Message: r.scrub(failure.Message)}
	}
	return errors.New(r.scrub(err.Error()))
}

func (r *redacting) Capture(ctx context.Context) (*sdk.Page, error) {
	raw, err := r.Backend.Capture(ctx)
	if err != nil || raw == r.raw && r.typing == nil && r.known == r.redact.Secrets() {
		return r.clean, r.scrubError(err)
	}
	r.findHolders(raw)
	page := raw
	if r.secrets.HasLogins() {
		page = redact.PageWithoutLogins(raw)
	}
	clean, showing := r.redact.PageForPlugin(page)
	r.raw, r.clean, r.showing, r.known = raw, clean, showing, r.redact.Secrets()
	if clean == page {
		return clean, nil
	}
	for i := range clean.Nodes {
		n := &clean.Nodes[i]
		switch h, holds := r.holders[n.Ref]; {
		case !holds:
		case n.Value == "":
			delete(r.holders, n.Ref)
		case raw.Nodes[i].Value == h.value:
			n.Value, r.showing = h.shown, append(r.showing, i)
		default: // it has been edited, and may be a character short of the secret
			n.Value, r.showing = "•", append(r.showing, i)
		}
	}
	keepHosts(page, clean)
	return clean, nil
}

func (r *redacting) DOM(ctx context.Context) (*sdk.Page, error) {
	dom, err := r.Backend.DOM(ctx)
	if err != nil {
		return nil, r.scrubError(err)
	}
	for i, n := range dom.Nodes {
		dom.Nodes[i].Name, _ = redact.CutLogins(n.Name)
	}
	dom, _ = r.redact.PageForPlugin(dom)
	return dom, nil
}

// findHolders notes the fields that the latest entry of a secret has changed.
func (r *redacting) findHolders(p *sdk.Page) {
	t := r.typing
	r.typing = nil
	if t == nil || t.before == nil {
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
		r.holders[n.Ref] = holder{n.Value, shown}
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
func (r *redacting) Screenshot(ctx context.Context) (shot []byte, err error) {
	if r.redact.Secrets() == 0 && (r.raw == nil || !slices.ContainsFunc(r.raw.Nodes, holdsSecret)) {
		return r.Backend.Screenshot(ctx)
	}
	var boxes []sdk.Box
	for _, shoot := range []bool{true, false} {
		p, err := r.Capture(ctx)
		if err != nil {
			return nil, err
		}
		showing := slices.Concat(r.showing, r.redact.Showing(r.raw))
		for i, n := range p.Nodes {
			if holdsSecret(n) && n.Attr("type") != "password" { // as after a click on Show
				showing = append(showing, i)
			}
		}
		for _, i := range showing {
			if i > 0 {
				boxes = append(boxes, picture.BoxOf(p, i))
			}
		}
		if shoot {
			if shot, err = r.Backend.Screenshot(ctx); err != nil {
				return nil, err
			}
		}
	}
	return picture.Redact(shot, boxes)
}

func holdsSecret(n sdk.Node) bool { return n.Value != "" && secrets.IsFor(&n) }

// partialMatch is the kind of selector by which an attribute can be read out, a character at a time.
var partialMatch = regexp.MustCompile(`[\^$*~|](/\*.*\*/)?=`)

func (r *redacting) Find(ctx context.Context, selector string) (browser.Match, error) {
	if len(r.holders)+len(r.showing) > 0 && partialMatch.MatchString(selector) {
		return browser.Match{}, fail.New(sdk.BadCall, "while the page holds a secret, a selector cannot match part of an attribute; use a ref")
	}
	return r.Backend.Find(ctx, selector)
}

func (r *redacting) Destination(ctx context.Context, kind sdk.ActionKind) (string, error) {
	raw, err := r.Backend.Destination(ctx, kind)
	raw, _ = redact.CutLogins(raw)
	clean := &sdk.Page{URL: r.scrub(raw)}
	keepHosts(&sdk.Page{URL: raw}, clean)
	return clean.URL, err
}

func (r *redacting) Tabs(ctx context.Context) ([]browser.Tab, error) {
	tabs, err := r.Backend.Tabs(ctx)
	for i := range tabs {
		tabs[i].URL, tabs[i].Title = r.scrub(tabs[i].URL), r.scrub(tabs[i].Title)
	}
	return tabs, err
}

func (r *redacting) Logs(ctx context.Context) ([]string, error) {
	lines, err := r.Backend.Logs(ctx)
	return redact.Each(lines, r.scrub), err
}

func (r *redacting) TakeActivity() (sdk.Activity, error) {
	did, blocked := r.Backend.TakeActivity()
	did.Notices, did.Alerts = redact.Each(did.Notices, r.scrub), redact.Each(did.Alerts, r.scrub)
	return did, r.scrubError(blocked)
}
