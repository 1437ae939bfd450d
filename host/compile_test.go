package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/wasm/wasmtest"
	"github.com/wasmharness/harness/sdk"
)

func TestCompilingAPluginObeysTheRunsTime(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "slow.wasm")
	if err := os.WriteFile(path, wasmtest.Module{Funcs: make([]wasmtest.Func, 50_000)}.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	h := host.New()
	defer h.Close()
	result, _ := h.Run(t.Context(), host.Task{Goal: "read the title"}, host.Options{
		Record: host.Record{Off: true}, Browser: host.Browser{Backend: "http"}, Budget: host.Budget{Time: 10 * time.Millisecond},
		Plugins: map[sdk.Role]host.Plugin{sdk.Settle: {Use: path}},
	})
	if result.Status != host.Failed || !strings.Contains(result.Reason, "slow.wasm: it did not compile within the run's budget of 10ms") {
		t.Errorf("%s: %s", result.Status, result.Reason)
	}
}
