package webarena

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/sdk"
)

// A site is what the benchmark's images come with. The accounts are published with them.
type site struct {
	usual                          string // its URL, as the benchmark's docs set it up
	loginPath, field, user, secret string
}

var sites = map[string]site{
	"gitlab":         {"http://localhost:8023", "/users/sign_in", "Username or email", "byteblaze", "hello1234"},
	"reddit":         {"http://localhost:9999", "/login", "Username", "MarvelsGrantMan136", "test1234"},
	"shopping":       {"http://localhost:7770", "/customer/account/login/", "Email", "emma.lopez@gmail.com", "Password.123"},
	"shopping_admin": {"http://localhost:7780/admin", "", "Username", "admin", "admin1234"},
	"wikipedia":      {usual: "http://localhost:8888"},
	"map":            {usual: "http://localhost:3030"},
}

func (s site) signIn(base string) config.SignIn {
	return config.SignIn{
		URL:   base + s.loginPath,
		Steps: fmt.Sprintf(`type %q into the first %q field, type %q into the first "Password" field, press Enter`, s.user, s.field, s.secret),
	}
}

// placeholder stands for a site in the benchmark's URLs.
func placeholder(name string) string { return "__" + strings.ToUpper(name) + "__" }

// Sites holds the URL of each site that the user has, by its name.
type Sites map[string]string

// SitesOf checks the user's table. It takes the benchmark's placeholders as names too.
func SitesOf(given map[string]string) (Sites, error) {
	checked := Sites{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := strings.ToLower(strings.Trim(key, "_"))
		known, ok := sites[name]
		if !ok {
			return nil, fmt.Errorf("WebArena has no site %s; %s", sdk.Quote(key), suggest.Choices(name, slices.Sorted(maps.Keys(sites))))
		}
		base, ok := config.CompleteURL(strings.TrimSpace(given[key]))
		if u, err := url.Parse(base); !ok || err != nil || u.User != nil || u.RawQuery+u.Fragment != "" {
			return nil, fmt.Errorf("%s is not the address of a site; write one such as %s = %q", sdk.Quote(given[key]), name, known.usual)
		}
		checked[name] = strings.TrimRight(base, "/")
	}
	return checked, nil
}

// Check fails if one of the tasks is on a site that has no URL.
func (s Sites) Check(tasks []config.StudyTask) error {
	for _, t := range tasks {
		for name := range strings.SplitSeq(t.Tags[0], "+") {
			if s[name] == "" {
				return fmt.Errorf("the task %s needs the site %s; add %s = %q to webarena_sites, or choose other tasks with --tag or --task",
					t.ID, name, name, sites[name].usual)
			}
		}
	}
	return nil
}

func (s Sites) render(address string) string {
	for name, base := range s {
		address = strings.ReplaceAll(address, placeholder(name), base)
	}
	return address
}

func (s Sites) hosts() []string {
	return config.StartHosts(config.Task{Tabs: slices.Sorted(maps.Values(s))})
}
