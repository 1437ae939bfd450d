// Package tools defines the tools that planners and clients call, and lowers
// each call to a primitive action.
package tools

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A Tool is one row of a table of tools.
type Tool struct {
	Name        string
	Description string
	Kind        sdk.ActionKind
	Params      []Param
	// OptIn is the line under [browser] without which the tool is not offered.
	OptIn  string
	Traits Traits
}

// Traits is a set of facts about a tool that its kind of action does not tell.
type Traits uint8

// The traits.
const (
	Sensitive Traits = 1 << iota // it asks for approval, whatever field it types into
	Visible                      // others may see what it does
	Submits                      // it submits the form that its target is, or is in
	Settles                      // it waits for the page to come to rest, and for nothing else
	Acts                         // it reads, and on the way may act, each time by a call that is guarded
)

// Has reports whether the set has the trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// A Param is one argument of a tool, with where its value goes.
type Param struct {
	Name        string
	Description string
	Type        string // in JSON Schema; default "string"
	Enum        []string
	Required    bool
	MayBeEmpty  bool
	set         func(c *Call, value string)
	// parse is set for a value that can be wrong. Its error says what the value must be.
	parse func(c *Call, value string) error
}

const (
	boolean = "boolean"
	integer = "integer"
)

// A Set is the tools that are on offer.
type Set []Tool

// An Offer says which tools a session has.
type Offer struct {
	// Set is "native", or empty for that, or "neuro".
	Set string
	// Filter names those that are kept. Empty keeps all.
	Filter []string
	// These turn on the tools that are opt-in.
	Evaluate, Upload, Memory, Higher bool
}

// Tools returns what is offered.
func (o Offer) Tools() (Set, error) {
	all := Set(native)
	if o.Set == "neuro" {
		all = neuro
	}
	if o.Memory {
		all = slices.Concat(all, memory)
	}
	if o.Higher || len(o.Filter) > 0 {
		all = slices.Concat(all, higher)
	}
	for _, name := range o.Filter {
		if _, err := all.find(name); err != nil {
			return nil, fmt.Errorf("tool filter: %s", err.Message)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t Tool) bool {
		return len(o.Filter) > 0 && !slices.ContainsFunc(o.Filter, t.is) || !o.allows(t.Kind)
	}), nil
}

func (o Offer) allows(kind sdk.ActionKind) bool {
	return (kind != sdk.Evaluate || o.Evaluate) && (kind != sdk.Upload || o.Upload)
}

// KindOf returns the kind of action that a tool is lowered to, as a rule.
func KindOf(name string) sdk.ActionKind {
	tool, _ := every().find(name)
	return tool.Kind
}

// Known lists every name by which a policy may refer to a tool or an action.
func Known() []string {
	var names []string
	for _, t := range every() {
		names = append(names, t.Name, string(t.Kind))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func every() Set { return slices.Concat(native, neuro, memory, higher, typed) }

func (t Tool) is(name string) bool { return strings.EqualFold(t.Name, strings.TrimSpace(name)) }

func (s Set) names() (names []string) {
	for _, t := range s {
		names = append(names, t.Name)
	}
	return names
}

func (s Set) find(name string) (Tool, *sdk.Failure) {
	if i := slices.IndexFunc(s, func(t Tool) bool { return t.is(name) }); i >= 0 {
		return s[i], nil
	}
	if i := slices.IndexFunc(native, func(t Tool) bool { return t.is(name) && t.OptIn != "" }); i >= 0 {
		return Tool{}, badCall("%s is off; it takes %s under [browser] in harness.toml", native[i].Name, native[i].OptIn)
	}
	return Tool{}, badCall("there is no tool %s; %s", sdk.Quote(name), suggest.Choices(name, s.names()))
}

func badCall(format string, args ...any) *sdk.Failure {
	return &sdk.Failure{Code: sdk.BadCall, Message: fmt.Sprintf(format, args...)}
}

// Definitions returns the tools as a planner or a client sees them.
func (s Set) Definitions() []sdk.Tool {
	tools := make([]sdk.Tool, len(s))
	for i, t := range s {
		tools[i] = sdk.Tool{Name: t.Name, Description: t.Description, Schema: t.schema()}
	}
	return tools
}

func (t Tool) schema() json.RawMessage {
	type property struct {
		Type        string   `json:"type"`
		Description string   `json:"description,omitempty"`
		Enum        []string `json:"enum,omitempty"`
	}
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range t.Params {
		if p.Type == "" {
			p.Type = "string"
		}
		schema.Properties[p.Name] = property{p.Type, p.Description, p.Enum}
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	data, _ := json.Marshal(schema)
	return data
}
