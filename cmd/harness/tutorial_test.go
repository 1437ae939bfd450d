package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheTutorialWorksAsWritten(t *testing.T) {
	text, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	tutorial := strings.ReplaceAll(string(text), "\r\n", "\n")
	if first, _, _ := strings.Cut(tutorial, "\n## "); strings.Count(first, "\n") > 24 {
		t.Errorf("its first page has %d lines, and a screen has 24", strings.Count(first, "\n"))
	}

	registry, _ := startRegistry(t, "")
	onLoopback := strings.NewReplacer("registry.example.com", registry, "example.com", restaurant(t).URL)
	u := newAuthor(t, "python")
	u.program, u.env = "sh", append(u.env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"), "DOCKER_CONFIG="+u.dir)
	shows := map[string][]string{
		"harness plugin test":                  {"huge: 50,000 nodes", " ms ", " MB", "16 of 16 cases passed"},
		"harness snapshot":                     {`heading "Book a table"`, "\n@e", `button "Hold a table"`},
		"harness plugin inspect":               {"distill strategy mine", "sha256", "MiB", `roles = ["heading","alert"]`, "never asks"},
		"harness plugin call mine --url":       {`text "Guest name`, "log: "},
		"harness plugin call mine --run":       {"more left out", "log: "},
		"harness plugin inspect registry":      {"distill strategy mine"},
		"harness plugin list":                  {"built-in", "\nmine, "},
		"harness run":                          {"completed"},
		"harness plugin build mine --update-k": {"Built mine/mine.wasm"},
	}
	ran := map[string]bool{}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(tutorial, -1) {
		for line := range strings.Lines(block[1]) {
			out := u.run(0, "-c", onLoopback.Replace(line))
			for prefix, texts := range shows {
				if strings.HasPrefix(line, prefix) {
					ran[prefix] = true
					out.says(texts...)
				}
			}
		}
	}
	if len(ran) != len(shows) {
		t.Errorf("of the commands that are checked, the tutorial has only %v", ran)
	}
}
