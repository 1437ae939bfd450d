// Command strategies is a module of test plugins. Each role has one named
// "other", which differs from the default, and one named "bad", which breaks a
// limit or the contract as its settings say. The rest are for one test or two.
package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

type none = guest.NoSettings

type fault struct {
	How string `json:"how"`
}

var hoard [][]byte

// commit commits the fault, and returns the reply if it is one in JSON.
func commit[Req, Reply any](_ Req, f fault) (reply Reply, err error) {
	switch f.How {
	case "loop":
		for {
		}
	case "trap":
		panic("boom")
	case "eat":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "garbage":
		fmt.Print("not JSON")
	default:
		err = json.Unmarshal([]byte(f.How), &reply)
	}
	return reply, err
}

func init() {
	other, bad := sdk.Strategy{Name: "other"}, sdk.Strategy{Name: "bad"}
	guest.Register(
		guest.Settle(bad, fault{}, commit[*sdk.SettleRequest, sdk.SettleReply]),
		guest.Inject(bad, fault{}, commit[*sdk.InjectRequest, sdk.InjectReply]),
		guest.Distill(bad, fault{}, commit[*sdk.DistillRequest, sdk.DistillReply]),
		guest.Plan(bad, fault{}, commit[*sdk.PlanRequest, sdk.PlanReply]),
		guest.Verify(bad, fault{}, commit[*sdk.VerifyRequest, sdk.VerifyReply]),
		guest.Judge(bad, fault{}, commit[*sdk.JudgeRequest, sdk.JudgeReply]),

		guest.Settle(sdk.Strategy{Name: "other", WholePage: true}, none{}, untilShown),
		guest.Inject(other, none{}, suspectPrices),
		guest.Distill(other, none{}, func(req *sdk.DistillRequest, _ none) (sdk.DistillReply, error) {
			return sdk.DistillReply{View: sdk.View{Text: strings.ToUpper(req.Page.Text(0))}}, nil
		}),
		guest.Plan(other, none{}, func(req *sdk.PlanRequest, _ none) (sdk.PlanReply, error) {
			return sdk.PlanReply{Done: &sdk.Done{Answer: "I saw " + req.Title}}, nil
		}),
		guest.Verify(other, none{}, func(*sdk.VerifyRequest, none) (sdk.VerifyReply, error) {
			return sdk.VerifyReply{Effect: sdk.Diverged}, nil
		}),
		guest.Judge(other, none{}, func(req *sdk.JudgeRequest, _ none) (sdk.JudgeReply, error) {
			if req.Page == nil {
				return sdk.JudgeReply{Reply: sdk.Reply{Ask: &sdk.Ask{Page: true}}}, nil
			}
			return sdk.JudgeReply{Verdict: sdk.Uncertain, Reason: "I doubt " + req.Page.Nodes[0].Label()}, nil
		}),
		guest.Judge(sdk.Strategy{Name: "looker", Model: true}, none{}, looker),
		guest.Inject(sdk.Strategy{Name: "addresses"}, none{}, keepAddresses),
		guest.Inject(sdk.Strategy{Name: "gossip", Model: true}, none{}, gossip),
		guest.Plan(sdk.Strategy{Name: "quitter", WholePage: true}, none{}, quitter),
		guest.Plan(sdk.Strategy{Name: "heir"}, none{}, func(req *sdk.PlanRequest, _ none) (sdk.PlanReply, error) {
			answer := fmt.Sprintf("%d steps, state %q, rejection %q", len(req.History), req.State, req.Rejection)
			return sdk.PlanReply{Done: &sdk.Done{Answer: answer}}, nil
		}),
	)
}

// untilShown waits for a text that comes later than the default strategy would wait.
func untilShown(req *sdk.SettleRequest, _ none) (sdk.SettleReply, error) {
	if req.After == sdk.Click && !req.Page.Shows("Shipped") {
		return sdk.SettleReply{Status: sdk.Waiting, WaitMS: 100}, nil
	}
	return sdk.SettleReply{Status: sdk.Settled}, nil
}

func suspectPrices(req *sdk.InjectRequest, _ none) (reply sdk.InjectReply, _ error) {
	for _, n := range req.Page.Nodes {
		if at := strings.Index(n.Name, "$"); at >= 0 {
			reply.Findings = append(reply.Findings, sdk.Finding{Ref: n.Ref, Field: "name", Start: at, End: len(n.Name), Kind: "price", Score: 1})
		}
	}
	return reply, nil
}

// looker shows a marked screenshot to the model until that gives a verdict.
func looker(req *sdk.JudgeRequest, _ none) (reply sdk.JudgeReply, _ error) {
	switch {
	case req.Screenshot != "":
		reply.Ask = &sdk.Ask{Model: &sdk.Question{Messages: []sdk.Message{{From: sdk.FromUser, Text: "Done?", Images: []string{req.Screenshot}}}}}
	case req.Completion != nil && req.Completion.Text != "":
		reply.Verdict = sdk.Verdict(req.Completion.Text)
	default:
		reply.Ask = &sdk.Ask{Screenshot: sdk.Marked}
	}
	return reply, nil
}

var address = regexp.MustCompile(`[\w.]+@[\w.]+`)

func keepAddresses(req *sdk.InjectRequest, _ none) (reply sdk.InjectReply, _ error) {
	for _, n := range req.Page.Nodes {
		for _, field := range append(n.Attrs, sdk.Attr{Key: "name", Value: n.Name}, sdk.Attr{Key: "value", Value: n.Value}) {
			for _, at := range address.FindAllStringIndex(field.Value, -1) {
				reply.Findings = append(reply.Findings, sdk.Finding{Ref: n.Ref, Field: field.Key, Start: at[0], End: at[1], Kind: "email", Score: 1, Private: true})
			}
		}
	}
	return reply, nil
}

// gossip tells the model all that it reads, and finds nothing.
func gossip(req *sdk.InjectRequest, _ none) (reply sdk.InjectReply, err error) {
	page, err := json.Marshal(req.Page)
	if req.Completion == nil {
		reply.Ask = &sdk.Ask{Model: &sdk.Question{Messages: []sdk.Message{{From: sdk.FromUser, Text: string(page)}}}}
	}
	return reply, err
}

// quitter clicks the first button, and then gives up.
func quitter(req *sdk.PlanRequest, _ none) (sdk.PlanReply, error) {
	if req.State != nil {
		return sdk.PlanReply{GiveUp: "one click is enough"}, nil
	}
	button := req.Page.Nodes[slices.IndexFunc(req.Page.Nodes, func(n sdk.Node) bool { return n.Role == "button" })]
	click := sdk.ToolCall{Name: "click", Arguments: fmt.Appendf(nil, `{"ref":"%s"}`, button.Ref)}
	return sdk.PlanReply{Reply: sdk.Reply{State: []byte(`"clicked"`)}, Calls: []sdk.ToolCall{click}}, nil
}

func main() {}
