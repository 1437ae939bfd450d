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
	OptIn string
}

// A Param is one argument of a tool, with where its value goes.
type Param struct {
	Name        string
	Description string
	Type        string // in JSON Schema; default "string"
	Enum        []string
	Required    bool
	MayBeEmpty  bool
	set         func(c *Call, value string)
}

const (
	boolean = "boolean"
	integer = "integer"
)

// A Set is the tools that are on offer.
type Set []Tool

// Native returns our own tools: those that the filter names, or all if it is
// empty. Of those that are opt-in, it has only the kinds that are turned on.
func Native(filter []string, turnedOn map[sdk.ActionKind]bool) (Set, error) {
	all := Set(native)
	for _, name := range filter {
		if _, err := all.find(name); err != nil {
			return nil, fmt.Errorf("tool filter: %s", err.Message)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t Tool) bool {
		return len(filter) > 0 && !slices.ContainsFunc(filter, t.is) || t.OptIn != "" && !turnedOn[t.Kind]
	}), nil
}

// KindOf returns the kind of action that a native tool is lowered to, as a rule.
func KindOf(name string) sdk.ActionKind {
	tool, _ := Set(native).find(name)
	return tool.Kind
}

// Known lists every name by which a policy may refer to a tool or an action.
func Known() []string {
	names := append(Set(native).names(), string(sdk.Uncheck))
	for _, t := range native {
		names = append(names, string(t.Kind))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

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
