package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/sdk"
)

// CheckGoal checks a goal as [Config.Resolve] does.
func CheckGoal(goal string) error {
	var r resolver
	r.prose(path{"task", "goal"}, &goal)
	return r.err
}

func (r *resolver) task(table path, t *Task) {
	for i, column := range t.Columns {
		if strings.TrimSpace(column) == "" || slices.Index(t.Columns, column) < i {
			r.refuse(table.to("columns").item(i), column, "is empty, or is there twice", `name each column once, as in ["name", "price"]`)
		}
	}
	if ext := strings.ToLower(filepath.Ext(t.Output)); t.Output != "" && ext != ".csv" && ext != ".json" {
		r.refuse(table.to("output"), t.Output, "does not say its format", "end its name in .csv or .json")
	}
	if start, problem, fix := startURL(strings.TrimSpace(t.URL), t.Serve != ""); problem == "" {
		t.URL = start
	} else {
		r.refuse(table.to("url"), t.URL, problem, fix)
	}
	r.tabs(table, t)

	var tools []string
	for i, given := range t.Tools {
		switch tool := strings.ToLower(strings.TrimSpace(given)); {
		case !toolName.MatchString(tool):
			r.refuse(table.to("tools").item(i), given, "is not a tool's name: "+sdk.Quote(given), `write one name in each string, as in ["click", "fill"]`)
			return
		case !slices.Contains(tools, tool):
			tools = append(tools, tool)
		}
	}
	t.Tools = tools
}

// maxTabs leaves a run room for tabs of its own, within the browser's limit of eight.
const maxTabs = 5

func (r *resolver) tabs(table path, t *Task) {
	p := table.to("tabs")
	switch {
	case len(t.Tabs) > 0 && t.URL == "" && t.Serve == "":
		r.reportAt(p, p.String()+" needs a first page", "put that in url, and the others in tabs")
	case len(t.Tabs) > maxTabs:
		r.reportAt(p, fmt.Sprintf("%s has %d pages, and the limit is %d", p, len(t.Tabs), maxTabs), "name the rest in the goal")
	}
	t.Tabs = slices.Clone(t.Tabs)
	for i, typed := range t.Tabs {
		start, problem, fix := startURL(strings.TrimSpace(typed), t.Serve != "")
		if start == "" {
			r.refuse(p.item(i), typed, cmp.Or(problem, "is empty"), cmp.Or(fix, "leave it out"))
		}
		t.Tabs[i] = start
	}
}

// StartHosts returns those of the task's start pages, other than a served folder's.
func StartHosts(t Task) (hosts []string) {
	for _, page := range append([]string{t.URL}, t.Tabs...) {
		if start, err := url.Parse(page); err == nil && start.Host != "" && !slices.Contains(hosts, start.Host) {
			hosts = append(hosts, start.Host)
		}
	}
	return hosts
}

// AllowOnly returns the rules that allow the hosts, and none of their subdomains.
func AllowOnly(hosts []string) (rules []string) {
	for _, host := range hosts {
		rules = append(rules, "="+host)
	}
	return rules
}

// CheckStart makes sure that the guard would let the start pages load.
func CheckStart(t Task, policy guard.Policy) error {
	if len(policy.Allow) == 0 {
		policy.Allow = AllowOnly(StartHosts(t))
	}
	g, err := enforce.New(policy, enforce.Options{})
	if err != nil {
		return err
	}
	for _, page := range append([]string{t.URL}, t.Tabs...) {
		if start, err := url.Parse(page); err != nil || start.Host == "" {
			continue // a path in the served folder, or a URL that only a browser can read
		}
		if err := g.CheckPage(page); err != nil {
			return fmt.Errorf("the start URL would be blocked: %w", err)
		}
	}
	return nil
}

var (
	toolName   = regexp.MustCompile(`^[\w-]+$`)
	withScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):`)
	withPort   = regexp.MustCompile(`^[^/:]+:\d+(?:[/?#]|$)`)
	localFile  = regexp.MustCompile(`(?i)^[./\\~]|^[^/]*\.html?$`)
	authority  = regexp.MustCompile(`^[^/\\?#]*`)
)

// CompleteURL completes what a person would type into an address bar. It is not
// ok for a path, or for another scheme than http and https.
func CompleteURL(typed string) (whole string, ok bool) {
	whole, problem, _ := startURL(typed, false)
	host := authority.FindString(typed)
	return whole, problem == "" && (strings.ContainsAny(host, ".:") || host == "localhost")
}

// startURL is [CompleteURL] for a task, whose URL may be a path if a folder is served.
func startURL(typed string, served bool) (start, problem, fix string) {
	const useServe = `to open local files, set serve = "FOLDER" in [task], and url to a path in that folder`
	scheme, rest := "", typed
	if match := withScheme.FindStringSubmatch(typed); match != nil && !withPort.MatchString(typed) {
		scheme, rest = strings.ToLower(match[1]), strings.TrimLeft(typed[len(match[0]):], "/")
	}
	switch {
	case typed == "" || scheme == "" && served:
		return typed, "", ""
	case scheme == "" && localFile.MatchString(typed):
		return "", "is a local path", useServe
	case scheme != "" && scheme != "http" && scheme != "https":
		return "", "is not an http or https URL", useServe
	}
	// Only the host is parsed: browsers take paths that package url does not.
	u, err := url.Parse("//" + authority.FindString(rest))
	if err != nil || u.Hostname() == "" {
		return "", "has no valid host", `write one such as "https://example.com/"`
	}
	if scheme == "" {
		scheme = likelyScheme(u.Hostname())
	}
	return scheme + "://" + rest, "", ""
}

// likelyScheme is http for the hosts that rarely have a certificate.
func likelyScheme(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return "http"
	}
	return "https"
}
