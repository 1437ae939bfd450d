// This plugin settles a page: it decides how long to wait after an action.
package main

import (
	"fmt"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.settle.my-plugin] in harness.toml.
type settings struct {
	LimitMS int `json:"limit_ms"` // the whole wait
}

var defaults = settings{LimitMS: 5000}

// settle waits until the page is loaded, and what the action started has ended.
// A plugin has no clock: the host does the waiting, and then asks again.
func settle(req *sdk.SettleRequest, s settings) (sdk.SettleReply, error) {
	now := req.Signals
	switch {
	case now.Load == "complete" && len(now.Work) == 0 && !now.Busy && !now.Reacting:
		return sdk.SettleReply{Status: sdk.Settled}, nil
	case now.ElapsedMS >= s.LimitMS:
		return sdk.SettleReply{Status: sdk.GaveUp, Reason: fmt.Sprintf("it was still at work after %d ms", s.LimitMS)}, nil
	}
	guest.Logf("load is %s, with %d things unfinished", now.Load, len(now.Work))
	return sdk.SettleReply{Status: sdk.Waiting, WaitMS: 100, OrSignal: true}, nil
}

func init() {
	guest.Register(guest.Settle(sdk.Strategy{Name: "my-plugin", Summary: "Waits for all that the action started."}, defaults, settle))
}

func main() {}
