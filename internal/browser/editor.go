package browser

import (
	"context"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// This file is for editors that keep their own text: see world/editor.js.

// fillEditor replaces an editor's text, and reads it back.
func (t *tab) fillEditor(ctx context.Context, d *document, f field, text string) error {
	if err := t.strikeChord(ctx, f.Keys.All); err != nil {
		return err
	}
	var pasted bool
	var err error
	if text == "" {
		err = t.strikeNamed(ctx, "Backspace")
	} else if err = d.call(ctx, &pasted, "paste", text); err == nil && !pasted {
		err = t.insert(ctx, text)
	}
	if err != nil {
		return err
	}
	return t.checkEditor(ctx, d, f, text)
}

// typeInEditor types after an editor's text, and reads it back.
func (t *tab) typeInEditor(ctx context.Context, d *document, f field, text string) error {
	old, err := t.readEditor(ctx, d, f)
	if err == nil {
		err = t.strikeText(ctx, d, f, text, false)
	}
	if err != nil {
		return err
	}
	return t.checkEditor(ctx, d, f, old+text)
}

// readEditor copies all of the text, and leaves the caret at its end.
func (t *tab) readEditor(ctx context.Context, d *document, f field) (text string, err error) {
	if err := t.strikeChord(ctx, f.Keys.All); err != nil {
		return "", err
	}
	if err := d.call(ctx, &text, "editorText"); err != nil {
		return "", err
	}
	return text, t.strikeChord(ctx, f.Keys.End)
}

// checkEditor reads more than once, since an editor that is still at work moves the selection.
func (t *tab) checkEditor(ctx context.Context, d *document, f field, want string) error {
	for range 3 {
		have, err := t.readEditor(ctx, d, f)
		if err != nil {
			return err
		}
		// With nothing to select, an editor copies its empty line.
		if have == want || want == "" && strings.TrimSpace(have) == "" {
			t.noteReadBack()
			return nil
		}
	}
	// The text is not quoted, since a secret that has been altered would not be masked.
	return fail(sdk.Rejected, "the editor now holds other text than was asked for, such as a bracket of its own; take a snapshot, and use fill to replace it")
}

// noteReadBack tells verify of a value that is right, though no one node shows it.
func (t *tab) noteReadBack() {
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	t.c.action.did.ReadBack = true
}

// A caret is the result of caret in world/editor.js.
type caret struct {
	At       string `json:"at"`
	Selected string `json:"selected"`
}

func (t *tab) caret(ctx context.Context) (found caret, err error) {
	err = survey(ctx, t.c, func(_ *document, c caret) {
		found = caret{found.At + c.At, found.Selected + c.Selected}
	}, "caret")
	return found, err
}

// SelectionNotice begins the notice that quotes a new selection.
const SelectionNotice = "the selection has changed to"

// moveCaret strikes a chord, and tells what that did to the selection, which no capture shows.
func (t *tab) moveCaret(ctx context.Context, c chord) error {
	before, err := t.caret(ctx)
	if err != nil {
		return err
	}
	if err := t.strike(ctx, c); err != nil {
		return err
	}
	after, err := t.caret(ctx)
	if err != nil || after == before {
		return err
	}
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	if after.Selected != "" {
		t.c.notice("%s %s", SelectionNotice, quote(after.Selected))
	} else {
		t.c.notice("the caret has moved, and no text is selected")
	}
	return nil
}
