package host_test

import (
	"strings"
	"testing"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/sdk"
)

func asksFirst(label, question string) string {
	return `<button id=go onclick="this.after(confirm('` + question + `') ? (` + post + `, 'Gone') : 'Kept')">` + label + `</button><a id=a href=#top>Top</a>`
}

func TestDialogSteps(t *testing.T) {
	for name, test := range map[string]struct {
		page, goal string
		status     host.Status
		questions  int
		want       []string
	}{
		"what was approved is not asked again": {asksFirst("Delete", "Delete crate 7?"), `click Delete, accept the dialog, expect "Gone"`, host.Completed, 1, []string{"POST /do id=7"}},
		"a yes is judged by its question":      {asksFirst("Go", "Delete crate 7?"), `click Go, accept the dialog, expect "Gone"`, host.Completed, 1, []string{"POST /do id=7"}},
		"a graver question asks":               {asksFirst("Send", "Delete crate 7?"), `click Send, accept the dialog, expect "Gone"`, host.Completed, 2, []string{"POST /do id=7"}},
		"dismissed":                            {asksFirst("Go", "Sure?"), `click Go, dismiss the dialog, expect "Kept"`, host.Completed, 0, nil},
		"left open":                            {asksFirst("Go", "Sure?"), `click Go`, host.Failed, 0, nil},
		"passed over":                          {asksFirst("Go", "Sure?"), `click Go, click Top`, host.Failed, 0, nil},
		"a prompt":                             {goButton(`this.after('Hi ' + prompt('Name?', 'Bo'))`), `click Go, answer the dialog with "Ida", expect "Hi Ida"`, host.Completed, 0, nil},
		"a prompt's own text":                  {goButton(`this.after('Hi ' + prompt('Name?', 'Bo'))`), `click Go, accept the dialog, expect "Hi Bo"`, host.Completed, 0, nil},
		"two in a row":                         {goButton(`confirm('One?') && confirm('Two?') && this.after('Both')`), `click Go, accept the dialog, accept the dialog, expect "Both"`, host.Completed, 0, nil},
		"an alert":                             {goButton(`alert('Hello'); this.after('Said')`), `click Go, accept the dialog, expect "Said"`, host.Completed, 0, nil},
		"as the page loads":                    {`<p></p><script>document.write(confirm('Go on?') ? 'Inside' : 'Out')</script>`, `accept the dialog, expect "Inside"`, host.Completed, 0, nil},
		"none":                                 {goButton(""), `accept the dialog`, host.Failed, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, c := newBackOffice(t, test.page), &clerk{answer: host.Once}
			r := runTask(t, host.Task{URL: site.URL, Goal: test.goal}, site.options(t, c.confirm))
			if r.Status != test.status || len(c.asked) != test.questions {
				t.Errorf("%s: %s; asked %v", r.Status, r.Reason, c.asked)
			}
			site.want(t, test.want...)
		})
	}
}

func TestADialogShowsUntilAnotherActionDismissesIt(t *testing.T) {
	t.Parallel()
	site := newBackOffice(t, asksFirst("Go", "Throw it away?"))
	s := site.open(t, site.options(t, nil))
	for _, call := range []string{clickGo, "snapshot {}", "extract {}"} {
		wantAll(t, carryOut(t, s, call).Output, "Throw it away?")
	}
	for _, call := range []string{"screenshot {}", `inspect {"ref":"#a"}`} {
		if out := carryOut(t, s, call); out.Failure == nil || !strings.Contains(out.Failure.Message, "dialog") {
			t.Errorf("%s: got %v", call, out.Failure)
		}
	}
	wantAll(t, carryOut(t, s, `click {"ref":"#a"}`).Output, `dismissed the dialog "Throw it away?"`)
	wantAll(t, carryOut(t, s, "extract {}").Output, "Kept")
}

const unsaved = `<textarea id=t aria-label=Diary></textarea><a id=go href=/next>Go</a><script>onbeforeunload = e => t.value ? e.preventDefault() : undefined</script>`

func TestLeavingUnsavedWorkAsks(t *testing.T) {
	for _, call := range []string{clickGo, `navigate {"url":"/next"}`, "reload {}", "tab_close {}"} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			site, c := newBackOffice(t, unsaved, "/next", "<h1>Next</h1>"), &clerk{answer: host.No}
			s := site.open(t, site.options(t, c.confirm))
			carryOut(t, s, `fill {"ref":"#t","text":"an hour of work"}`)
			if out := carryOut(t, s, call); out.Failure == nil || out.Failure.Code != sdk.Denied {
				t.Errorf("got %v", out.Failure)
			}
			wantAll(t, carryOut(t, s, "snapshot {}").Output, "an hour of work")

			c.answer = host.Once
			if out := carryOut(t, s, call); out.Failure != nil || strings.Contains(carryOut(t, s, "snapshot {}").Output, "an hour of work") {
				t.Errorf("the page was not left: %v", out.Failure)
			}
			if len(c.asked) != 2 || c.asked[0].Decision.Flags[0] != guard.UnsavedWork {
				t.Errorf("asked %v", c.asked)
			}
		})
	}
}
