package author

import (
	"encoding/binary"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

const awkward = "\"\\/<&>\b\f\n\r\t\x00\x1f\x7f é 日本 🙂 \u2028\u2029\u202e"

// full sets every field below v, so that a new field is in the vectors by itself.
func full(v reflect.Value, count *int) {
	*count++
	switch v.Interface().(type) {
	case json.RawMessage:
		v.SetBytes([]byte(`{"a":[1,-2.5,true,null],"b":{"c":"é\n"}}`))
		return
	case *sdk.Page:
		return // pages travel beside the JSON
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		full(v.Elem(), count)
	case reflect.Struct:
		for _, field := range v.Fields() {
			full(field, count)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		full(v.Index(0), count) // the second stays empty, to show what is left out
	case reflect.String:
		v.SetString(sampleOf(v.Type()))
	case reflect.Int:
		v.SetInt(int64(*count))
	case reflect.Uint32:
		v.SetUint(uint64(*count))
	case reflect.Float64:
		v.SetFloat(0.75)
	case reflect.Bool:
		v.SetBool(true)
	}
}

func sampleOf(t reflect.Type) string {
	if value, ok := map[string]string{
		"ActionKind": "tab_new", "WorkKind": "timer", "SettleStatus": "gave_up", "Picture": "marked", "Speaker": "assistant",
		"Effect": "no_effect", "FailureCode": "wrong_element", "ConditionType": "text_absent", "Verdict": "uncertain",
	}[t.Name()]; ok {
		return value
	}
	return "text é"
}

func fullJSON(value any, change func()) []byte {
	full(reflect.ValueOf(value).Elem(), new(0))
	change()
	text, _ := json.Marshal(value)
	return text
}

func everyField() *sdk.Page {
	return &sdk.Page{
		URL: "https://example.com/?a=<b>&c", Title: awkward, Tab: 1, Document: 300, Status: 404, Errors: 3, Cut: "too long", Partial: true,
		Viewport: sdk.Box{Y: 900, W: 1280, H: 720}, Frames: []string{"https://example.com/", "about:srcdoc"},
		Nodes: []sdk.Node{
			{Ref: 1, Parent: -1, Role: "document", Name: awkward},
			{
				Ref: 1<<32 - 1, Role: "textbox", Name: "Guest", Value: "Ida", Tag: "input", States: sdk.Ambient<<1 - 1, Frame: 1,
				Attrs: []sdk.Attr{{Key: "id", Value: "guest"}, {Key: "class"}}, Box: sdk.Box{X: -1 << 31, Y: -1, W: 1<<31 - 1, H: 20},
			},
		},
	}
}

func prosePage() *sdk.Page {
	const inline = sdk.Inline
	return &sdk.Page{URL: "https://example.com/cart?n=11", Title: "Your  Cart — Café", Nodes: []sdk.Node{
		{Ref: 1, Parent: -1, Role: "document", Name: "Your  Cart — Café"},
		{Ref: 2, Parent: 0, Role: "paragraph"},
		{Ref: 3, Parent: 1, Role: "text", Name: "11 items are unsaved. See "},
		{Ref: 4, Parent: 1, Role: "link", Name: " the “list” ", States: inline | sdk.Interactive, Attrs: []sdk.Attr{{Key: "href", Value: "https://example.com/list"}}},
		{Ref: 5, Parent: 3, Role: "text", Name: "the “list”"},
		{Ref: 6, Parent: 1, Role: "text", Name: " out of sight", States: sdk.Unseen},
		{Ref: 17, Parent: 0, Role: "button", Name: "Keep", States: inline | sdk.Interactive},
		{Ref: 8, Parent: 6, Role: "text", Name: "Keep"},
		{Ref: 9, Parent: 0, Role: "button", Name: "drop", States: inline | sdk.Interactive},
		{Ref: 10, Parent: 8, Role: "text", Name: "drop"},
		{Ref: 11, Parent: 0, Role: "textbox", States: sdk.Editable | sdk.Interactive},
		{Ref: 12, Parent: 10, Role: "text", Name: "typed words"},
		{Ref: 13, Parent: 0, Role: "button", Tag: "input", Name: "Send", States: inline},
		{Ref: 14, Parent: 0, Role: "combobox", Tag: "select", Value: "Größe M", States: inline},
		{Ref: 15, Parent: 0, Role: "heading"},
		{Ref: 16, Parent: 14, Role: "text", Name: "ПРИВЕТ 日本語のページ 🙂"},
	}}
}

var phrases = []string{
	"", "11 items", "1 item", "saved", "UNSAVED", `see the "list"`, "out of sight", "keep", "drop", "typed words", "send größe m", "привет", "語の",
	"https://example.com/cart?n=11", "/cart", "your cart", " a \u00a0\t b\u200b\u00adc ‘d’ ", "Quiz JacketXL 1234567 a1b   x... ?!", "ελληνικά ไทย 한국어 → 🙂",
	"\a\b\f\r\v\x00\x1b\x7f\u0085\u009f\u061c\u200e\u2028\u202e\u2066\U000e0041\\\"",
}

// laterPage is packed as a later contract might: more in the head, in a node and
// after the nodes, and states that have no name yet.
func laterPage() []byte {
	sized := func(s string) string { return string(binary.AppendUvarint(nil, uint64(len(s)))) + s }
	head := sized("https://example.com/") + sized("Later") + strings.Repeat("\x00", 11) + "more"
	node := "\x07\x01\x00\x01" + string(binary.AppendUvarint(nil, 1<<63|1<<40|1)) + "\x00\x00\x00\x00\x00" + sized("Later") + "\x00\x00more"
	return []byte(sized(head) + "\x02" + sized("document") + sized("") + "\x01" + sized(node) + "more")
}

func vectorCalls() []vector {
	call := func(name string, role sdk.Role, request string, page, before []byte) vector {
		return vector{Name: name, Export: role.Export(), Frame: sdk.AppendFrame(nil, []byte(request), page, before)}
	}
	obey := func(name, fields string) vector {
		return call(name, sdk.Judge, `{"strategy":"obey",`+fields+`}`, nil, nil)
	}
	refused := func(v vector) vector { v.Refused = true; return v }
	quoted := func(s string) string { text, _ := json.Marshal(s); return string(text) }
	page, prose := everyField().Pack(), prosePage().Pack()

	calls := []vector{{Name: "the manifest", Export: sdk.ManifestExport}}
	for _, role := range sdk.Roles() {
		req, reply := contract.New(role)
		state := fullJSON(reply, func() { reply.Envelope().State = nil })
		request := fullJSON(req, func() { req.Envelope().Strategy, req.Envelope().State = "mirror", state })
		calls = append(calls,
			call(string(role)+" with every field", role, string(request), nil, nil),
			call(string(role)+" with none", role, `{"strategy":"mirror"}`, nil, nil))
	}
	return append(calls,
		call("two pages", sdk.Verify, `{"strategy":"mirror","action":{"kind":"click","ref":"@e4294967295"}}`, page, prose),
		call("a page with no nodes", sdk.Inject, `{"strategy":"mirror"}`, new(sdk.Page).Pack(), nil),
		call("escapes", sdk.Plan, ` { "strategy" : "mirror", "goal":`+quoted(awkward)+`,"title":"\ud83d\ude42\u00E9\/"}`+"\n", nil, nil),
		call("numbers", sdk.Inject, `{"strategy":"mirror","state":{"findings":[{"ref":"@e1","start":-1,"end":2147483647,"score":1},{"score":0.1},{"score":125e-5}]}}`, nil, nil),
		call("later fields", sdk.Distill, `{"later":{"a":["}",{"b":null}]},"strategy":"mirror","goal":null,"budget":7}`, laterPage(), nil),
		call("later values", sdk.Settle, `{"strategy":"mirror","after":"teleport","signals":{"work":[{"kind":"dream","depth":2}]}}`, nil, nil),
		vector{Name: "a later frame", Export: sdk.Judge.Export(), Frame: append(obey("", `"goal":""`).Frame, "\x04more"...)},
		call("helpers", sdk.Distill, `{"strategy":"text","goal":`+quoted(strings.Join(phrases, "\n"))+`}`, prose, nil),
		obey("all settings", `"settings":{"count":-7,"name":"é","on":true,"ratio":2,"words":["x"]}`),
		obey("some settings", `"settings":{"count":4}`),
		obey("a question", `"goal":"model","title":"Is it done?"`),
		obey("the whole page", `"goal":"page"`),
		obey("a line of log", `"goal":"log","title":"Café 🙂"`),
		obey("a file of its own", `"goal":"read","title":"data/words.txt"`),
		obey("a file that is not there", `"goal":"read","title":"data/none.txt"`),
		obey("an error", `"goal":"fail","title":"no \"luck\""`),
		refused(obey("a setting of the wrong type", `"settings":{"words":1}`)),
		refused(call("an unknown strategy", sdk.Plan, `{"strategy":"obey"}`, nil, nil)),
		refused(call("broken JSON", sdk.Judge, `{"strategy":"obey"`, nil, nil)),
		refused(call("a page cut short", sdk.Inject, `{"strategy":"mirror"}`, slices.Clip(prose[:len(prose)-5]), nil)),
		refused(vector{Name: "a frame cut short", Export: sdk.Judge.Export(), Frame: []byte("\x7f{")}),
		obey("a call after all that", `"goal":""`),
	)
}
