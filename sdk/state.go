package sdk

import (
	"encoding/json"
	"slices"
)

// States is a set of facts about a node. In JSON it is a list of names.
type States uint64

// The states. Their bits are part of the packed encoding: add only at the end.
const (
	Interactive States = 1 << iota // a control, by its role or because it is Clickable or Editable
	Clickable                      // no control's role, but a click listener, a tabindex or a pointer cursor
	Editable                       // takes text
	Multiline                      // Enter makes a new line
	Sensitive                      // a password, card or one-time-code field; its Value is masked
	Submits                        // a click on it, or Enter in it, submits its form
	Draggable
	Scrollable // a box with more content than it shows
	Disabled
	ReadOnly
	Required
	Invalid
	Checked
	Mixed
	Selected
	Pressed
	Expanded
	Collapsed
	Focused
	Busy
	Modal
	Inert   // behind a modal dialog, or marked inert
	Unseen  // rendered, but not so that a person could see it: transparent, clipped, tiny or off the page
	Inline  // flows in a line with its neighbours, as text and most links do
	Ambient // last changed by the page's own polling or clock, not by an action
)

var stateNames = []string{
	"interactive", "clickable", "editable", "multiline", "sensitive", "submits", "draggable", "scrollable",
	"disabled", "readonly", "required", "invalid", "checked", "mixed", "selected", "pressed", "expanded",
	"collapsed", "focused", "busy", "modal", "inert", "unseen", "inline", "ambient",
}

// Names lists the states in the set.
func (s States) Names() []string {
	names := []string{}
	for bit, name := range stateNames {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON implements [json.Marshaler].
func (s States) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// UnmarshalJSON implements [json.Unmarshaler]. It skips unknown names.
func (s *States) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	*s = 0
	for _, name := range names {
		if bit := slices.Index(stateNames, name); bit >= 0 {
			*s |= 1 << bit
		}
	}
	return nil
}
