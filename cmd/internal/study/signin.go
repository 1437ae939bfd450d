package study

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// signIn does a task's sign-ins, and has the options begin with their cookies, from a file that forget deletes.
func signIn(ctx context.Context, h *host.Host, all []config.SignIn, opts *host.Options) (forget func(), _ error) {
	if len(all) == 0 {
		return func() {}, nil
	}
	dir, err := os.MkdirTemp("", "harness-sign-in-")
	if err != nil {
		return nil, err
	}
	plain := host.Options{Guard: opts.Guard, Secrets: opts.Secrets, Browser: opts.Browser, Record: host.Record{Off: true}, Log: opts.Log}
	plain.Browser.SaveStorageState = filepath.Join(dir, "state.json")
	options.ApproveAll(&plain) // the steps are the user's own
	for _, s := range all {
		if err := signInAt(ctx, h, s, plain); err != nil {
			_ = os.RemoveAll(dir)
			return nil, fmt.Errorf("signing in at %s: %w", redact.WithoutCredentials(s.URL), err)
		}
		plain.Browser.StorageState = plain.Browser.SaveStorageState
	}
	opts.Browser.StorageState = plain.Browser.StorageState
	return func() { _ = os.RemoveAll(dir) }, nil
}

func signInAt(ctx context.Context, h *host.Host, s config.SignIn, opts host.Options) error {
	session, err := h.NewSession(ctx, host.Task{URL: s.URL}, opts)
	if err != nil {
		return err
	}
	defer session.Close()
	r, err := session.Run(ctx, s.Steps)
	if err != nil {
		return err
	}
	if r.Status != host.Completed {
		return fmt.Errorf("it ended as %s: %s", r.Status, r.Reason)
	}
	page, err := session.Page(ctx)
	if err == nil && slices.ContainsFunc(page.Nodes, func(n sdk.Node) bool { return n.Attr("type") == "password" && !n.Is(sdk.Unseen) }) {
		return fmt.Errorf("the page %s still asks for a password", sdk.Quote(page.Title))
	}
	return err
}
