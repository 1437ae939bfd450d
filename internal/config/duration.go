package config

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/wasmharness/harness/sdk"
)

// A Duration is a length of time that is written with its unit, as "30s".
type Duration time.Duration

// String is that of [time.Duration] without the parts that are zero: "10m".
func (d Duration) String() string {
	s := time.Duration(d).String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// MarshalText implements [encoding.TextMarshaler].
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := parseDuration(string(text))
	if err != nil {
		return err
	}
	*d = parsed
	return nil
}

// UnmarshalJSON implements [json.Unmarshaler], to give a bare number its fix.
func (d *Duration) UnmarshalJSON(data []byte) error {
	var text string
	switch err := json.Unmarshal(data, &text); {
	case err != nil:
		return d.UnmarshalText(data)
	case string(data) == "null":
		return nil
	}
	return d.UnmarshalText([]byte(text))
}

func parseDuration(text string) (Duration, *Error) {
	text = strings.TrimSpace(text)
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err == nil {
		return Duration(d), nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return 0, &Error{Message: text + " has no unit", Fix: fmt.Sprintf("write %q for seconds, or use ms, m or h", text+"s")}
	}
	return 0, &Error{Message: sdk.Quote(text) + " is not a duration", Fix: `write one such as "500ms", "30s" or "1h30m"`}
}
