//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wasmharness/harness/internal/testkit"
)

// mcpClient starts harness mcp, and returns a way to call its tools.
func (u *user) mcpClient(args ...string) func(tool, arguments string, values ...any) string {
	u.t.Helper()
	server := u.command(append([]string{"mcp", "--no-record"}, args...)...)
	server.Cancel = nil // it ends with its input, and cleans up
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(u.t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = session.Close() })
	return func(tool, arguments string, values ...any) string {
		result, err := session.CallTool(u.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
		if err != nil {
			u.t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
}

func TestEveryInterfaceRefusesAlike(t *testing.T) {
	type action struct{ kind, role, name, selector, reason string }
	forbidden := []action{
		{"type", "textbox", "Note", "input", `the tool "fill" is in denied_tools`},
		{"click", "link", "Partner", "a", "localhost is not on the allowlist"},
		{"click", "button", "Delete account", "button", `the button "Delete account" may delete something`},
	}
	site := testkit.Serve(t, map[string]string{
		"/": `<input aria-label=Note oninput="fetch('/done')"><a href={{other}}/done>Partner</a><form method=post action=/done><button>Delete account</button></form>`,
	})
	text := func(a action) string { return map[string]string{"type": `,"text":"hi"`}[a.kind] }
	typedAction := func(a action) string {
		return fmt.Sprintf(`{"type":%q,"semantic_locator":{"role":%q,"name":%q},"params":{%s}}`, a.kind, a.role, a.name, strings.TrimPrefix(text(a), ","))
	}
	// An action that is blocked exits 3, and one that awaits approval 4.
	code := func(a action) int { return map[bool]int{false: 3, true: 4}[a.role == "button"] }

	for name, start := range map[string]func(*user) func(action) string{
		"run": func(u *user) func(action) string {
			return func(a action) string {
				return u.run(code(a), "run", map[string]string{"type": `type "hi" into `, "click": "click "}[a.kind]+a.name).stderr
			}
		},
		"replay": func(u *user) func(action) string {
			return func(a action) string {
				u.write("trace.json", fmt.Sprintf(`{"environment":{"initial_url":%q},"edges":[{"state_before":"x","typed_action":%s,"authorization":{"approved_by":"me"}}]}`, site.URL, typedAction(a)))
				return u.run(code(a), "replay", "trace.json", "--tolerant").stderr
			}
		},
		"native": func(u *user) func(action) string {
			call := u.mcpClient()
			return func(a action) string { return call(a.kind, `{"ref":%q%s}`, a.selector, text(a)) }
		},
		"neuro": func(u *user) func(action) string {
			call := u.mcpClient("--tools", "neuro")
			return func(a action) string { return call(a.kind, `{"selector":%q%s}`, a.selector, text(a)) }
		},
		"os011": func(u *user) func(action) string {
			call := u.mcpClient("--tools", "os011")
			call("body_browser_perceive", "{}")
			return func(a action) string { return call("body_browser_act", `{"typed_action":%s}`, typedAction(a)) }
		},
		"daemon": func(u *user) func(action) string {
			client := dialDaemon(u.t, "unix", u.daemon("--socket", filepath.Join(u.tmp, "s")))
			return func(a action) string {
				return client.call("tool.run", `{"tool":%q,"arguments":{"selector":%q%s}}`, a.kind, a.selector, text(a))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write("harness.toml", fmt.Sprintf("[task]\nurl = %q\n[guard]\nallow = ['127.0.0.1']\nautonomy = 'high_autonomy'\ndenied_tools = ['fill']\n", site.URL))
			try := start(u)
			for _, a := range forbidden {
				if said := regexp.MustCompile(`\\|:\d{4,5}\b`).ReplaceAllString(try(a), ""); !strings.Contains(said, a.reason) {
					t.Errorf("%s %s: want %q in:\n%s", a.kind, a.name, a.reason, said)
				}
			}
			if got := append(site.Requests("GET /done"), site.Requests("POST")...); got != nil {
				t.Errorf("the site got %q", got)
			}
		})
	}
}
