// Command mirror shows all that a kit decodes, encodes and computes. Each kit
// has the same plugin, and ../../vectors.json holds them to the same bytes.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// mirror takes the request's state as the reply to give, and gives it with the
// rest of the request, pages included, as its state. Both pass through their types.
func mirror[Req interface{ Envelope() *sdk.Request }, Rep any, P interface {
	*Rep
	Envelope() *sdk.Reply
}](req Req, _ guest.NoSettings) (reply Rep, err error) {
	if state := req.Envelope().State; state != nil {
		if err := json.Unmarshal(state, &reply); err != nil {
			return reply, err
		}
	}
	req.Envelope().State = nil
	var seen bytes.Buffer
	enc := json.NewEncoder(&seen)
	enc.SetEscapeHTML(false)
	err = enc.Encode(req)
	P(&reply).Envelope().State = seen.Bytes()
	return reply, err
}

// text puts the kit's helpers to work on each node, and on each line of the goal.
func text(req *sdk.DistillRequest, _ guest.NoSettings) (sdk.DistillReply, error) {
	var out strings.Builder
	p := req.Page
	for i := range p.Nodes {
		n := &p.Nodes[i]
		fmt.Fprintf(&out, "%s %s index=%d end=%d interactive=%t href=%s text=%s\n",
			n.Ref, n.Label(), p.Index(n.Ref), p.End(i), n.Is(sdk.Interactive), n.Attr("href"), sdk.Quote(p.Text(i)))
	}
	for line := range strings.SplitSeq(req.Goal, "\n") {
		fmt.Fprintf(&out, "%s fold=%s tokens=%d shows=%t holds=", sdk.Quote(line), sdk.Quote(sdk.Fold(line)), sdk.Tokens(line), p.Shows(line))
		for _, kind := range []sdk.ConditionType{sdk.URLEquals, sdk.URLContains, sdk.TitleContains, sdk.TextContains, sdk.TextAbsent} {
			fmt.Fprintf(&out, "%t,", sdk.Condition{Type: kind, URL: line, Text: line}.Holds(p))
		}
		out.WriteByte('\n')
	}
	fmt.Fprintf(&out, "tokens=%d", sdk.Tokens(req.Goal))
	return sdk.DistillReply{View: sdk.View{Text: out.String()}}, nil
}

type settings struct {
	Count int      `json:"count"`
	Name  string   `json:"name"`
	On    bool     `json:"on"`
	Ratio float64  `json:"ratio"`
	Words []string `json:"words"`
}

// obey does what its goal says, and otherwise shows its settings.
func obey(req *sdk.JudgeRequest, s settings) (sdk.JudgeReply, error) {
	switch req.Goal {
	case "model":
		return sdk.JudgeReply{Reply: guest.AskModel("Be brief.", req.Title)}, nil
	case "page":
		return sdk.JudgeReply{Reply: guest.AskPage()}, nil
	case "log":
		guest.Logf("%s", req.Title)
	case "fail":
		return sdk.JudgeReply{}, errors.New(req.Title)
	case "panic":
		explode(req.Title)
	case "read":
		content, err := os.ReadFile(req.Title)
		if err != nil {
			content = []byte("none")
		}
		return sdk.JudgeReply{Reason: string(content)}, nil
	}
	reason := fmt.Sprintf("%d %s %t %d", s.Count, s.Name, s.On, int(s.Ratio*100))
	return sdk.JudgeReply{Verdict: sdk.Complete, Reason: reason, Evidence: s.Words}, nil
}

//go:noinline
func explode(message string) { panic(message) }

func init() {
	about, none := sdk.Strategy{Name: "mirror"}, guest.NoSettings{}
	guest.Register(
		guest.Settle(about, none, mirror[*sdk.SettleRequest, sdk.SettleReply]),
		guest.Inject(about, none, mirror[*sdk.InjectRequest, sdk.InjectReply]),
		guest.Distill(about, none, mirror[*sdk.DistillRequest, sdk.DistillReply]),
		guest.Plan(about, none, mirror[*sdk.PlanRequest, sdk.PlanReply]),
		guest.Verify(about, none, mirror[*sdk.VerifyRequest, sdk.VerifyReply]),
		guest.Judge(about, none, mirror[*sdk.JudgeRequest, sdk.JudgeReply]),
		guest.Distill(sdk.Strategy{Name: "text"}, none, text),
		guest.Judge(
			sdk.Strategy{Name: "obey", Summary: "Does what the goal says.", Model: true, WholePage: true, Preflight: true, Omit: []string{"view"}, History: true, Observations: true},
			settings{Count: 3, Name: "plain", Ratio: 0.5, Words: []string{"a", "b"}}, obey),
	)
}

func main() {}
