package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"
)

// ServedHost stands in a record for the address of a served folder, whose port
// differs from run to run.
const ServedHost = "serve.invalid"

const typedText = "[typed text]"

// Served has the record store the served address by name.
func (r *Record) Served(address string) { r.stored.add(address, ServedHost) }

// Typed keeps a text that is about to be typed out of events. Masking a lone
// character would garble messages, and the gaps would give it away.
func (r *Record) Typed(text string) {
	if utf8.RuneCountInString(text) > 1 {
		r.typed.add(text, typedText)
	}
}

// WithoutTyped returns s with nothing in it that has been typed.
func (r *Record) WithoutTyped(s string) string { return r.typed.replace(s) }

// Secret replaces a text with {{secret:NAME}} throughout the record: from now
// on, and in what has been written, since a goal gives it before any field shows
// it to be sensitive.
func (r *Record) Secret(name, text string) {
	if !r.stored.add(text, "{{secret:"+name+"}}") || r.Dir == "" {
		return
	}
	renamed, obsolete := r.storeCapturesAgain()
	for _, file := range []string{RunFile, EventsFile, CallsFile, ModelFile, StateFile, TraceFile} {
		data, err := os.ReadFile(filepath.Join(r.Dir, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		data = []byte(renamed.Replace(string(data)))
		if r.check(err); err == nil {
			r.replace(file, r.stored.inJSON(data))
		}
	}
	for _, file := range obsolete {
		r.check(os.RemoveAll(filepath.Join(r.Dir, file)))
	}
}
