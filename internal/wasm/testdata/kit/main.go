// Command kit is a plugin made with the Go kit.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// judge does what its goal says, and otherwise gives the page as its reason.
func judge(req *sdk.JudgeRequest, _ guest.NoSettings) (sdk.JudgeReply, error) {
	switch req.Goal {
	case "sleep":
		time.Sleep(1000 * time.Hour)
	case "panic":
		for i := range 2000 {
			fmt.Fprintln(os.Stderr, "a line of chatter", i)
		}
		panic("boom")
	}
	if try, ok := attempts[req.Goal]; ok {
		return sdk.JudgeReply{Reason: try(req.Title)}, nil
	}
	page, err := json.Marshal(req.Page)
	return sdk.JudgeReply{Reason: string(page)}, err
}

func init() { guest.Register(guest.Judge(sdk.Strategy{Name: "kit"}, guest.NoSettings{}, judge)) }

func main() {}
