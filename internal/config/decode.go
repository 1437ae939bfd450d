package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wasmharness/harness/sdk"
)

// decode stores a parsed value in a field. The TOML library could, but it
// matches keys in any case, and its errors name Go's types and suggest no fix.
func (o *origin) decode(p path, value any, into reflect.Value) *Error {
	if into.Type() == reflect.TypeFor[time.Duration]() {
		return o.decodeDuration(p, value, into)
	}
	if one, ok := value.(string); ok && into.Type() == reflect.TypeFor[Texts]() {
		value = []any{one}
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return o.decode(p, value, into.Elem())
	case reflect.Struct, reflect.Map:
		return o.decodeTable(p, value, into)
	case reflect.Slice:
		return o.decodeList(p, value, into)
	}

	if whole, ok := value.(int64); ok && into.Kind() == reflect.Float64 {
		value = float64(whole)
	} else if ok && int64(int(whole)) == whole {
		value = int(whole)
	}
	parsed := reflect.ValueOf(value)
	if parsed.Kind() != into.Kind() {
		return o.wrongType(p, value, into.Type())
	}
	into.Set(parsed.Convert(into.Type()))
	o.values[p.id()] = fmt.Sprint(value)
	return nil
}

func (o *origin) decodeDuration(p path, value any, into reflect.Value) *Error {
	switch value.(type) {
	case string, int64, float64:
	default:
		return o.wrongType(p, value, into.Type())
	}
	text := strings.TrimSpace(fmt.Sprint(value))
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return o.errorAt(p, p.String()+": "+text+" has no unit", fmt.Sprintf("write %q for seconds, or use ms, m or h", text+"s"))
		}
		return o.errorAt(p, p.String()+": "+sdk.Quote(text)+" is not a duration", `write one such as "500ms", "30s" or "1h30m"`)
	}
	into.SetInt(int64(d))
	o.values[p.id()] = d.String()
	return nil
}

// decodeUse stores one entry or a list in Use and Also. Also is then not nil, though it may be empty.
func (o *origin) decodeUse(p path, value any, into *Plugin) *Error {
	switch given := value.(type) {
	case string:
		value = []any{given}
	case []any:
		if len(given) == 0 {
			return o.errorAt(p, p.String()+" is empty", "name a plugin, or leave the key out for the default")
		}
	default:
		return o.wrongType(p, value, reflect.TypeFor[string]())
	}
	var use []string
	if err := o.decodeList(p, value, reflect.ValueOf(&use).Elem()); err != nil {
		return err
	}
	into.Use, into.Also = use[0], use[1:]
	o.values[p.id()] = fmt.Sprint(use)
	return nil
}

func (o *origin) decodeList(p path, value any, into reflect.Value) *Error {
	items := reflect.ValueOf(value)
	if items.Kind() != reflect.Slice {
		return o.wrongType(p, value, into.Type())
	}
	into.Set(reflect.MakeSlice(into.Type(), items.Len(), items.Len()))
	for i := range items.Len() {
		if err := o.decode(p.item(i), items.Index(i).Interface(), into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (o *origin) decodeTable(p path, value any, into reflect.Value) *Error {
	table, ok := value.(map[string]any)
	if !ok {
		return o.wrongType(p, value, into.Type())
	}
	for _, key := range inFileOrder(o, p, table) { // so that the mistake reported is the first
		if err := o.decodeEntry(p.to(key), table[key], into); err != nil {
			return err
		}
	}
	return nil
}

// inFileOrder returns the keys of the table at p.
func inFileOrder[V any](o *origin, p path, table map[string]V) []string {
	order := cmp.Or(o, &origin{}).order
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Or(order[p.to(a).id()]-order[p.to(b).id()], strings.Compare(a, b)) })
}

func (o *origin) decodeEntry(p path, value any, table reflect.Value) *Error {
	if table.Kind() == reflect.Map && (table.Type().Key() != reflect.TypeFor[sdk.Role]() || slices.Contains(roleNames(), p.key())) {
		if table.IsNil() {
			table.Set(reflect.MakeMap(table.Type()))
		}
		entry := reflect.New(table.Type().Elem()).Elem()
		err := o.decode(p, value, entry)
		table.SetMapIndex(reflect.ValueOf(p.key()).Convert(table.Type().Key()), entry)
		return err
	}
	if arm, ok := reflect.TypeAssert[*Arm](table.Addr()); ok && p.key() == "sweep" { // it is decoded for each combination
		if arm.Sweep, ok = value.(map[string]any); ok {
			return nil
		}
	}
	if plugin, ok := reflect.TypeAssert[*Plugin](table.Addr()); ok {
		if p.key() == "use" {
			return o.decodeUse(p, value, plugin)
		}
		// A table is a strategy's settings. Under [plugins.inject], model is both a key and a strategy.
		if settings, ok := value.(map[string]any); ok && (p.key() == "model" || !slices.Contains(keysOf(table.Type()), p.key())) {
			plugin.Settings = withKey(plugin.Settings, p.key(), settings)
			return nil
		}
	}
	if field := fieldOf(table, p.key()); field.IsValid() {
		return o.decode(p, value, field)
	}
	return o.unknownKey(p, value, table.Type())
}
