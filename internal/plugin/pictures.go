package plugin

import (
	"fmt"

	"github.com/wasmharness/harness/internal/record"
)

// Pictures holds the screenshots that plugins can show to a model. A handle is a picture's path in the record.
type Pictures struct {
	images map[string][]byte
	asked  []string
}

// maxAsked is how many of the screenshots that plugins have asked for they can still refer to.
const maxAsked = 8

// Keep holds a picture under a handle, for the rest of the session.
func (ps *Pictures) Keep(handle string, picture []byte) {
	if ps.images == nil {
		ps.images = map[string][]byte{}
	}
	ps.images[handle] = picture
}

// addAsked records a screenshot that a plugin has asked for, and lets go of an old one.
func (ps *Pictures) addAsked(rec *record.Record, picture []byte) (handle string) {
	handle = rec.Screenshot(fmt.Sprintf("asked-%d", len(ps.asked)+1), picture)
	ps.Keep(handle, picture)
	ps.asked = append(ps.asked, handle)
	if old := len(ps.asked) - maxAsked - 1; old >= 0 {
		delete(ps.images, ps.asked[old])
	}
	return handle
}

// Asked returns the handles of those screenshots, the oldest first.
func (ps *Pictures) Asked() []string { return ps.asked[max(0, len(ps.asked)-maxAsked):] }

func (ps *Pictures) read(handle string) []byte { return ps.images[handle] }
