package author

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/internal/wasm/builtin"
)

func validate(t *testing.T, name string, document []byte) error {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "sdk", "schema", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	var value any
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(document, &value); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(value)
}

func TestTheSchemasFitWhatIsSent(t *testing.T) {
	m := load(t, builtin.Code)
	manifest, _ := json.Marshal(m.Manifest)
	if err := validate(t, "manifest", manifest); err != nil {
		t.Error(err)
	}
	for _, s := range m.Manifest.Strategies {
		p := strategy(t, m, s.Role, s.Name)
		for _, trial := range casesFor(s.Role) {
			if strings.HasPrefix(trial.name, "huge") || strings.HasPrefix(trial.name, "budget") || trial.name == "odd: later kinds" {
				continue
			}
			problem := trial.problem()
			out, err := decide(t.Context(), p, defaults(t), problem, uselessModel)
			if err != nil {
				t.Fatal(err)
			}
			request, _ := json.Marshal(problem.Request)
			if err := validate(t, string(s.Role)+"-request", request); err != nil {
				t.Errorf("the request to %s on %s: %v", s.Name, trial.name, err)
			}
			for _, call := range out.Calls {
				if err := validate(t, string(s.Role)+"-reply", call.Reply); err != nil {
					t.Errorf("the reply of %s on %s: %v", s.Name, trial.name, err)
				}
			}
		}
	}
}

func TestTheSchemasRefuseAWrongReply(t *testing.T) {
	for name, reply := range map[string]string{
		"judge-reply": `{"verdict":"maybe"}`, "distill-reply": `{"text":"","refs":[3]}`, "plan-reply": `{"calls":[{"arguments":{}}]}`, "manifest": `{}`,
	} {
		if validate(t, name, []byte(reply)) == nil {
			t.Errorf("%s takes %s", name, reply)
		}
	}
}
