package static

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/sdk"
)

// This file is the simulator's keyboard. The caret is always at the end of a field.

// A chord is a key with the modifiers that are held for it.
type chord struct {
	held []string
	key  string // a character, or a name such as "Enter"
}

func (k chord) String() string { return strings.Join(append(slices.Clip(k.held), k.key), "+") }

var (
	modifiers = []string{"Control", "Shift", "Alt", "Meta"}
	namedKeys = strings.Fields(`Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight
		F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Control Shift Alt Meta`)
	keyAliases = map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "return": "Enter", "esc": "Escape", "del": "Delete",
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "space": " ", "spacebar": " ",
	}
)

func isCharacter(key string) bool { return utf8.RuneCountInString(key) == 1 }

// parseChord reads "Enter", "a" or "Control+a".
func parseChord(text string) (k chord, err error) {
	names := strings.Split(text, "+")
	if before, isPlus := strings.CutSuffix("+"+text, "++"); isPlus {
		names = slices.Concat(strings.Split(before, "+")[1:], []string{"+"})
	}
	for i, name := range names {
		if alias, found := keyAliases[strings.ToLower(name)]; found {
			name = alias
		} else if at := slices.IndexFunc(namedKeys, func(key string) bool { return strings.EqualFold(key, name) }); at >= 0 {
			name = namedKeys[at]
		} else if !isCharacter(name) {
			return k, fail(sdk.BadCall, `there is no key %s; write one such as "Enter" or "Control+a"`, quote(name))
		}
		if k.key = name; i < len(names)-1 {
			if !slices.Contains(modifiers, name) {
				return k, fail(sdk.BadCall, "%s is not a modifier; those are Control, Shift, Alt and Meta", quote(name))
			}
			k.held = append(k.held, name)
		}
	}
	return k, nil
}

func (c *Context) press(ctx context.Context, el *html.Node, key string) error {
	k, err := parseChord(key)
	if err != nil {
		return err
	}
	if goOn, err := c.focus(ctx, dom.Closest(el, c.active.page.canFocus)); !goOn {
		return err
	}
	return c.strike(ctx, el, k)
}

func (c *Context) strike(ctx context.Context, el *html.Node, k chord) error {
	if goOn, err := c.fire(ctx, &Event{Trigger: Press, Target: el, Key: k.String()}); !goOn {
		return err
	}
	p, pressed := c.active.page, k.String()
	isButton := dom.ButtonType(el) != "" || el.Data == "summary"
	switch {
	case k.key == "Tab":
		return c.tab(ctx, el, slices.Contains(k.held, "Shift"))
	case pressed == "Enter" && (isButton || dom.IsLink(el)), pressed == " " && (isButton || dom.IsCheckable(el)):
		return c.click(ctx, el)
	case k.key == "Enter" && el.Data == "input":
		return c.submitImplicitly(ctx, p.Form(el))
	case dom.IsEditable(el):
		return c.edit(ctx, el, k)
	}
	if direction := map[string]string{"PageDown": "down", " ": "down", "PageUp": "up", "Home": "top", "End": "bottom"}[pressed]; direction != "" {
		return c.scroll(ctx, sdk.Action{Direction: direction})
	}
	if strings.HasPrefix(k.key, "Arrow") && (el.Data == "select" || dom.InputType(el) == "radio") {
		return c.cannot("choose by the arrow keys, only by select and check")
	}
	return nil
}

func (c *Context) edit(ctx context.Context, el *html.Node, k chord) error {
	p := c.active.page
	value := p.Value(el)
	kept := value
	if p.selected {
		kept = ""
	}
	switch commands := slices.ContainsFunc(k.held, func(name string) bool { return name != "Shift" }); {
	case commands:
		p.selected = p.selected || strings.EqualFold(k.key, "a")
	case k.key == "Backspace":
		_, size := utf8.DecodeLastRuneInString(kept)
		value = kept[:len(kept)-size]
	case k.key == "Delete":
		value = kept
	case k.key == "Enter":
		value = kept + "\n"
	case isCharacter(k.key) && len(k.held) > 0:
		value = kept + strings.ToUpper(k.key)
	case isCharacter(k.key):
		value = kept + k.key
	case slices.Contains([]string{"ArrowLeft", "ArrowUp", "Home"}, k.key) && value != "":
		return c.cannot("move the caret")
	}
	if value == p.Value(el) || isReadOnly(el) || len(value) > len(kept) && !fits(el, value) {
		return nil
	}
	return c.setValue(ctx, el, value)
}

// tab moves the focus on in document order.
func (c *Context) tab(ctx context.Context, from *html.Node, backwards bool) error {
	p := c.active.page
	order := slices.Collect(dom.Elements(p.Root))
	if backwards {
		slices.Reverse(order)
	}
	if from == p.Focused {
		order = order[slices.Index(order, from)+1:]
	}
	var next *html.Node
	if i := slices.IndexFunc(order, func(el *html.Node) bool { return p.canFocus(el) && !strings.HasPrefix(dom.Attr(el, "tabindex"), "-") }); i >= 0 {
		next = order[i]
	}
	_, err := c.focus(ctx, next)
	return err
}
