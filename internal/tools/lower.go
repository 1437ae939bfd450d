package tools

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A Call is a tool call that has been checked and lowered.
type Call struct {
	Tool      string
	Arguments map[string]string
	// Action lacks its refs: Target and To are each a ref, a point or a CSS
	// selector, for the host to resolve.
	Action     sdk.Action
	Target, To string
	// Exact refuses a ref whose element is gone, where it would be found again.
	Exact  bool
	Traits Traits
	// Document, if set, is the only state of the page that the call may act on.
	Document      *Stamp
	Postcondition *Postcondition

	// For the tools that read and wait.
	Full      bool
	What      string
	Search    string
	Part      int
	Number    int
	State     string
	TimeoutMS int
}

// maxArgument bounds one argument, in bytes.
const maxArgument = 100_000

// Lower checks a call against its tool. Any argument may be given as a string.
func (s Set) Lower(call sdk.ToolCall) (Call, *sdk.Failure) {
	tool, failure := s.find(call.Name)
	if failure != nil {
		return Call{}, failure
	}
	args, failure := arguments(call.Arguments)
	if failure != nil {
		return Call{Tool: tool.Name, Action: sdk.Action{Kind: tool.Kind}}, failure
	}
	return tool.lower(args)
}

func (t Tool) lower(args map[string]string) (c Call, failure *sdk.Failure) {
	c = Call{Tool: t.Name, Traits: t.Traits, Arguments: args, Action: sdk.Action{Kind: t.Kind}}
	var names, missing []string
	for _, p := range t.Params {
		names = append(names, p.Name)
		if value, given := args[p.Name]; value == "" && p.Required && (!given || !p.MayBeEmpty) {
			missing = append(missing, p.Name)
		}
	}
	if t.Traits.Has(Settles) {
		c.Target, c.State = "html", "attached" // a trace's way to wait for a document
	}
	if len(missing) > 0 {
		return c, badCall("missing required argument(s): %s", strings.Join(missing, ", "))
	}
	for _, p := range t.Params {
		if failure = p.take(&c, args[p.Name]); failure != nil {
			return c, failure
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Arguments)) {
		if !slices.Contains(names, name) {
			return c, badCall("%s has no argument %s; %s", t.Name, sdk.Quote(name), suggest.Choices(name, names))
		}
	}
	if c.Action.Kind == sdk.Scroll && c.Target == "" && c.Action.DX == 0 && c.Action.DY == 0 {
		if t.Name == "scroll_by" {
			return c, badCall("x and y are both 0, so there is nothing to scroll by")
		}
		c.Action.Direction = cmp.Or(c.Action.Direction, "down")
	}
	return c, nil
}

// arguments reads a JSON object with its values as text. A null is absent.
func arguments(data json.RawMessage) (map[string]string, *sdk.Failure) {
	var values map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &values) != nil {
		return nil, badCall("the arguments must be a JSON object")
	}
	args := map[string]string{}
	for name, value := range values {
		text := string(value)
		switch value[0] {
		case 'n':
			continue
		case '[', '{':
			return nil, badCall("the argument %s must be a string, not a list or an object", sdk.Quote(name))
		case '"':
			_ = json.Unmarshal(value, &text) // it has been read once already
		}
		args[name] = text
	}
	return args, nil
}

// take puts a value, if there is one, where it goes.
func (p Param) take(c *Call, value string) *sdk.Failure {
	if value == "" {
		return nil
	}
	value, failure := p.check(value)
	if failure != nil {
		return failure
	}
	if p.parse == nil {
		p.set(c, value)
	} else if err := p.parse(c, value); err != nil {
		return badCall("%s must be %v", p.Name, err)
	}
	return nil
}

// check returns the value in its canonical form.
func (p Param) check(value string) (string, *sdk.Failure) {
	allowed, folded := p.Enum, strings.ToLower(strings.TrimSpace(value))
	switch {
	case len(value) > maxArgument:
		return "", badCall("the argument %s is longer than %d bytes", sdk.Quote(p.Name), maxArgument)
	case p.Type == integer && number(folded) < 0:
		return "", badCall("%s must be a whole number, zero or more", p.Name)
	case p.Type == integer:
		return folded, nil
	case p.Type == boolean:
		allowed = []string{"true", "false"}
	case allowed == nil:
		return value, nil
	}
	if !slices.Contains(allowed, folded) {
		return "", badCall("%s must be one of %s", p.Name, strings.Join(allowed, ", "))
	}
	return folded, nil
}

// number reads a whole number, or returns -1.
func number(s string) int {
	n, err := strconv.ParseUint(strings.TrimSuffix(s, ".0"), 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}
