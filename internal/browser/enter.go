package browser

import (
	"context"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// A field is the result of edit in world/edit.js.
type field struct {
	Entry     string `json:"entry"`
	Multiline bool   `json:"multiline"`
	Boxes     bool   `json:"boxes"` // one character each, with the focus moving on
	ToEnd     bool   `json:"toEnd"` // a key has to take the caret there
	Keys      struct {
		All string `json:"all"`
		End string `json:"end"`
	} `json:"keys"`
	Segments []segment `json:"segments"`
}

// enter puts text into a field: in place of its value, or key by key after it.
func (t *tab) enter(ctx context.Context, el element, text string, replace bool) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	var f field
	if err := t.patiently(ctx, el.doc, func(int) error { return el.call(ctx, &f, "edit", text, replace) }); err != nil {
		return err
	}
	if replace && !f.Multiline {
		text = strings.ReplaceAll(text, "\n", " ") // as Enter, it would submit the form
	}
	var err error
	switch f.Entry {
	case "steps":
		var s stepping
		if err := el.doc.call(ctx, &s, "assignValue", text); err != nil {
			return err
		}
		err = t.step(ctx, el.doc, s)
	case "slider":
		err = t.slide(ctx, el.doc, text)
	case "segments":
		err = t.fillSegments(ctx, el.doc, f.Segments)
	case "calendar":
		err = t.pickDay(ctx, el, text)
	case "editor":
		if replace {
			err = t.fillEditor(ctx, el.doc, f, text)
		} else {
			err = t.typeInEditor(ctx, el.doc, f, text)
		}
	case "text":
		if err = t.replaceText(ctx, el.doc, f, text); err == nil && f.Multiline && text != "" {
			err = el.doc.call(ctx, nil, "pasteIfRewritten", text)
		}
	default:
		err = t.typeText(ctx, el.doc, f, text, replace)
	}
	return afterInput(err)
}

// uptake is the result of wasIgnored in world/edit.js.
type uptake struct {
	Ignored bool `json:"ignored"`
	Length  int  `json:"length"`
}

// replaceText inserts text over the selection at one go. A field that listens
// only to keys, as some masks do, ignores that, and is cleared and typed into.
func (t *tab) replaceText(ctx context.Context, d *document, f field, text string) error {
	var err error
	if text == "" {
		err = t.strikeNamed(ctx, "Delete")
	} else {
		err = t.insert(ctx, text)
	}
	var took uptake
	if err == nil {
		err = d.call(ctx, &took, "wasIgnored", text, true)
	}
	if err != nil || !took.Ignored {
		return err
	}
	for range min(took.Length, 256) {
		if err := t.strikeNamed(ctx, "Backspace"); err != nil {
			return err
		}
	}
	return t.typeText(ctx, d, f, text, true)
}

// insert enters text as an input method does. Some pages act only when a key
// comes up, so one does.
func (t *tab) insert(ctx context.Context, text string) error {
	t.c.action.inputs++
	return wire.Batch{
		wire.Send(t.session, input.InsertText, input.InsertTextParams{Text: text}),
		wire.Send(t.session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: "Unidentified"}),
	}.Err(ctx)
}

func (t *tab) strikeText(ctx context.Context, d *document, f field, text string, replace bool) error {
	for _, r := range text {
		var err error
		if unicode.IsControl(r) && (r != '\n' || replace) || r > 0xffff {
			err = t.insert(ctx, string(r)) // as keys, Tab would leave the field and Enter may send it
		} else {
			err = t.strike(ctx, chord{key: characterKey(r)})
		}
		if err == nil && f.Boxes {
			err = d.call(ctx, nil, "nextFrame")
		}
		if err != nil {
			return err
		}
		if locked(t.c, func() bool { return t.c.action.press == "missed" }) {
			return fail(sdk.Rejected, "the page moved the focus out of the field before all of the text was typed")
		}
	}
	return nil
}

// typeText strikes the keys of a text, and checks that the field took notice.
func (t *tab) typeText(ctx context.Context, d *document, f field, text string, replace bool) error {
	if f.ToEnd {
		if err := t.strikeChord(ctx, f.Keys.End); err != nil {
			return err
		}
	}
	if err := t.strikeText(ctx, d, f, text, replace); err != nil {
		return err
	}
	if !replace && strings.Contains(text, "\n") {
		return nil // the field may well be as it was, with its text sent
	}
	var took uptake
	if err := d.call(ctx, &took, "wasIgnored", text, replace); err != nil || !took.Ignored {
		return err
	}
	return fail(sdk.Rejected, "the field did not take the text")
}

// stepping is the two keys that raise a real event for an assigned value; see
// world/edit.js. Without them the script raises one.
type stepping struct {
	Keys []string `json:"keys"`
}

func (t *tab) step(ctx context.Context, d *document, s stepping) error {
	var moved bool
	if len(s.Keys) > 0 {
		if err := t.strikeNamed(ctx, s.Keys[0]); err != nil {
			return err
		}
	}
	if err := d.call(ctx, &moved, "steppedAway"); err != nil {
		return err
	}
	if moved && len(s.Keys) > 0 {
		if err := t.strikeNamed(ctx, s.Keys[1]); err != nil {
			return err
		}
	}
	return d.call(ctx, nil, "finishStepping")
}
