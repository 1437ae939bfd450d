package host

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// propose resolves the move against the page as it is now.
func (s *Session) propose(ctx context.Context, m *move) (_ guard.Proposal, err error) {
	if err := s.ready(ctx); err != nil {
		return guard.Proposal{}, err
	}
	// An action that has no element goes by the latest capture. That is quicker,
	// and a page that has hung can still be left.
	switch m.before = s.sight; m.Action.Kind {
	case sdk.Navigate:
		m.Action.URL = absolute(m.Action.URL, s.sight)
	case sdk.Back, sdk.Forward, sdk.Reload:
		m.Action.URL, err = s.backend.Destination(ctx, m.Action.Kind)
	case sdk.Read, sdk.Wait, sdk.Screenshot, sdk.OpenTab, sdk.SwitchTab, sdk.CloseTab, sdk.Close:
	case sdk.Dialog:
		err = s.aimAtDialog(ctx, m)
	default:
		err = s.aim(ctx, m)
	}
	if kind := m.Action.Kind; err == nil && (kind == sdk.Click || kind == sdk.Press || kind == sdk.Type && !types(m.Action)) {
		m.form, err = s.backend.Form(ctx, m.Action.Ref)
	}
	if m.Action.URL != "" {
		m.out.Target = sdk.Quote(clip(m.Action.URL, 200))
	}
	return m.proposal(), err
}

func (m *move) proposal() guard.Proposal {
	p := guard.Proposal{Tool: m.Tool, Arguments: m.Arguments, Action: m.Action, Form: m.form, Start: m.start, PartOf: m.partOf, Again: m.restoring}
	p.Sensitive, p.ExternallyVisible = m.Traits.Has(tools.Sensitive), m.Traits.Has(tools.Visible)
	if m.before != nil {
		p.Page, p.Injected = m.before.page, m.before.suspect()
	}
	return p
}

// aim finds the elements of an action in a fresh capture.
func (s *Session) aim(ctx context.Context, m *move) (err error) {
	var now *sight
	var refs []sdk.Ref
	switch {
	case m.Document != nil:
		now, refs, err = s.locateStamped(ctx, m)
	case m.Exact:
		now, refs, err = s.locateExactly(ctx, m.Target, m.To)
	default:
		now, refs, err = s.locate(ctx, m.Target, m.To)
	}
	if err != nil {
		return err
	}
	// The host's own moves take their refs from the page, and an approval has a check of its own.
	for i, target := range []string{m.Target, m.To} {
		if target != refs[i].String() || m.restoring || m.partOf != "" || m.confirmations > 0 {
			continue
		}
		if err := s.told.Check(now.safe, refs[i]); err != nil {
			return err
		}
	}
	return s.aimAt(m, now, refs)
}

func (s *Session) aimAt(m *move, now *sight, refs []sdk.Ref) (err error) {
	m.before, m.notes = now, nil
	if asked, err := sdk.ParseRef(m.Target); err == nil && asked != refs[0] {
		m.notes = []string{fmt.Sprintf("The page had redrawn %s, which was found again as %s.", asked, refs[0])}
	}
	if !m.Traits.Has(tools.Submits) {
		m.Action.Ref, m.Action.To = recipient(now.page, refs[0], m.Action.Kind), refs[1]
	} else if m.Action, err = submission(now.page, refs[0]); err != nil {
		return err
	}
	if m.Action.Kind == sdk.Click {
		m.spot = spotWithin(now.page, m.Action.Ref, refs[0])
	}
	if i := now.page.Index(m.Action.Ref); i >= 0 && m.Action.Kind == sdk.Click && now.page.Nodes[i].Tag == "option" {
		// A select draws its options outside the page, where no click can reach.
		option := now.page.Nodes[i]
		m.Action = sdk.Action{Kind: sdk.Select, Ref: now.page.Nodes[option.Parent].Ref, Option: option.Name}
	}
	if i := now.page.Index(m.Action.Ref); i >= 0 {
		n := now.safe.Nodes[i]
		if m.out.Target = label(n); n.Is(sdk.Sensitive) && !placeholder.MatchString(m.Action.Text) {
			s.typedSecret(secretName(&n), m.Action.Text, now.page.Frames[n.Frame])
		}
		return s.secrets.check(m.Action.Text, now.page.Frames[n.Frame])
	}
	return nil
}

// secretName makes a name such as CARD_NUMBER for what is typed into a field.
func secretName(n *sdk.Node) string {
	for _, source := range []string{n.Name, n.Attr("name"), n.Attr("id")} {
		words := strings.FieldsFunc(strings.ToUpper(source), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
		if len(words) > 0 {
			return strings.Join(words[:min(len(words), 4)], "_")
		}
	}
	return "SECRET"
}

// absolute completes a URL as an address bar would, or against the page if it is a path.
func absolute(typed string, from *sight) string {
	typed = strings.TrimSpace(typed)
	if whole, ok := config.CompleteURL(typed); ok {
		return whole
	}
	if from != nil {
		if base, err := url.Parse(from.page.URL); err == nil && base.Host != "" {
			if whole, err := base.Parse(typed); err == nil {
				return whole.String()
			}
		}
	}
	return typed
}
