package browser

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A chord is a key with the modifiers that are held for it.
type chord struct {
	held []kb.Key
	key  kb.Key
}

var modifierBits = map[string]int64{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

var keyAliases = map[string]string{
	"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "return": "enter", "esc": "escape", "del": "delete",
	"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "spacebar": "space",
}

// namedKeys holds the keys that are not characters, by their name in lower case.
var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	keys := map[string]kb.Key{"space": *kb.Keys[' ']}
	for _, key := range kb.Keys {
		if len(key.Key) > 1 {
			keys[strings.ToLower(key.Key)] = *key
		}
	}
	return keys
})

// characterKey returns the key that types r. chromedp's table keeps its named
// keys under letters such as 'Ă', so only its ASCII part is for characters.
func characterKey(r rune) kb.Key {
	if r == '\n' {
		r = '\r'
	}
	if key := kb.Keys[r]; key != nil && r < unicode.MaxASCII {
		return *key
	}
	return kb.Key{Key: string(r), Text: string(r), Unmodified: string(r), Print: true}
}

// parseChord reads "Enter", "a" or "Control+Shift+ArrowLeft".
func parseChord(s string) (c chord, err error) {
	for s != "" {
		// The search starts at the second byte, so that "+" can be a key.
		name, rest, joined := strings.Cut(s[1:], "+")
		if joined && rest == "" {
			return c, fail(sdk.BadCall, `a key must follow the "+" of %s, as in "Control+a"`, quote(s))
		}
		name, s = s[:1]+name, rest
		if c.key.Key != "" {
			if modifierBits[c.key.Key] == 0 {
				return c, fail(sdk.BadCall, "%s is not a modifier; those are Control, Shift, Alt and Meta", quote(c.key.Key))
			}
			c.held = append(c.held, c.key)
		}
		if c.key, err = parseKey(name); err != nil {
			return c, err
		}
	}
	return c, nil
}

func parseKey(name string) (kb.Key, error) {
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return characterKey(r), nil
	}
	lower := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	if alias, ok := keyAliases[lower]; ok {
		lower = alias
	}
	if key, ok := namedKeys()[lower]; ok {
		return key, nil
	}
	hint := `keys are named as in "Enter", "ArrowDown" or "Control+a"; to enter text, use type`
	if near := suggest.Closest(lower, slices.Sorted(maps.Keys(namedKeys()))); near != "" {
		hint = "did you mean " + sdk.Quote(namedKeys()[near].Key) + "?"
	}
	return kb.Key{}, fail(sdk.BadCall, "there is no key %s; %s", quote(name), hint)
}

// strike presses and releases a chord.
func (t *tab) strike(ctx context.Context, c chord) error {
	t.c.action.inputs++
	var events wire.Batch
	var modifiers int64
	send := func(kind input.DispatchKeyEventType, key kb.Key) {
		params := input.DispatchKeyEventParams{Type: kind, Modifiers: modifiers, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
		shortcut := modifiers&^modifierBits["Shift"] != 0
		if key.Shift && !shortcut {
			params.Modifiers |= modifierBits["Shift"]
		}
		if kind == input.DispatchKeyEventTypeKeyDown && !shortcut {
			params.Text, params.UnmodifiedText = key.Text, key.Unmodified
		}
		events = append(events, wire.Send(t.session, input.DispatchKeyEvent, params))
	}
	for _, key := range c.held {
		modifiers |= modifierBits[key.Key]
		send(input.DispatchKeyEventTypeKeyDown, key)
	}
	if modifiers == modifierBits["Shift"] && len(c.key.Key) == 1 {
		c.key = characterKey(unicode.ToUpper(rune(c.key.Key[0])))
	}
	send(input.DispatchKeyEventTypeKeyDown, c.key)
	send(input.DispatchKeyEventTypeKeyUp, c.key)
	for _, key := range slices.Backward(c.held) {
		modifiers &^= modifierBits[key.Key]
		send(input.DispatchKeyEventTypeKeyUp, key)
	}
	return events.Err(ctx)
}

func (t *tab) strikeNamed(ctx context.Context, name string) error {
	return t.strike(ctx, chord{key: namedKeys()[strings.ToLower(name)]})
}

func (t *tab) strikeChord(ctx context.Context, keys string) error {
	c, err := parseChord(keys)
	if err != nil {
		return err
	}
	return t.strike(ctx, c)
}

// movesCaret reports whether the chord is one of those that do.
func (c chord) movesCaret() bool {
	name := c.key.Key
	return strings.HasPrefix(name, "Arrow") || name == "Home" || name == "End" || len(c.held) > 0 && name == "a"
}

// press strikes a chord, in the element if one is aimed at.
func (t *tab) press(ctx context.Context, el element, aimed bool, keys string) error {
	c, err := parseChord(keys)
	if err != nil {
		return err
	}
	// Either call also makes sure that the action has begun in the page.
	if aimed {
		err = t.patiently(ctx, el.doc, func(int) error { return el.call(ctx, nil, "takeFocus") })
	} else {
		err = el.doc.call(ctx, nil, "end")
	}
	if err != nil {
		return err
	}
	if c.movesCaret() {
		return afterInput(t.moveCaret(ctx, c))
	}
	return afterInput(t.strike(ctx, c))
}
