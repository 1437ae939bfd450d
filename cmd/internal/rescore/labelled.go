package rescore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/markup"
	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/sdk"
)

// A label is a line of a labelled set: a page, a goal, and the element to use next. docs/rescoring.md has the format.
type label struct {
	Page    *sdk.Page  `json:"page"`
	HTML    string     `json:"html"`
	URL     string     `json:"url"`
	Goal    string     `json:"goal"`
	Target  oneOrMore  `json:"target"`
	History []sdk.Step `json:"history"`
	grouping
}

// grouping says which lines belong together.
type grouping struct {
	Episode json.RawMessage `json:"episode"` // a name or a number
	study.Key
	Tags oneOrMore `json:"tags"`
	// Succeeded is true if it is absent.
	Succeeded *bool `json:"succeeded"`
}

type oneOrMore []string

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(list))
}

// A place is a line of a set. Only that is kept in memory, since sets of pages run to gigabytes.
type place struct {
	file   string
	number int
	offset int64
	size   int
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.file, p.number, fmt.Errorf(format, args...))
}

// findLabelled returns a set's episodes. A line that names none is one of its own.
func findLabelled(file string) (all []Source, _ error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	lines, episodes := bufio.NewReader(f), map[string]int{}
	for at := (place{file: file, number: 1}); ; at.number, at.offset = at.number+1, at.offset+int64(at.size) {
		line, err := lines.ReadBytes('\n')
		if at.size = len(line); at.size == 0 && errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		l, err := at.parse(line)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(strings.Trim(string(l.Episode), `"`), "null")
		if name == "null" {
			name = "line-" + strconv.Itoa(at.number)
		}
		if _, known := episodes[name]; !known {
			episodes[name], all = len(all), append(all, Source{Dir: file + "#" + name, Key: l.Key, Tags: l.Tags, Succeeded: l.Succeeded == nil || *l.Succeeded})
		}
		all[episodes[name]].labelled = append(all[episodes[name]].labelled, at)
	}
}

func (p place) parse(line []byte) (l label, _ error) {
	const shape = `each line must be one object, such as {"html": "<a href=/tea>Tea</a>", "goal": "Buy tea", "target": "a"}`
	if bytes.IndexByte(line, 0) >= 0 {
		return l, p.errorf("the file is UTF-16, or not text; save it as UTF-8")
	}
	line, _, err := transform.Bytes(transform.Chain(encoding.UTF8Validator, unicode.UTF8BOM.NewDecoder()), line)
	if err != nil {
		return l, p.errorf("the line is not UTF-8; save the file as that")
	}
	switch err := json.Unmarshal(line, &l); {
	case err != nil:
		return l, p.errorf("%w; %s", err, shape)
	case l.Page == nil && l.HTML == "":
		return l, p.errorf("it has neither page nor html; %s", shape)
	case l.Page != nil && !isTree(l.Page):
		return l, p.errorf("the page's nodes are no tree; the first needs the parent -1, and each other the index of one before it")
	}
	return l, nil
}

func isTree(page *sdk.Page) bool {
	for i, n := range page.Nodes {
		if n.Parent >= i || n.Parent < min(i-1, 0) || n.Frame < 0 {
			return false
		}
	}
	return len(page.Nodes) > 0
}

// read returns a line as a distiller's problem, with the refs that count as its target.
func (p place) read(ctx context.Context, budget int) (problem recorded.Problem, targets []sdk.Ref, _ error) {
	f, err := os.Open(p.file)
	if err != nil {
		return problem, nil, err
	}
	defer f.Close()
	line := make([]byte, p.size)
	if _, err := f.ReadAt(line, p.offset); err != nil {
		return problem, nil, err
	}
	l, err := p.parse(line)
	if err != nil {
		return problem, nil, err
	}
	problem = recorded.Problem{Page: l.Page, HTML: l.HTML, History: l.History}
	if l.Page != nil {
		targets, err = refsIn(l.Page, l.Target)
	} else {
		targets, err = l.capture(ctx, &problem)
	}
	if err != nil {
		return problem, nil, p.errorf("%w", err)
	}
	problem.Request = &sdk.DistillRequest{Request: sdk.Request{Page: problem.Page}, Goal: l.Goal, Budget: budget}
	return problem, targets, nil
}

func refsIn(page *sdk.Page, targets []string) (refs []sdk.Ref, _ error) {
	for _, target := range targets {
		ref, err := sdk.ParseRef(target)
		if err != nil || page.Index(ref) < 0 {
			return nil, fmt.Errorf("the target %s is not the ref of a node of the page", sdk.Quote(target))
		}
		refs = append(refs, ref)
	}
	return refs, nil
}

// capture reads the line's HTML as the http backend reads a page. The targets change nothing of it, which
// would give them away. So one that is no node of the tree stands for the nearest one around it.
func (l label) capture(ctx context.Context, problem *recorded.Problem) (targets []sdk.Ref, _ error) {
	const width, height = 1280, 720
	address, err := url.Parse(cmp.Or(l.URL, "http://page.invalid/"))
	if err != nil {
		return nil, err
	}
	var last sdk.Ref
	d, err := dom.Parse(ctx, l.HTML, address, dom.Options{NewRef: func() sdk.Ref { last++; return last }, Scripted: true})
	if err != nil {
		return nil, err
	}
	page := &sdk.Page{URL: address.String(), Title: d.Title(), Tab: 1, Document: 1, Viewport: sdk.Box{W: width, H: height}}
	if page.Nodes, page.Cut, err = d.Capture(ctx, width); err != nil {
		return nil, err
	}
	for _, target := range l.Target {
		selector, err := cascadia.ParseGroup(target)
		if err != nil {
			return nil, fmt.Errorf("the target %s is no CSS selector: %w", sdk.Quote(target), err)
		}
		found := cascadia.Query(d.Root, selector)
		if found == nil || !d.Shown(found) {
			return nil, fmt.Errorf("the target %s matches nothing that the page shows", sdk.Quote(target))
		}
		targets = append(targets, d.NearestRef(found))
	}
	problem.Page = page
	problem.HTML, err = markup.Render(d.DOM(), page, func(dom *sdk.Page) (*sdk.Page, error) { return dom, nil })
	return targets, err
}
