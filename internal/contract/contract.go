// Package contract is the host's side of package sdk: it says whether a reply
// keeps the contract.
package contract

//go:generate go run ./gen ../..

import (
	"errors"
	"time"

	"github.com/wasmharness/harness/sdk"
)

// Request is the request of any role.
type Request interface{ Envelope() *sdk.Request }

// Reply is the reply of any role.
type Reply interface{ Envelope() *sdk.Reply }

// New returns an empty request and reply of the role, or nil for an unknown one.
func New(role sdk.Role) (Request, Reply) {
	switch role {
	case sdk.Settle:
		return new(sdk.SettleRequest), new(sdk.SettleReply)
	case sdk.Inject:
		return new(sdk.InjectRequest), new(sdk.InjectReply)
	case sdk.Distill:
		return new(sdk.DistillRequest), new(sdk.DistillReply)
	case sdk.Plan:
		return new(sdk.PlanRequest), new(sdk.PlanReply)
	case sdk.Verify:
		return new(sdk.VerifyRequest), new(sdk.VerifyReply)
	case sdk.Judge:
		return new(sdk.JudgeRequest), new(sdk.JudgeReply)
	}
	return nil, nil
}

// MaxSamples bounds the replies that one ask draws from models.
const MaxSamples = 64

// SettleLimit bounds the wait after an action, whatever the plugin says.
const SettleLimit = time.Minute

// ErrUndeclaredAsk reads on from the name of a plugin.
var ErrUndeclaredAsk = errors.New("asked a model, though its manifest does not say that it may; set model to true where it registers the strategy")

// FindingThreshold is the score from which a finding counts.
const FindingThreshold = 0.5
