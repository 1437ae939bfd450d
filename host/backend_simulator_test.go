package host_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/host/hosttest"
	"github.com/wasmharness/harness/sdk"
)

// orderSite has a form, and shows any other request as it came.
func orderSite(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if r.URL.Path != "/" {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, html.EscapeString(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body)))
		return
	}
	fmt.Fprint(w, `<form action=/order method=post><input id=who name=who required maxlength=9><input type=hidden name=t value="1~*">
		<input id=gift type=checkbox name=gift><input id=news type=checkbox name=news value=yes checked>
		<input type=radio name=by value=air checked><input id=sea type=radio name=by value=sea><input id=off name=off value=x disabled>
		<select name=size><option>Small<option value=l>Very large</select><textarea name=note></textarea>
		<button id=send name=go value=now>Send</button><button id=find formmethod=get formaction="/find?old=1">Find</button><input id=reset type=reset></form>`)
}

func TestSimulatorTakesInputAsChromiumDoes(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(orderSite))
	t.Cleanup(server.Close)
	walkThrough := func(opts host.Options) (story []string) {
		s := openOn(t, server.URL+"/", opts)
		for _, step := range [][]string{
			{"click", "#send"}, // which the empty field holds back
			{"fill", "#who", "text", "far too long a name"}, {"fill", "#send", "text", "x"}, {"select", "select", "option", "Tiny"}, {"uncheck", "#sea"},
			{"fill", "#who", "text", "Zoë &"}, {"type", "#who", "text", " Co"}, {"press", "", "key", "Backspace"}, {"press", "", "key", "Tab"},
			{"press", "", "key", "Space"}, {"uncheck", "#news"}, {"check", "#sea"}, {"select", "select", "option", "large"},
			{"fill", "textarea", "text", "a\nb"}, {"press", "#who", "key", "Enter"}, {"reload", ""},
			{"navigate", "", "url", server.URL + "/"}, {"check", "#gift"}, {"click", "#reset"}, {"fill", "#who", "text", "Ida"}, {"click", "#find"},
		} {
			out := try(t, s, step[0], step[1], step[2:]...)
			if story = append(story, fmt.Sprint(step, out.Effect, out.Satisfied)); out.Failure != nil {
				story = append(story, string(out.Failure.Code))
			}
			story = append(story, describeNodes(stateOf(t, s).Page)...)
		}
		return story
	}
	got := walkThrough(hosttest.New(http.HandlerFunc(orderSite)).Options(host.Options{}))
	if diff := cmp.Diff(walkThrough(host.Options{}), got); diff != "" {
		t.Errorf("-Chromium +simulator:\n%s", diff)
	}
	for _, sent := range []string{
		"POST /order who=Zo%C3%AB+%26+C&t=1%7E*&gift=on&by=sea&size=l&note=a%0D%0Ab&go=now",
		"GET /find?who=Ida&t=1%7E*&news=yes&by=air&size=Small&note=",
	} {
		if !strings.Contains(strings.Join(got, "\n"), sent) {
			t.Errorf("the handler never got %s", sent)
		}
	}
}

func TestSimulatorReactsAlikeEachTime(t *testing.T) {
	t.Parallel()
	sim := hosttest.Pages(map[string]string{
		"/": `<form><input name=item aria-label=Item></form><ul></ul><span id=out>Leave</span><button id=js onclick="go()">Script</button>` +
			strings.Repeat("<p>Filler", 100) + `<input id=last disabled>`,
	})
	sim.On(hosttest.Submit, "form", func(e *hosttest.Event) {
		e.PreventDefault()
		e.Find("ul").AppendHTML("<li>" + html.EscapeString(e.Find("input").Value()) + " <button>Remove</button>")
	})
	sim.On(hosttest.Click, "li button", func(e *hosttest.Event) { e.Target.Closest("li").Remove() })
	sim.On(hosttest.Click, "#out", func(e *hosttest.Event) { e.Navigate("https://elsewhere.example/") })
	sim.On(hosttest.Load, "#out", func(e *hosttest.Event) { e.Target.SetText("Go") })
	sim.On(hosttest.Hover, "#out", func(e *hosttest.Event) { e.Find("#missing") })

	walkThrough := func() (states []host.State) {
		s := openOn(t, "https://shop.example/", sim.Options(host.Options{}))
		mustDo(t, s, "type", "input", "text", "Tea\n")
		added := stateOf(t, s)
		if !strings.HasPrefix(added.Page.Text(0), "Tea Remove\nGo") {
			t.Fatalf("the page shows %q", added.Page.Text(0))
		}
		for _, n := range added.Page.Nodes {
			if n.Label() == `button "Remove"` {
				mustDo(t, s, "click", n.Ref.String())
				mustFail(t, try(t, s, "click", n.Ref.String()), sdk.Stale, "no longer")
			}
		}
		mustFail(t, try(t, s, "click", "#out"), sdk.Blocked, "elsewhere.example")
		mustFail(t, try(t, s, "click", "#js"), sdk.Rejected, "give it a reaction")
		mustFail(t, try(t, s, "fill", "#last", "text", "x"), sdk.NotEnabled, "disabled")
		if _, err := s.Perform(t.Context(), host.TypedAction{Type: "hover", Target: "#out"}); err == nil || !strings.Contains(err.Error(), "#missing") {
			t.Errorf("a reaction that panics gave %v", err)
		}
		mustDo(t, s, "scrollintoview", "#last")
		end := stateOf(t, s)
		if p := end.Page; p.Viewport.Y == 0 || !p.Nodes[len(p.Nodes)-1].Box.Overlaps(p.Viewport) || strings.Contains(p.Text(0), "Tea") {
			t.Errorf("at the end the viewport is %v, and the page shows %.20q", p.Viewport, p.Text(0))
		}
		return []host.State{added, end}
	}
	if diff := cmp.Diff(walkThrough(), walkThrough()); diff != "" {
		t.Error(diff)
	}
}
