package guard

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// An effect is what an action would do, as far as the page shows it.
type effect struct {
	risk   Risk
	target element
	// impact says why the action needs approval at any level of autonomy, if it does.
	impact string
	// destination is the URL that the action would load, if any, and purpose
	// says whether as the page or in a frame.
	destination string
	purpose     purpose
	// sensitive reports that the action enters something into a sensitive field.
	sensitive bool
}

// plainRisks holds the risk of each kind of action before the page is considered.
var plainRisks = map[sdk.ActionKind]Risk{
	sdk.Navigate: RiskNavigate, sdk.Back: RiskBack, sdk.Forward: RiskForward, sdk.Reload: RiskReload,
	sdk.Click: RiskClick, sdk.Select: RiskClick, sdk.Check: RiskClick, sdk.Uncheck: RiskClick, sdk.Drag: RiskClick,
	sdk.Fill: RiskType, sdk.Type: RiskType, sdk.Press: RiskKeypress,
	sdk.Hover: RiskScroll, sdk.Scroll: RiskScroll,
	sdk.OpenTab: RiskNavigate, sdk.SwitchTab: RiskNavigate, sdk.CloseTab: RiskNavigate, sdk.Close: RiskNavigate,
	sdk.Evaluate: RiskDestructive, sdk.Upload: RiskUpload,
	sdk.Wait: RiskWait, sdk.Read: RiskRead, sdk.Screenshot: RiskScreenshot,
}

func assess(p Proposal) effect {
	a := p.Action
	risk, known := plainRisks[a.Kind]
	e := effect{risk: risk, target: p.subject()}
	switch {
	case !known:
		e.destination = a.URL
		e.raise(RiskDestructive, "the guard does not know the action "+sdk.Quote(string(a.Kind)))
	case isNavigation(a.Kind):
		e.destination = a.URL
	case a.Kind == sdk.Evaluate:
		e.impact = "a script can do anything that the page can"
	case a.Kind == sdk.Upload:
		e.impact = "it hands the file " + sdk.Quote(a.File) + " to the page"
	case a.Kind.Passive() || a.Kind.OnTabs() || risk == RiskScroll:
	case e.target.exists():
		e.act(a)
	case a.Ref != 0:
		e.raise(RiskDestructive, a.Ref.String()+" is not in the captured page, so what it does is unknown")
	}
	return e
}

func (e *effect) raise(risk Risk, why string) { e.risk, e.impact = risk, why }

func (e *effect) act(a sdk.Action) {
	switch a.Kind {
	case sdk.Click, sdk.Check, sdk.Uncheck:
		e.click()
	case sdk.Fill, sdk.Select:
		e.sensitive = e.target.Is(sdk.Sensitive)
		if riskOfName(a.Option) == RiskDestructive {
			e.raise(RiskDestructive, "the option "+sdk.Quote(shorten(a.Option, maxLabel))+" "+consequences[RiskDestructive])
		}
	case sdk.Type, sdk.Press:
		keys := keysOf(a)
		e.sensitive = e.target.Is(sdk.Sensitive) && keys.text
		e.press(keys)
	case sdk.Drag:
		// A drag that ends where it began is a click.
		if to := find(e.target.page, a.To).control(); to == e.target {
			e.click()
		} else if to.exists() {
			e.judgeName(to)
		}
	}
}

func (e *effect) click() {
	el := e.target
	switch {
	case el.Attr("type") == "file":
		e.raise(RiskUpload, el.label()+" "+consequences[RiskUpload])
		return
	case el.isField():
		// A field's name says what it holds, not what a click on it does.
		return
	}
	// A click also reaches the link or the button that the element lies in.
	if outer := el.closest(func(n element) bool { return isLink(n) || isSubmitButton(n) }); outer.exists() {
		if isSubmitButton(outer) {
			e.submit(outer)
		} else if outer.leavesDocument() {
			e.risk, e.destination, e.purpose = RiskNavigate, outer.Attr("href"), outer.loads()
		}
		e.judgeName(outer)
	}
	e.judgeName(el)
}

func (e *effect) press(k keys) {
	el := e.target
	switch {
	case !k.enter && !k.space:
	case !el.isField():
		plain := e.risk
		// Space on a link scrolls, unless a script makes the link a button.
		if e.click(); e.risk == RiskNavigate && !k.enter {
			e.risk = plain
		}
	case el.Attr("type") == "file":
		e.click()
	case k.enter && (!el.Is(sdk.Multiline) || k.chord):
		e.enter()
	}
	if k.strays && e.impact == "" {
		e.raise(RiskDestructive, "the text has a Tab, and then keys that may press some other element")
	}
}

// enter judges Enter in a field, which presses the first button of its form.
func (e *effect) enter() {
	el, form := e.target, e.target.form()
	button := form.first(isSubmitButton)
	switch {
	case el.Is(sdk.Submits):
		e.submit(el)
	case button.exists():
		e.submit(button)
	case el.Is(sdk.Sensitive):
		e.raise(RiskAuth, "Enter in "+el.label()+" may send a password, a card or a code")
	}
	if button.exists() {
		e.judgeName(button)
	} else if el.Role != "searchbox" {
		e.judgeName(el)
	}
}

// submit judges the submission of a form by one of the nodes that submit it.
func (e *effect) submit(by element) {
	e.risk = RiskSubmit
	method := strings.ToLower(by.formAttr("method"))
	if action := by.formAttr("action"); method != "dialog" && !isScript(action) {
		e.destination, e.purpose = action, by.loads()
	}
	switch {
	case by.form().first(func(n element) bool { return n.Is(sdk.Sensitive) }).exists():
		e.impact = "it submits a form with a password, a card or a code"
	case method == "post":
		e.impact = "it submits a form that can change something on the server"
	}
}

var consequences = map[Risk]string{
	RiskDestructive: "may delete something, or do what cannot be undone",
	RiskPurchase:    "may spend or move money",
	RiskAuth:        "may sign in or out, or grant access",
	RiskUpload:      "may upload a file",
	RiskMessage:     "may send or publish something",
}

func (e *effect) judgeName(el element) {
	if risk := riskOfElement(el); risk != "" {
		e.raise(risk, el.label()+" "+consequences[risk])
	}
}

// keys sums up the keystrokes of a press, or of typed text.
type keys struct {
	enter, space bool
	chord        bool // with Control, Meta or Alt, as Enter sends from a multi-line field
	text         bool // they may change a field's text
	strays       bool // Enter or Space comes after a Tab has moved the focus
}

func keysOf(a sdk.Action) keys {
	if a.Kind == sdk.Type {
		_, afterTab, _ := strings.Cut(a.Text, "\t")
		return keys{
			enter:  strings.ContainsAny(a.Text, "\r\n"),
			space:  strings.Contains(a.Text, " "),
			text:   true,
			strays: strings.ContainsAny(afterTab, "\r\n "),
		}
	}
	chord := strings.ToLower(a.Key)
	plus := strings.LastIndexByte(strings.TrimSuffix(chord, "+"), '+')
	modifiers, key := strings.TrimSpace(chord[:max(plus, 0)]), chord[plus+1:]
	k := keys{chord: modifiers != "" && modifiers != "shift"}
	switch name := strings.TrimSpace(key); {
	case name == "enter" || name == "return" || name == "numpadenter" || name == "" && strings.ContainsAny(key, "\r\n"):
		k.enter = true
	case name == "space" || name == "spacebar" || key == " ":
		k.space, k.text = true, true
	default:
		k.text = name != "tab" && name != "escape"
	}
	return k
}
