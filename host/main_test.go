package host_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/wasmharness/harness/host"
)

var (
	// shared has the one browser of these tests; each gets a context in it.
	shared *host.Host
	// scratch is a folder that lasts for all of them.
	scratch string
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "host-test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	_ = os.Setenv("XDG_STATE_HOME", scratch) // where a pause keeps its key
	shared = host.New()
	code := m.Run()
	shared.Close()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}
