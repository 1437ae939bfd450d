// Package guest is the kit for writing a harness plugin in Go. A strategy is
// one function, registered from init:
//
//	package main
//
//	type settings struct {
//		Prefix string `json:"prefix"`
//	}
//
//	func title(req *sdk.DistillRequest, s settings) (sdk.DistillReply, error) {
//		return sdk.DistillReply{View: sdk.View{Text: s.Prefix + sdk.Quote(req.Page.Title)}}, nil
//	}
//
//	func init() {
//		guest.Register(guest.Distill(sdk.Strategy{Name: "title"}, settings{Prefix: "# "}, title))
//	}
//
//	func main() {}
//
// Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o title.wasm
//
// Standard input and output carry requests and replies. What a plugin writes
// to standard error goes to the host's log. `harness plugin build` puts the folder
// data/ into the module, where os.ReadFile("data/weights.bin") finds it.
package guest

import (
	"encoding/json"
	"fmt"

	"github.com/wasmharness/harness/sdk"
)

// A Strategy is a function with its entry in the manifest.
type Strategy struct {
	about    sdk.Strategy
	defaults any
	run      func(request any) (reply any, err error)
}

// NoSettings is the settings of a strategy that has none.
type NoSettings struct{}

// Settle makes a strategy for the settle role. About needs only a name.
// Defaults is a struct whose JSON fields are the strategy's settings.
func Settle[S any](about sdk.Strategy, defaults S, f func(*sdk.SettleRequest, S) (sdk.SettleReply, error)) Strategy {
	return define(sdk.Settle, about, defaults, f)
}

// Inject makes a strategy for the inject role; see [Settle].
func Inject[S any](about sdk.Strategy, defaults S, f func(*sdk.InjectRequest, S) (sdk.InjectReply, error)) Strategy {
	return define(sdk.Inject, about, defaults, f)
}

// Distill makes a strategy for the distill role; see [Settle].
func Distill[S any](about sdk.Strategy, defaults S, f func(*sdk.DistillRequest, S) (sdk.DistillReply, error)) Strategy {
	return define(sdk.Distill, about, defaults, f)
}

// Plan makes a strategy for the plan role; see [Settle].
func Plan[S any](about sdk.Strategy, defaults S, f func(*sdk.PlanRequest, S) (sdk.PlanReply, error)) Strategy {
	return define(sdk.Plan, about, defaults, f)
}

// Verify makes a strategy for the verify role; see [Settle].
func Verify[S any](about sdk.Strategy, defaults S, f func(*sdk.VerifyRequest, S) (sdk.VerifyReply, error)) Strategy {
	return define(sdk.Verify, about, defaults, f)
}

// Judge makes a strategy for the judge role; see [Settle].
func Judge[S any](about sdk.Strategy, defaults S, f func(*sdk.JudgeRequest, S) (sdk.JudgeReply, error)) Strategy {
	return define(sdk.Judge, about, defaults, f)
}

type request interface{ Envelope() *sdk.Request }

func define[Req request, Rep, S any](role sdk.Role, about sdk.Strategy, defaults S, f func(Req, S) (Rep, error)) Strategy {
	about.Role = role
	// Settings rarely differ from one call to the next, and JSON is slow here.
	settings, decoded := defaults, ""
	return Strategy{about, defaults, func(r any) (any, error) {
		req := r.(Req)
		if given := req.Envelope().Settings; string(given) != decoded {
			var fresh S
			if err := overlay(&fresh, defaults, given); err != nil {
				return nil, fmt.Errorf("settings: %w", err)
			}
			settings, decoded = fresh, string(given)
		}
		return f(req, settings)
	}}
}

// overlay copies defaults through JSON, so that given cannot write into their
// slices and maps.
func overlay(dst, defaults any, given json.RawMessage) error {
	base, err := json.Marshal(defaults)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(base, dst); err != nil || len(given) == 0 {
		return err
	}
	return json.Unmarshal(given, dst)
}
