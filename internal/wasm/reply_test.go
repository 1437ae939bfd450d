package wasm

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

func TestAReplyIsDecodedWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := sdk.PlanReply{GiveUp: rapid.String().Draw(t, "reason")}
		for _, name := range rapid.SliceOf(rapid.String()).Draw(t, "tools") {
			want.Calls = append(want.Calls, sdk.ToolCall{Name: name, Arguments: json.RawMessage(`{"ref":"@e1"}`)})
		}
		data, _ := json.Marshal(want)
		var got sdk.PlanReply
		if err := decode(data, &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
		if cut := data[:rapid.IntRange(0, len(data)-1).Draw(t, "length")]; decode(cut, new(sdk.PlanReply)) == nil {
			t.Fatalf("took %q for a reply", cut)
		}
	})
}

// What is accepted can go into the record, and a refusal is fit for a terminal.
func FuzzDecodeReply(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[`, "\x1b[2J", `{"error":"no\u001b[2J\nmore"}`, `{"status":"wait","wait_ms":1e99}`, `{"verdict":7}`,
		`{"calls":[{"name":"click","arguments":{"ref":"@e1"}}],"state":[1]}`, `{"ask":{"page":true}}`, `{"findings":[{"ref":"\u001b"}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, reply := range []Reply{
			new(sdk.SettleReply), new(sdk.InjectReply), new(sdk.DistillReply), new(sdk.PlanReply), new(sdk.VerifyReply), new(sdk.JudgeReply),
		} {
			if err := decode(data, reply); err != nil {
				if strings.ContainsFunc(err.Error(), unicode.IsControl) {
					t.Errorf("%T: a control code is in %q", reply, err)
				}
			} else if _, err := json.Marshal(reply); err != nil || !json.Valid(data) {
				t.Errorf("%T: accepted %q: %v", reply, data, err)
			}
		}
	})
}
