// Package world talks to our script in the isolated world of one document: it calls
// the script's functions, keeps the document's latest snapshot, and maps refs to nodes.
package world

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/wasmharness/harness/internal/browser/script"
	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// A Document is the script's world in one document. It is for one goroutine at a time.
type Document struct {
	// Number tells it from the context's other documents.
	Number  int
	Session wire.Session
	// Key names the isolated world, and PageKey the page's own. Both are unique over all processes.
	Key, PageKey string
	// Owner is the frame element that shows the document, if it is not the top one.
	Owner Element
	// Snapshot is the latest; see [Document.Refresh].
	Snapshot Snapshot

	id       runtime.ExecutionContextID
	refs     []sdk.Ref              // by the script's number for each node
	children map[int]cdp.FrameID    // the frame of each frame element, by number
	object   runtime.RemoteObjectID // the DOM's document
	adopted  map[cdp.BackendNodeID]string
}

// New returns the document whose isolated world has the id and the key.
func New(number int, s wire.Session, id runtime.ExecutionContextID, key, pageKey string) *Document {
	return &Document{Number: number, Session: s, Key: key, PageKey: pageKey, id: id, children: map[int]cdp.FrameID{}}
}

// An Element is a node of a document, by the script's number for it.
type Element struct {
	Doc    *Document
	Number int
}

// Element returns the node with a number.
func (d *Document) Element(number int) Element { return Element{d, number} }

// ByRef returns the node with a ref, if it is in this document.
func (d *Document) ByRef(ref sdk.Ref) (Element, bool) {
	number := slices.Index(d.refs, ref)
	return Element{d, number}, number > 0
}

// Ref returns the element's ref. If it has none, it takes the one after last.
func (e Element) Ref(last *sdk.Ref) sdk.Ref {
	d := e.Doc
	if e.Number >= len(d.refs) {
		d.refs = append(d.refs, make([]sdk.Ref, e.Number+1-len(d.refs))...)
	}
	if d.refs[e.Number] == 0 {
		*last++
		d.refs[e.Number] = *last
	}
	return d.refs[e.Number]
}

// KnownRef returns the element's ref, or zero if it has none.
func (e Element) KnownRef() sdk.Ref {
	if e.Number >= len(e.Doc.refs) {
		return 0
	}
	return e.Doc.refs[e.Number]
}

// ErrGone reports that a document went away while it was being used.
var ErrGone = fail.New(sdk.Stale, "the page has changed to another document")

// A Reply is a call to the script that is under way.
type Reply struct {
	wire.Pending[runtime.CallFunctionOnResult]
}

// Send calls a function of script/world/main.js without waiting.
func (d *Document) Send(function string, args ...any) Reply {
	return d.invoke(function, true, args)
}

// invoke passes the arguments as JSON, and any remote objects after them.
func (d *Document) invoke(function string, byValue bool, args []any, objects ...runtime.RemoteObjectID) Reply {
	list, _ := json.Marshal(args)
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: fmt.Sprintf("(args, ...objects) => %s.%s(...(args ?? []), ...objects)", script.API, function),
		Arguments:           []*runtime.CallArgument{{Value: list}},
		UniqueContextID:     d.Key,
		ReturnByValue:       &byValue,
		AwaitPromise:        new(true),
		ObjectGroup:         scratchObjects,
	}
	for _, object := range objects {
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
	}
	return Reply{wire.Send(d.Session, runtime.CallFunctionOn, params)}
}

// scratchObjects is the group of the remote objects that one capture needs.
const scratchObjects = "capture"

// Into waits for the call, and decodes its result into out unless that is nil.
// A Failure from the script is returned as the error.
func (r Reply) Into(ctx context.Context, out any) error {
	result, err := r.Wait(ctx)
	if err != nil {
		return goneIfRefused(err)
	}
	if result.ExceptionDetails != nil {
		return fmt.Errorf("the page script failed: %s", fail.Quote(Thrown(result.ExceptionDetails)))
	}
	value := result.Result.Value
	if bytes.HasPrefix(value, []byte(`{"code":`)) {
		failed := new(sdk.Failure)
		if err := json.Unmarshal(value, failed); err != nil {
			return err
		}
		return failed
	}
	if out == nil || len(value) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(value, out, chromedp.DefaultUnmarshalOptions)
}

