package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// decode stores a parsed value in a field. The TOML library could, but it
// matches keys in any case, and its errors name Go's types and no fix.
func (s *source) decode(p path, value any, into reflect.Value) *Error {
	if into.Type() == reflect.TypeFor[Duration]() {
		return s.decodeDuration(p, value, into)
	}
	if into.Type() == reflect.TypeFor[Use]() {
		return s.decodeUse(p, value, into)
	}
	if one, ok := value.(string); ok && into.Type() == reflect.TypeFor[Texts]() {
		value = []any{one}
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return s.decode(p, value, into.Elem())
	case reflect.Struct, reflect.Map:
		return s.decodeTable(p, value, into)
	case reflect.Slice:
		return s.decodeList(p, value, into)
	}

	if whole, ok := value.(int64); ok && into.Kind() == reflect.Float64 {
		value = float64(whole)
	} else if ok && int64(int(whole)) == whole {
		value = int(whole)
	}
	parsed := reflect.ValueOf(value)
	if parsed.Kind() != into.Kind() {
		return s.wrongType(p, value, into.Type())
	}
	into.Set(parsed.Convert(into.Type()))
	s.values[p.id()] = fmt.Sprint(value)
	return nil
}

func (s *source) decodeDuration(p path, value any, into reflect.Value) *Error {
	switch value.(type) {
	case string, int64, float64:
	default:
		return s.wrongType(p, value, into.Type())
	}
	d, err := parseDuration(fmt.Sprint(value))
	if err != nil {
		return s.errorAt(p, p.String()+": "+err.Message, err.Fix)
	}
	into.SetInt(int64(d))
	s.values[p.id()] = d.String()
	return nil
}

func (s *source) decodeUse(p path, value any, into reflect.Value) *Error {
	switch given := value.(type) {
	case string:
		value = []any{given}
	case []any:
		if len(given) == 0 {
			return s.errorAt(p, p.String()+" is empty", "name a plugin, or leave the key out for the default")
		}
	default:
		return s.wrongType(p, value, reflect.TypeFor[string]())
	}
	err := s.decodeList(p, value, into)
	s.values[p.id()] = fmt.Sprint(into.Interface())
	return err
}

func (s *source) decodeList(p path, value any, into reflect.Value) *Error {
	items := reflect.ValueOf(value)
	if items.Kind() != reflect.Slice {
		return s.wrongType(p, value, into.Type())
	}
	into.Set(reflect.MakeSlice(into.Type(), items.Len(), items.Len()))
	for i := range items.Len() {
		if err := s.decode(p.item(i), items.Index(i).Interface(), into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) decodeTable(p path, value any, into reflect.Value) *Error {
	table, ok := value.(map[string]any)
	if !ok {
		return s.wrongType(p, value, into.Type())
	}
	// In the file's order, so that the mistake reported is the first.
	keys := slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Or(s.line(p.to(a))-s.line(p.to(b)), strings.Compare(a, b))
	})
	for _, key := range keys {
		if err := s.decodeEntry(p.to(key), table[key], into); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) decodeEntry(p path, value any, table reflect.Value) *Error {
	// Under [plugins.inject], model is a key, and also the name of a strategy.
	strategy := table.Type() == reflect.TypeFor[Plugin]() && p.key() == "model" && isTable(value)
	for key, field := range fieldsOf(table.Type()) {
		if key == p.key() && !strategy {
			return s.decode(p, value, table.FieldByIndex(field.Index))
		}
	}
	switch into := table.Addr().Interface().(type) {
	case *map[sdk.Role]Plugin:
		if slices.Contains(roleNames(), p.key()) {
			return decodeInto(s, p, value, into)
		}
	case *map[string]Secret:
		return decodeInto(s, p, value, into)
	case *map[string]Model:
		return decodeInto(s, p, value, into)
	case *map[string]Mode:
		return decodeInto(s, p, value, into)
	case *map[string]Arm:
		return decodeInto(s, p, value, into)
	case *map[string]Source:
		return decodeInto(s, p, value, into)
	case *Plugin:
		if settings, ok := value.(map[string]any); ok {
			put(&into.Settings, p.key(), settings)
			return nil
		}
	}
	return s.unknownKey(p, value, table.Type())
}

// decodeInto stores a table in a map, under its own key.
func decodeInto[K ~string, V any](s *source, p path, value any, into *map[K]V) *Error {
	var entry V
	err := s.decode(p, value, reflect.ValueOf(&entry).Elem())
	put(into, K(p.key()), entry)
	return err
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
