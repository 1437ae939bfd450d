package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/wasmharness/harness/internal/browser/chromium"
	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/testkit"
)

type params = map[string]any

// A tab is one of real Chromium's, which notes each request.
type tab struct {
	t       *testing.T
	session wire.Session
	loaded  chan struct{}

	mu       sync.Mutex
	requests []string
}

func newTab(t *testing.T) *tab {
	process := must(chromium.Start(chromium.Options{Path: testkit.NeedBrowser(t)}))
	t.Cleanup(process.Stop)
	conn := wire.New(process.Transport)
	b := &tab{t: t, session: conn.Session(""), loaded: make(chan struct{}, 8)}
	b.session.Listen(wire.Handlers{})
	created := b.call("Target.createTarget", params{"url": "about:blank"})
	attached := b.call("Target.attachToTarget", params{"targetId": created["targetId"], "flatten": true})
	b.session = conn.Session(target.SessionID(attached["sessionId"].(string)))
	h := wire.Handlers{}
	wire.On(h, cdppage.LoadEventFired, func(struct{}) { b.loaded <- struct{}{} })
	wire.On(h, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.requests = append(b.requests, e.Request.URL)
	})
	b.session.Listen(h)
	b.eval("0") // the blank page has loaded
	b.call("Page.enable", params{})
	b.call("Network.enable", params{})
	return b
}

func (b *tab) call(method string, p params) params {
	return must(wire.Call(b.t.Context(), b.session, cdp.Command[params, params]{Method: method}, p))
}

func (b *tab) open(file string) {
	if failure := b.call("Page.navigate", params{"url": "file://" + file})["errorText"]; failure != nil {
		b.t.Fatalf("%s: %v", file, failure)
	}
	for range b.loaded {
		if b.eval("location.protocol") == "file:" {
			return
		}
	}
}

func (b *tab) look(scheme string, width int) {
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
}

func (b *tab) eval(script string) string {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", params{"expression": script, "returnByValue": true, "awaitPromise": true})
	if reply["exceptionDetails"] != nil {
		b.t.Fatalf("%s: %v", script, reply["result"])
	}
	return fmt.Sprint(reply["result"].(params)["value"])
}

func (b *tab) expect(script, want string) {
	b.t.Helper()
	if got := b.eval(script); got != want {
		b.t.Errorf("%s\ngot  %.500s\nwant %.500s", script, got, want)
	}
}

func (b *tab) press(key string, code int, text string) {
	b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
	b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}

const (
	// shape lists the elements with the names of their attributes.
	shape   = `[...document.querySelectorAll('*')].map(e => e.tagName + ' ' + e.getAttributeNames()).join()`
	openAll = `document.querySelectorAll('details').forEach(d => d.open = true)`
)

func TestInChromium(t *testing.T) {
	site, b := testkit.Serve(t, nil), newTab(t)
	hostile := func(field string) string {
		return fmt.Sprintf(`javascript:ran=1//%s"'></title></pre></svg><img src=%s/x onerror="ran=1"><script>ran=1</script><!--{{.}}%s`,
			field, site.URL, strings.Repeat("W", 100))
	}
	arms := []string{"a", "b", "c", "an-arm-with-a-name-too-long-for-a-label"}
	reports := func(says func(string) string) (ofStudy, ofRun string) {
		run := t.TempDir()
		writeRecord(run, 1, says)
		return must(Write(t.Context(), newStudy(t, arms, 2, says).Dir, "")), must(Write(t.Context(), run, ""))
	}
	plainStudy, plainRun := reports(plainly)
	hostileStudy, hostileRun := reports(hostile)

	// Page text stays text, even without the policy, which is only a second line of defence.
	b.call("Page.setBypassCSP", params{"enabled": true})
	for harmless, file := range map[string]string{plainStudy: hostileStudy, plainRun: hostileRun} {
		b.open(harmless)
		want := b.eval(shape)
		b.open(file)
		b.expect(shape, want)
		b.eval(openAll)
		for _, field := range []string{"goal", "title", "url", "view", "words", "call", "ruling", "target", "change", "verdict", "answer"} {
			b.expect(fmt.Sprintf("document.body.textContent.includes(%s)", must(json.Marshal(hostile(field)))), "true")
		}
		b.expect(`[...document.links].every(a => document.getElementById(a.getAttribute('href').slice(1)))`, "true")
		b.expect(`typeof ran`, "undefined")
	}
	b.mu.Lock()
	if out := slices.DeleteFunc(b.requests, func(url string) bool {
		return strings.HasPrefix(url, "data:") || filepath.Base(url) == "report.html"
	}); len(out) > 0 {
		t.Errorf("the page asked for %q", out)
	}
	b.requests = nil
	b.mu.Unlock()

	// The policy lets the style in, and would stop markup if any were made.
	b.call("Page.setBypassCSP", params{"enabled": false})
	b.open(hostileStudy)
	b.expect(fmt.Sprintf(`new Promise(done => {
		document.body.append(Object.assign(document.createElement('script'), {text: 'ran=1'}))
		Object.assign(new Image, {src: %q, onerror: () => done(typeof ran)})
	})`, site.URL+"/x"), "undefined")
	if got := site.Requests(""); len(got) > 0 {
		t.Errorf("the server got %q", got)
	}

	// A mark opens its episode from the keyboard, and the filter hides the others.
	b.eval(`document.querySelector('a.mark.bad').focus()`)
	b.press("Enter", 13, "\r")
	b.expect(`new Promise(requestAnimationFrame).then(() => document.querySelector('.episode[open] summary').textContent.includes('a, seed 2'))`, "true")
	b.eval(`document.getElementById('good').focus()`)
	b.press("ArrowRight", 39, "")
	b.expect(`[...document.querySelectorAll('.episode')].filter(e => e.checkVisibility()).map(e => e.classList[1]).join()`, "bad,bad,bad,bad")

	b.eval(openAll)
	for scheme, background := range map[string]string{"light": "rgb(246, 246, 243)", "dark": "rgb(18, 20, 23)"} {
		for _, width := range []int{1280, 340} {
			b.look(scheme, width)
			b.expect(`getComputedStyle(document.body).backgroundColor`, background)
			b.expect(`[document.documentElement, ...document.querySelectorAll('.episode > div')].every(e => e.scrollWidth <= e.clientWidth)`, "true")
			b.expect(`[...document.querySelectorAll('.legend li')].map(e => e.checkVisibility()).join()`, "true,true,true,true")
			b.expect(`[...document.querySelectorAll('.plot line')].every(l => l.x1.baseVal.value === l.x2.baseVal.value || l.y1.baseVal.value === l.y2.baseVal.value)`, "true")
			b.expect(`new Set([...document.querySelectorAll('.plot circle')].map(c => c.r.baseVal.value)).size`, "4")
		}
	}
}
