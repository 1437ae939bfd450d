package tools

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// memory is the table of the tools that either set has while memory is on.
var memory = []Tool{
	{Name: "search_personal_memory", Kind: sdk.Read, Description: "Search the pages seen earlier, and the user's notes.", Params: []Param{
		{Name: "query", Required: true, Description: "a few words", set: func(c *Call, v string) { c.Search = v }},
		{Name: "limit", Type: integer, Description: "default 5, at most 20", set: func(*Call, string) {}}, // see Limit
	}},
	{Name: "inspect_active_page", Kind: sdk.Read, Description: "Get what memory keeps of this page."},
}

// Limit returns how many entries a search of memory may return.
func (c Call) Limit() int {
	const usual, most = 5, 20
	if limit := number(strings.TrimSpace(c.Arguments["limit"])); limit > 0 {
		return min(limit, most)
	}
	return usual
}
