package config

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/sdk"
)

// everyTable has one of each table, so that eachKey reaches each key.
func everyTable() *Config {
	return &Config{
		Modes: map[string]Mode{"a": {Base: "Research"}}, Secrets: map[string]Secret{"A": {Hosts: []string{"a.example"}}},
		Models:  map[string]Model{"a": {Provider: "OpenAI", Name: "m"}},
		Sources: map[string]Source{"a": {From: " a.wasm", SHA256: someHash}}, Plugins: map[sdk.Role]Plugin{sdk.Plan: {}},
	}
}

// A tag that is misspelt, or that its field's type ignores, would check nothing.
func TestTags(t *testing.T) {
	eachKey(nil, reflect.ValueOf(everyTable()).Elem(), func(p path, tag reflect.StructTag, value any) {
		for _, name := range []string{"default", "max", "oneof", "check"} {
			text, has := tag.Lookup(name)
			var err error
			applies := name == "default" || name == "max"
			switch value.(type) {
			case *int:
				_, err = strconv.Atoi(text)
			case *float64:
				_, err = strconv.ParseFloat(text, 64)
			case **float64:
				_, err = strconv.ParseFloat(text, 64)
				applies = name == "max"
			case *time.Duration:
				_, err = time.ParseDuration(text)
				applies = name == "default"
			case *string:
				applies = name == "default" || name == "oneof" ||
					name == "check" && slices.Contains(strings.Fields("prose url variable path program json folder"), text)
			default:
				applies = false
			}
			if has && (err != nil || !applies) {
				t.Errorf("%s has the tag %s:%q, which means nothing for a %T", p, name, text, value)
			}
		}
	})
}

func TestEachDurationIsStoredAsText(t *testing.T) {
	c := everyTable()
	var durations int
	eachKey(nil, reflect.ValueOf(c).Elem(), func(p path, _ reflect.StructTag, value any) {
		if d, ok := value.(*time.Duration); ok && p[0] != "study" { // which no record holds
			*d = 7 * time.Minute
			durations++
		}
	})
	if text, err := json.Marshal(c); err != nil || strings.Count(string(text), `"7m"`) != durations {
		t.Errorf("a table with a duration needs its methods in settings/json.go: %s, %v", text, err)
	}
}

func TestResolveLeavesTheCallersMapsAlone(t *testing.T) {
	given := everyTable()
	c := *given
	if err := c.Resolve(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(everyTable(), given, ignoreSource); diff != "" || c.Models["a"].MaxTokens != 16384 {
		t.Errorf("the model is %+v (-given +afterwards)\n%s", c.Models["a"], diff)
	}
}

func TestAStoredConfigIsWrittenAgainAsItWas(t *testing.T) {
	data, err := os.ReadFile("../../host/testdata/paused-format-1/run.json")
	if err != nil {
		t.Fatal(err)
	}
	data = []byte(strings.Replace(string(data), `"use": "rules"`, `"use": ["rules", "mine"]`, 1))
	var stored struct{ Config json.RawMessage }
	var run struct{ Config Config }
	if json.Unmarshal(data, &stored) != nil || json.Unmarshal(data, &run) != nil {
		t.Fatal("the record cannot be read")
	}
	want, _ := json.Marshal(stored.Config)
	got, err := json.Marshal(run.Config)
	if judge := run.Config.Plugins[sdk.Judge]; err != nil || string(got) != string(want) || judge.Use != "rules" || judge.Timeout != 10*time.Second {
		t.Errorf("%v, with the judge %+v\n got %s\nwant %s", err, judge, got, want)
	}
}