// goneIfRefused turns the browser's refusal of a command into [ErrGone]. Our
// commands are valid, so a refusal means that the document has gone.
func goneIfRefused(err error) error {
	if wire.Refused(err) || errors.Is(err, wire.ErrDetached) {
		return ErrGone
	}
	return err
}

// Call calls a function of the script, and decodes its result into out unless that is nil.
func (d *Document) Call(ctx context.Context, out any, function string, args ...any) error {
	return d.Send(function, args...).Into(ctx, out)
}

// Call calls a function whose first argument is the element.
func (e Element) Call(ctx context.Context, out any, function string, args ...any) error {
	return e.Doc.Call(ctx, out, function, append([]any{e.Number}, args...)...)
}

// A Point is in the coordinates of a viewport, which are a screenshot's pixels too.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// FromTab turns a point of the tab's viewport into one of the document's.
func (d *Document) FromTab(ctx context.Context, at Point) (_ Point, err error) {
	if d.Owner.Doc == nil {
		return at, nil
	}
	if at, err = d.Owner.Doc.FromTab(ctx, at); err == nil {
		err = d.Owner.Call(ctx, &at, "into", at)
	}
	return at, err
}

// Object calls a function whose first argument is the element, and returns a handle
// to its result. The handle lasts until [Document.ReleaseObjects].
func (e Element) Object(ctx context.Context, function string) (*runtime.RemoteObject, error) {
	found, err := e.Doc.invoke(function, false, []any{e.Number}).Wait(ctx)
	return found.Result, goneIfRefused(err)
}

// Evaluate runs a script in the page's own world, and returns its value as JSON.
// A promise is awaited, and a function is called.
func (d *Document) Evaluate(ctx context.Context, script string, limit time.Duration) (string, error) {
	defer d.ReleaseObjects()
	ctx, cancel := context.WithTimeoutCause(ctx, limit+time.Second, fail.New(sdk.Timeout, "the script did not finish within %s", limit))
	defer cancel()
	// The REPL's mode allows await at the top level.
	ran, err := wire.Call(ctx, d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, UniqueContextID: d.PageKey, ObjectGroup: scratchObjects,
		ReplMode: new(true), Timeout: runtime.TimeDelta(limit.Milliseconds()),
	})
	value, exception := ran.Result, ran.ExceptionDetails
	if err == nil && exception == nil && value.ObjectID != "" && value.Subtype != "node" {
		var resolved runtime.CallFunctionOnResult
		resolved, err = wire.Call(ctx, d.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "function () { return typeof this === 'function' ? this() : this }",
			ObjectID:            value.ObjectID, AwaitPromise: new(true), ReturnByValue: new(true),
		})
		value, exception = resolved.Result, resolved.ExceptionDetails
	}
	refusal, refused := errors.AsType[*cdproto.Error](err)
	switch {
	case refused:
		return "", fail.New(sdk.Rejected, "the script gave no value: %s", refusal.Message)
	case err != nil:
		return "", err
	case exception != nil:
		return "", fail.New(sdk.Rejected, "the script threw %s", fail.Quote(Thrown(exception)))
	case len(value.Value) > 0:
		return string(value.Value), nil
	}
	return stringsx.OneLine(Describe(value)), nil
}

// Thrown describes an exception.
func Thrown(e *runtime.ExceptionDetails) string {
	if e.Exception == nil {
		return e.Text
	}
	return Describe(e.Exception)
}

// Describe returns a value as the console would show it.
func Describe(value *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(value.Value, &text) == nil && text != "" {
		return text
	}
	return cmp.Or(value.Description, string(value.Value), string(value.Type))
}
