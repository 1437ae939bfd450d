package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/wasmharness/harness/internal/browser/script"
	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// A document is our script's world in one document. Event handlers create it,
// and then leave it to the goroutine that uses the context.
type document struct {
	number   int
	session  wire.Session
	world    runtime.ExecutionContextID
	worldKey string // unlike world, unique over all processes
	pageKey  string // the same for the page's own world

	// refs holds the ref of each node by the script's number for it.
	refs []sdk.Ref
	// owner is the frame element that shows the document, if it is not the top one.
	owner element
	// children holds the frame of each frame element, by number.
	children map[int]cdp.FrameID

	object   runtime.RemoteObjectID // the DOM's document
	adopted  map[cdp.BackendNodeID]string
	snapshot snapshot // the latest
}

// An element is a node of a document, by the script's number for it.
type element struct {
	doc    *document
	number int
}

// errGone reports that a document went away while it was being used.
var errGone = fail(sdk.Stale, "the page has changed to another document")

// A reply is a call to the script that is under way.
type reply struct {
	wire.Pending[runtime.CallFunctionOnResult]
}

// send calls a function of world/main.js without waiting.
func (d *document) send(function string, args ...any) reply {
	return d.invoke(function, true, args)
}

// invoke passes the arguments as JSON, and any remote objects after them.
func (d *document) invoke(function string, byValue bool, args []any, objects ...runtime.RemoteObjectID) reply {
	list, _ := json.Marshal(args)
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: fmt.Sprintf("(args, ...objects) => %s.%s(...(args ?? []), ...objects)", script.API, function),
		Arguments:           []*runtime.CallArgument{{Value: list}},
		UniqueContextID:     d.worldKey,
		ReturnByValue:       &byValue,
		AwaitPromise:        new(true),
		ObjectGroup:         scratchObjects,
	}
	for _, object := range objects {
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
	}
	return reply{wire.Send(d.session, runtime.CallFunctionOn, params)}
}

// scratchObjects is the group of the remote objects that one capture needs.
const scratchObjects = "capture"

// into waits for the call, and decodes its result into out unless that is nil.
// A Failure from the script is returned as the error.
func (r reply) into(ctx context.Context, out any) error {
	result, err := r.Wait(ctx)
	if err != nil {
		return goneIfRefused(err)
	}
	if result.ExceptionDetails != nil {
		return fmt.Errorf("the page script failed: %s", quote(thrown(result.ExceptionDetails)))
	}
	value := result.Result.Value
	const failurePrefix = `{"code":`
	if len(value) > len(failurePrefix) && string(value[:len(failurePrefix)]) == failurePrefix {
		failure := new(sdk.Failure)
		if err := json.Unmarshal(value, failure); err != nil {
			return err
		}
		return failure
	}
	if out == nil || len(value) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(value, out, chromedp.DefaultUnmarshalOptions)
}

// goneIfRefused reads the browser's refusal of a command about a document: the
// commands are sound, so the document must have gone.
func goneIfRefused(err error) error {
	if wasRefused(err) || errors.Is(err, wire.ErrDetached) {
		return errGone
	}
	return err
}

func wasRefused(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}

func (d *document) call(ctx context.Context, out any, function string, args ...any) error {
	return d.send(function, args...).into(ctx, out)
}

// call calls a function whose first argument is the element.
func (e element) call(ctx context.Context, out any, function string, args ...any) error {
	return e.doc.call(ctx, out, function, append([]any{e.number}, args...)...)
}

// ref returns an element's ref, assigning one if it has none.
func (c *Context) ref(e element) sdk.Ref {
	d := e.doc
	if e.number >= len(d.refs) {
		d.refs = append(d.refs, make([]sdk.Ref, e.number+1-len(d.refs))...)
	}
	if d.refs[e.number] == 0 {
		c.lastRef++
		d.refs[e.number] = c.lastRef
	}
	return d.refs[e.number]
}

// LastRef returns the highest ref that has been given out.
func (c *Context) LastRef() sdk.Ref { return c.lastRef }

func (t *tab) element(ref sdk.Ref) (element, error) {
	for _, d := range t.documents() {
		if number := slices.Index(d.refs, ref); number > 0 {
			return element{d, number}, nil
		}
	}
	return element{}, errGone
}
