package main

import (
	"strings"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

const story = "The harbour froze over in the night, and the ferry stayed in."

func newsPage() *sdk.Page {
	return &sdk.Page{Nodes: []sdk.Node{
		{Ref: 1, Parent: -1, Role: "document"},
		{Ref: 2, Parent: 0, Role: "navigation"},
		{Ref: 3, Parent: 1, Role: "text", Name: strings.Repeat("Sport Weather ", 20)},
		{Ref: 4, Parent: 0, Role: "generic"},
		{Ref: 5, Parent: 3, Role: "heading", Name: "Ice"},
		{Ref: 6, Parent: 3, Role: "paragraph"},
		{Ref: 7, Parent: 5, Role: "text", Name: story + " See the "},
		{Ref: 8, Parent: 5, Role: "link", Name: "timetable", States: sdk.Inline | sdk.Interactive},
		{Ref: 9, Parent: 7, Role: "text", Name: "timetable"},
		{Ref: 10, Parent: 5, Role: "text", Name: "."},
		{Ref: 11, Parent: 3, Role: "text", Name: "By the news desk"},
		{Ref: 12, Parent: 0, Role: "paragraph"},
		{Ref: 13, Parent: 11, Role: "text", Name: "Subscribe!"},
	}}
}

func TestShowsOnlyTheArticle(t *testing.T) {
	reply, err := read(&sdk.DistillRequest{Request: sdk.Request{Page: newsPage()}}, defaults)
	want := "@e5 heading \"Ice\"\n\"" + story + " See the timetable.\"\n@e8 link \"timetable\"\n\"By the news desk\"\n[Only the article is shown.]"
	if reply.Text != want {
		t.Errorf("got %v:\n%s\nwant:\n%s", err, reply.Text, want)
	}
}

func TestThePartsLoseNoWord(t *testing.T) {
	var all string
	for part := 1; part < 10; part++ {
		reply, _ := read(&sdk.DistillRequest{Request: sdk.Request{Page: newsPage()}, Budget: 40, Part: part}, defaults)
		if all += reply.Text; sdk.Tokens(reply.Text) > 40 {
			t.Errorf("part %d is over the budget:\n%s", part, reply.Text)
		}
	}
	for word := range strings.FieldsSeq(story) {
		if !strings.Contains(all, word) {
			t.Errorf("%q is in no part:\n%s", word, all)
		}
	}
}
