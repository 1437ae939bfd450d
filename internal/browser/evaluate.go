package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// evaluate runs a script in the page's own world, and returns its value as JSON.
// A promise is awaited, and a function is called.
func (t *tab) evaluate(ctx context.Context, script string) (string, error) {
	top, err := t.topDocument(ctx)
	if err != nil {
		return "", err
	}
	defer top.releaseObjects()
	limit := t.c.opts.ActionLimit
	ctx, cancel := context.WithTimeoutCause(ctx, limit+answerLimit, fail(sdk.Timeout, "the script did not finish within %s", limit))
	defer cancel()
	// The REPL's mode allows await at the top level.
	ran, err := wire.Call(ctx, top.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, UniqueContextID: top.pageKey, ObjectGroup: scratchObjects,
		ReplMode: new(true), Timeout: runtime.TimeDelta(limit.Milliseconds()),
	})
	value, exception := ran.Result, ran.ExceptionDetails
	if err == nil && exception == nil && value.ObjectID != "" && value.Subtype != "node" {
		var resolved runtime.CallFunctionOnResult
		resolved, err = wire.Call(ctx, top.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "function () { return typeof this === 'function' ? this() : this }",
			ObjectID:            value.ObjectID, AwaitPromise: new(true), ReturnByValue: new(true),
		})
		value, exception = resolved.Result, resolved.ExceptionDetails
	}
	refusal, refused := errors.AsType[*cdproto.Error](err)
	switch {
	case refused:
		return "", fail(sdk.Rejected, "the script gave no value: %s", refusal.Message)
	case err != nil:
		return "", err
	case exception != nil:
		return "", fail(sdk.Rejected, "the script threw %s", quote(thrown(exception)))
	case len(value.Value) > 0:
		return string(value.Value), nil
	}
	return strings.Join(strings.Fields(describe(value)), " "), nil
}
