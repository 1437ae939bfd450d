// Package answerschema holds a run's answer to the JSON Schema that the user gave.
package answerschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wasmharness/harness/internal/textfile"
)

// A Schema is a JSON Schema that is ready to check answers.
type Schema struct {
	// JSON is the schema on one line.
	JSON     json.RawMessage
	resolved *jsonschema.Resolved
}

// Inline reports whether a source is a schema's own text, and not the path of its file.
func Inline(source string) bool { return strings.HasPrefix(strings.TrimSpace(source), "{") }

// Read returns nil for an empty source.
func Read(source string) (s *Schema, err error) {
	name := "the answer's schema"
	if Inline(source) {
		s, err = Parse([]byte(source))
	} else if source != "" {
		name += " " + source
		s, err = read(source)
	}
	if err != nil {
		return nil, fmt.Errorf(`%s: %w; it must be a JSON Schema in one file, such as {"type": "object"}`, name, err)
	}
	return s, nil
}

func read(path string) (*Schema, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return Parse([]byte(text))
}

// Parse reads a schema from its JSON.
func Parse(text []byte) (*Schema, error) {
	var compact bytes.Buffer
	var schema jsonschema.Schema
	if err := cmp.Or(json.Compact(&compact, text), json.Unmarshal(text, &schema)); err != nil {
		return nil, err
	}
	// The library refuses to validate by a draft that it does not know, but only once it is given an answer.
	if !strings.Contains(schema.Schema, "2020-12") && schema.Schema != "" {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	}
	resolved, err := schema.Resolve(nil)
	return &Schema{compact.Bytes(), resolved}, err
}

var (
	codeFence  = regexp.MustCompile("(?s)```[a-zA-Z]*\\s*(.*?)\\s*```")
	valueStart = regexp.MustCompile(`(?m)^[{[]`)
)

// jsonIn returns the JSON in an answer: in its only code fence, or on its last lines. Failing that, it returns all of it.
func jsonIn(answer string) string {
	if json.Valid([]byte(answer)) {
		return answer
	}
	if fenced := codeFence.FindAllStringSubmatch(answer, -1); len(fenced) == 1 {
		return fenced[0][1]
	}
	if at := valueStart.FindStringIndex(answer); at != nil && json.Valid([]byte(answer[at[0]:])) {
		return answer[at[0]:]
	}
	return answer
}

// Check returns the JSON of an answer, without a code fence or the words that lead up to it.
// The error says what is wrong with it, in words for the planner.
func (s *Schema) Check(answer string) (string, error) {
	answer = jsonIn(strings.TrimSpace(answer))
	var value any
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		// A tool's string argument loses its quotes on the way here.
		quoted, _ := json.Marshal(answer)
		if s.resolved.Schema().Type == "string" {
			return s.Check(string(quoted))
		}
		return answer, fmt.Errorf("the answer must be JSON alone, which matches the schema: %w", err)
	}
	if err := s.resolved.Validate(value); err != nil {
		return answer, fmt.Errorf("the answer does not match the schema: %w", err)
	}
	return answer, nil
}
