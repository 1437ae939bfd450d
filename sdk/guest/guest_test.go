package guest

import (
	"errors"
	"strings"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestServing(t *testing.T) {
	type settings struct {
		Words []string `json:"words"`
	}
	t.Cleanup(func() { registered = nil })
	Register(Judge(sdk.Strategy{Name: "say"}, settings{[]string{"a", "b"}}, func(req *sdk.JudgeRequest, s settings) (sdk.JudgeReply, error) {
		if req.Goal != "" {
			return sdk.JudgeReply{}, errors.New(req.Goal)
		}
		return sdk.JudgeReply{Reason: req.Page.Title + strings.Join(s.Words, "")}, nil
	}))

	const want = `{"contract":2,"encoding":"packed","strategies":[{"role":"judge","name":"say","settings":{"words":["a","b"]}}]}`
	if got, err := manifest(); string(got) != want {
		t.Errorf("the manifest is %s, %v", got, err)
	}
	// In this order, so that one call's settings could leak into the next.
	for _, tt := range []struct{ request, want string }{
		{`{"strategy":"say","settings":{"words":["x"]}}`, `{"reason":"<x"}`},
		{`{"strategy":"say","later":1}`, `{"reason":"<ab"}`},
		{`{"strategy":"say","settings":{"words":1}}`, `{"error":"settings: `},
		{`{"strategy":"say","goal":"no luck"}`, `{"error":"no luck"}`},
		{`{"strategy":"other"}`, `{"error":"no judge strategy is named`},
		{`{`, `{"error":"request: `},
	} {
		frame := sdk.AppendFrame(nil, []byte(tt.request), (&sdk.Page{Title: "<"}).Pack(), nil)
		if got, err := serve(sdk.Judge, new(sdk.JudgeRequest), string(frame)); !strings.HasPrefix(string(got), tt.want) {
			t.Errorf("%s got %s, %v; want %s", tt.request, got, err, tt.want)
		}
	}
}
