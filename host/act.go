package host

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// An Outcome is what came of a tool call.
type Outcome struct {
	sdk.Step
	// Decision is the guard's. It is zero if the call failed before that.
	Decision guard.Decision
	// Page is the view of the new page, if the action led to one.
	Page *Observation
	// Image is a screenshot, as a JPEG.
	Image []byte
}

// A move is a tool call on its way to the browser.
type move struct {
	tools.Call
	start bool // it opens the start URL

	before, after *sight
	notes         []string
	approved      string // the fingerprint of what was
	approvedBy    string
	confirmations int
	pending       *Confirmation // what is waiting for an approval
	dispatched    bool
	out           Outcome
}

// Act carries out a tool call, if the guard lets it, and returns when the page
// has reacted. A call that is refused or does not succeed is no error: the
// outcome's Failure says why. Errors are those of a plugin, the browser or the
// record, and [ErrNoOneToAsk].
func (s *Session) Act(ctx context.Context, call sdk.ToolCall) (Outcome, error) {
	if err := s.lock(ctx); err != nil {
		return Outcome{}, err
	}
	defer s.unlock()
	m, err := s.act(ctx, call)
	if err == nil && m.after != nil && (m.before == nil || m.before.page.Document != m.after.page.Document) {
		m.out.Page = new(Observation)
		*m.out.Page, err = s.view(ctx, m.after, Query{}, 0)
	}
	return m.out, err
}

// Propose returns the guard's decision on a tool call, and does nothing. A call
// that is wrong, or whose target is gone, is an [*sdk.Failure].
func (s *Session) Propose(ctx context.Context, call sdk.ToolCall) (guard.Decision, error) {
	if err := s.lock(ctx); err != nil {
		return guard.Decision{}, err
	}
	defer s.unlock()
	lowered, failure := s.tools.Lower(call)
	if failure != nil {
		return guard.Decision{}, failure
	}
	proposal, err := s.propose(ctx, &move{Call: lowered})
	if err != nil {
		return guard.Decision{}, err
	}
	return s.guard.Evaluate(proposal), nil
}

func (s *Session) act(ctx context.Context, call sdk.ToolCall) (*move, error) {
	s.steps++
	m := &move{}
	m.out.Call = call
	m.Call, m.out.Failure = s.tools.Lower(call)
	return m, s.make(ctx, m)
}

// make takes a move to its end, and records it however that goes.
func (s *Session) make(ctx context.Context, m *move) (err error) {
	began := time.Now()
	s.record.Typed(m.Action.Text)
	if m.out.Failure == nil {
		m.out.Kind = m.Action.Kind
		err = s.pass(ctx, m)
	}
	if failure, ok := errors.AsType[*sdk.Failure](err); ok {
		m.out.Failure, err = failure, nil
	}
	if err == nil && m.dispatched {
		err = s.follow(ctx, m)
	}
	if s.lost != "" {
		m.notes, s.lost = append([]string{"Note: " + s.lost}, m.notes...), ""
	}
	if m.out.Output != "" {
		m.notes = append(m.notes, m.out.Output)
	}
	m.out.Output = strings.Join(m.notes, "\n")
	s.report(ctx, m, time.Since(began), err)
	return errors.Join(err, s.record.Err())
}

// pass is the one way from a proposed action to the browser.
func (s *Session) pass(ctx context.Context, m *move) error {
	deadline := time.Now().Add(time.Duration(s.config.Browser.ActionTimeout))
	for {
		proposal, err := s.propose(ctx, m)
		if err != nil {
			return err
		}
		asked, err := s.authorize(ctx, m, proposal)
		if err != nil {
			return err
		}
		if asked {
			continue // the page has had time to change; what is done must be what was approved
		}
		if m.Action.Kind.Passive() {
			m.out.Output, err = readers[m.Tool](s, ctx, m)
			return err
		}
		s.record.Event(record.Event{Type: "dispatch", Step: s.steps, Tool: m.Tool, Target: m.out.Target})
		if err := s.record.Err(); err != nil {
			return err // nothing is done off the record
		}
		if err = s.perform(ctx, m); !failedWith(err, sdk.Stale) || time.Now().After(deadline) {
			return err
		}
		// The page replaced the target just now, and nothing reached it.
		s.remember(m.before.page, false)
	}
}

// maxScriptValue bounds what a script returns, in characters.
const maxScriptValue = 20_000

func (s *Session) perform(ctx context.Context, m *move) (err error) {
	a := m.Action
	switch a.Kind {
	case sdk.Close:
		s.closeBackend(true)
		m.out.Effect = sdk.Changed
		return nil
	case sdk.Upload:
		if a.File, err = uploadPath(s.config.Browser.UploadDir, a.File); err != nil {
			return err
		}
	}
	value, err := s.backend.Perform(ctx, a)
	if m.dispatched = !failedWith(err, sdk.Stale); value != "" {
		m.out.Output = "value: " + printable(clip(value, maxScriptValue))
	}
	return s.explain(err, a)
}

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
	default:
		err = s.aim(ctx, m)
	}
	if m.Action.URL != "" {
		m.out.Target = sdk.Quote(clip(m.Action.URL, 200))
	}
	p := guard.Proposal{Tool: m.Tool, Arguments: m.Arguments, Action: m.Action, Start: m.start}
	if m.before != nil {
		p.Page, p.Injected = m.before.page, len(m.before.findings) > 0
	}
	return p, err
}

// aim finds the elements of an action in a fresh capture.
func (s *Session) aim(ctx context.Context, m *move) error {
	now, refs, err := s.locate(ctx, m.Target, m.To)
	if err != nil {
		return err
	}
	m.before, m.notes = now, nil
	if asked, err := sdk.ParseRef(m.Target); err == nil && asked != refs[0] {
		m.notes = []string{fmt.Sprintf("The page had redrawn %s, which was found again as %s.", asked, refs[0])}
	}
	m.Action.Ref, m.Action.To = recipient(now.page, refs[0], m.Action.Kind), refs[1]
	if i := now.page.Index(m.Action.Ref); i >= 0 && m.Action.Kind == sdk.Click && now.page.Nodes[i].Tag == "option" {
		// A select draws its options outside the page, where no click can reach.
		option := now.page.Nodes[i]
		m.Action = sdk.Action{Kind: sdk.Select, Ref: now.page.Nodes[option.Parent].Ref, Option: option.Name}
	}
	if i := now.page.Index(m.Action.Ref); i >= 0 {
		n := now.safe.Nodes[i]
		if m.out.Target = label(n); n.Is(sdk.Sensitive) && !placeholder.MatchString(m.Action.Text) {
			s.record.Secret(secretName(&n), m.Action.Text)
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

// explain adds the proxy's reason to a page that could not be loaded. All that
// the browser knows is that the connection closed.
func (s *Session) explain(err error, a sdk.Action) error {
	if u, parseErr := url.Parse(a.URL); failedWith(err, sdk.LoadFailed) && parseErr == nil {
		if reason := s.proxy.Failure(u.Host); reason != nil {
			code := sdk.LoadFailed
			if errors.Is(reason, guard.ErrRefused) {
				code = sdk.Blocked
			}
			return fail(code, "%s could not be loaded: %v", sdk.Quote(clip(a.URL, 200)), reason)
		}
	}
	return err
}
