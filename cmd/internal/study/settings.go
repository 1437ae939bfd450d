package study

import (
	"encoding/json"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// Settings returns what an arm can differ in, by the dotted keys of harness.toml. Each value is plain, so that it fits a cell.
func (a Arm) Settings() map[string]any {
	c := a.Config
	all := map[string]any{
		"solutions": a.Solutions, "instructions": c.Task.Instructions, "tools": strings.Join(c.Task.Tools, ","),
		"budget.steps": c.Budget.Steps, "budget.tokens": c.Budget.Tokens, "budget.time": c.Budget.Time.Seconds(),
		"budget.view": c.Budget.View, "budget.history": c.Budget.History,
	}
	if a.SweepOf != "" {
		all["sweep_of"] = a.SweepOf
	}
	if m := c.Model; m.Provider != "" {
		all["model.name"], all["model.effort"] = m.Name, m.Effort
		if m.Temperature != nil {
			all["model.temperature"] = *m.Temperature
		}
	}
	for _, role := range sdk.Roles() {
		table, names := "plugins."+string(role)+".", []string{}
		for _, member := range a.Members(role) {
			names = append(names, member.Strategy)
			var settings map[string]json.RawMessage
			_ = json.Unmarshal(member.Settings, &settings) // it may have none
			for key, value := range settings {
				all[table+member.Strategy+"."+key] = plain(value)
			}
		}
		all[table+"use"] = strings.Join(names, ",")
		if name := c.Plugins[role].Model; name != "" {
			all[table+"model"] = c.Models[name].Name
		}
	}
	return all
}

// plain returns a number, a truth value or a string as it is, and a list or a table as JSON.
func plain(value json.RawMessage) (decoded any) {
	_ = json.Unmarshal(value, &decoded) // it has been parsed once
	switch decoded.(type) {
	case []any, map[string]any:
		text, _ := json.Marshal(decoded)
		return string(text)
	}
	return decoded
}

// Metrics returns the numbers that the episode's plugins reported: each mean as ROLE.NAME, and each sum as ROLE.NAME.sum.
func (e Episode) Metrics() map[string]float64 {
	all := map[string]float64{}
	for role, used := range e.Roles {
		for name, m := range used.Metrics {
			all[string(role)+"."+name], all[string(role)+"."+name+".sum"] = m.Mean, m.Sum
		}
	}
	return all
}
