package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxCombinations keeps a slip from making a study that never ends.
const maxCombinations = 256

// An axis is one key of a sweep, with its values.
type axis struct {
	key    path // within an arm
	values []any
}

// sweep returns an arm for each combination of the values in the table at p, or the arm alone if there are none.
func (r *resolver) sweep(p path, arm Setup, table map[string]any) []Setup {
	all := []Setup{arm}
	for _, a := range r.axes(p, nil, table) {
		if len(all)*len(a.values) > maxCombinations {
			r.reportAt(p, fmt.Sprintf("%s has more than %d combinations", p.table(), maxCombinations), "sweep fewer values")
			return nil
		}
		var longer []Setup
		for _, before := range all {
			for i, label := range a.labels() {
				over := r.armWith(p, a.key, a.values[i], before.Config)
				longer = append(longer, Setup{
					Name: before.Name + "_" + label, Config: before.Config.withArm(p, over), Solutions: before.Solutions || over.Solutions, SweepOf: arm.Name,
				})
			}
		}
		all = longer
	}
	return all
}

// axes lists the keys below a table in the file's order. A key in quotes may have dots too.
func (r *resolver) axes(p, within path, table map[string]any) (all []axis) {
	for _, key := range inFileOrder(r.origin, p, table) {
		at, inArm := p.to(key), slices.Concat(within, strings.Split(key, "."))
		if len(inArm) > 1 && inArm[0] == "model" {
			r.reportAt(at, "a sweep cannot set a model's keys", `describe each under [models], and write model = ["cold", "warm"]`)
			return nil
		}
		if inner, ok := table[key].(map[string]any); ok {
			all = append(all, r.axes(at, inArm, inner)...)
			continue
		}
		values, _ := table[key].([]any)
		if len(values) == 0 || inArm[0] == "sweep" {
			r.reportAt(at, at.String()+" is not a list of values to try", "write one such as budget.view = [1000, 4000]")
		}
		for i, value := range values {
			if slices.ContainsFunc(values[:i], func(other any) bool { return reflect.DeepEqual(other, value) }) {
				r.reportAt(at, fmt.Sprintf("%s lists %v twice", at, value), "keep one")
			}
		}
		all = append(all, axis{inArm, values})
	}
	return all
}

// armWith returns the arm that has just one key.
func (r *resolver) armWith(p, key path, value any, c *Config) (arm Arm) {
	if list, ok := value.([]any); ok && len(list) == 0 && key[0] == "tools" {
		r.reportAt(p.to("tools"), "a list of tools in "+p.table()+" is empty", `list some, as in ["click"]`)
	}
	for _, part := range slices.Backward(key) {
		value = map[string]any{part: value}
	}
	if mistake := r.origin.decode(p, value, reflect.ValueOf(&arm).Elem()); mistake != nil {
		r.report(mistake)
		return Arm{}
	}
	r.modelName(p.to("model"), arm.Model, c.Models)
	return arm
}

var unfitForName = regexp.MustCompile(`[^\w-]+`)

// labels names each value as KEY-VALUE, or by its place in the list if the values are too long for that, or too alike.
func (a axis) labels() (labels []string) {
	key := unfitForName.ReplaceAllString(a.key.key(), "_") + "-"
	for _, value := range a.values {
		text := strings.TrimSuffix(filepath.Base(fmt.Sprint(value)), ".wasm")
		text = strings.ToLower(strings.Trim(unfitForName.ReplaceAllString(text, "_"), "_"))
		if text == "" || len(text) > 24 || slices.Contains(labels, key+text) {
			labels = nil
			for i := range a.values {
				labels = append(labels, key+strconv.Itoa(i+1))
			}
			return labels
		}
		labels = append(labels, key+text)
	}
	return labels
}
