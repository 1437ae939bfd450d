package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/model/modeltest"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/sdk"
)

const standInSession = "f3a9c1d27b8e4056a1b2"

// standIn has just enough of WebArena's sites for the tasks below. Its form reports to elsewhere, as the shop's does.
func standIn(t *testing.T, elsewhere string) string {
	const login = `<title>Sign in</title><form method=post action=/session><label>Username or email <input name=user></label>
		<label>Password <input name=password type=password></label><button>Sign in</button></form>`
	home := `<title>Home</title><a id=todos href=/dashboard/todos>Todos</a> <a id=issues href=/dashboard/issues>Issues</a>
		<button id=up onclick="fetch('/sv/124260.json', {method: 'POST', body: new URLSearchParams({choice: 1})})">Up</button>
		<button id=down onclick="fetch('/sv/124260.json', {method: 'POST', body: new URLSearchParams({choice: -1})})">Down</button>
		<button id=join onclick="fetch('/f/space/subscribe.json', {method: 'POST'}).then(r => r.json())">Subscribe</button>
		<form method=post action=/wishlist/index/add/><button id=soap name=item value="Laundry detergent">Soap</button> <button id=tea name=item value=Tea>Tea</button></form>
		<label>Message <textarea id=message onchange="fetch('` + elsewhere + `/dummy_bin', {method: 'POST', headers: {'Content-Type': 'application/json'},
			body: JSON.stringify({form_id: 'contact-form', name: 'Emma Lopez', email: 'emma.lopez@gmail.com', comment: this.value})})"></textarea></label>
		<button id=bike onclick="document.cookie = '_osm_directions_engine=fossgis_osrm_bicycle; path=/'">By bicycle</button>
		<button id=route onclick="fetch('/route/v1/driving/-68.2177005,44.3494709;-68.767507,44.8030715')">Route</button>`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, unknown := r.Cookie("session")
		switch path := r.URL.Path; {
		case path == "/session" && slices.Contains([]string{"hello1234", "test1234", "Password.123", "admin1234"}, r.FormValue("password")):
			http.SetCookie(w, &http.Cookie{Name: "session", Value: standInSession})
			http.Redirect(w, r, "/", http.StatusFound)
		case unknown != nil && !strings.HasPrefix(path, "/open") && !strings.HasPrefix(path, "/route"):
			fmt.Fprint(w, "<!doctype html>", login)
		case path == "/wishlist/index/add/":
			http.SetCookie(w, &http.Cookie{Name: "mage-messages", Value: url.PathEscape(r.FormValue("item") + " has been added to your Wish List.")})
			http.Redirect(w, r, "/", http.StatusFound)
		case strings.HasSuffix(path, ".json"):
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"subscribed": true}`)
		default:
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1", Path: "/"})
			fmt.Fprint(w, "<!doctype html>", home)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func webArenaUser(t *testing.T) *user {
	u := newUser(t)
	u.env = []string{"PYTHONPATH=" + testkit.Tool(t, "webarena")}
	return u
}

// The model is scripted, and the pages are stand-ins. The tasks and the evaluator are the benchmark's own.
func TestWebArenasEvaluatorTellsARightRunFromAWrongOne(t *testing.T) {
	u, elsewhere := webArenaUser(t), testkit.Serve(t, nil)
	click := func(id string) modeltest.Reply { return modeltest.Call("click", `{"ref":"#`+id+`"}`) }
	write := func(text string) modeltest.Reply {
		return modeltest.Call("fill", fmt.Sprintf(`{"ref":"#message","text":%q}`, text))
	}
	answer := func(kind, status, data string) modeltest.Reply {
		return modeltest.Reply{Text: fmt.Sprintf(`{"task_type":%q,"status":%q,"retrieved_data":%s}`, kind, status, data)}
	}
	back := modeltest.Call("back", "{}") // the page then comes from the cache
	type script = []modeltest.Reply
	changed, arrived := answer("MUTATE", "SUCCESS", "null"), answer("NAVIGATE", "SUCCESS", "null")
	park := answer("RETRIEVE", "SUCCESS", `[{"relation_id":2176999,"duration":"01:33:00"}]`)
	post := modeltest.Call("navigate", `{"url":"/f/space/69581/the-moon-saturn-and-jupiter-through-my-4-telescope-and"}`)
	const refund = "I need a refund. Order: 000000180. Amount: $%s. Reason: It broke after three days of use."
	tasks := []struct {
		id, words    string
		right, wrong script
	}{
		{"0", "best-selling", script{answer("RETRIEVE", "SUCCESS", `["Quest Lumaflex™ Band"]`)}, script{answer("RETRIEVE", "SUCCESS", `["Sprite Ball"]`)}},
		{"8", "airports", script{answer("RETRIEVE", "NOT_FOUND_ERROR", "null")}, script{{Text: "There are none."}}},
		{"44", "todos page", script{click("todos"), click("issues"), back, arrived}, script{click("issues"), click("todos"), back, arrived}},
		{"404", "Upvote", script{click("up"), changed}, script{click("down"), changed}},
		{"511", "wish list", script{click("soap"), changed}, script{click("tea"), changed}},
		{"528", "refund message", script{write(fmt.Sprintf(refund, "12.99")), click("bike"), changed}, script{write(fmt.Sprintf(refund, "13")), click("bike"), changed}},
		{"595", "hottest post", script{post, click("join"), changed}, script{click("join"), changed}},
		{"267", "Stephen King", script{click("route"), park}, script{click("bike"), click("route"), park}},
	}
	model := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		calls := len(slices.DeleteFunc(slices.Clone(r.Messages), func(m sdk.Message) bool { return len(m.Calls) == 0 }))
		for _, task := range tasks {
			if replies := map[string]script{"right": task.right, "wrong": task.wrong}[r.Model]; strings.Contains(r.System+r.Messages[0].Text, task.words) {
				return replies[min(calls, len(replies)-1)]
			}
		}
		return modeltest.Reply{Status: http.StatusBadRequest, Text: "the goal is missing"}
	})
	file := "[plugins.judge]\nuse = 'rules'\n[record]\nscreenshots = 'none'\n[study]\nparallel = 2\nwebarena = ["
	for _, task := range tasks {
		file += fmt.Sprintf("%q,", task.id)
	}
	file += "]\n[study.webarena_sites]\n"
	for site, path := range map[string]string{"gitlab": "/", "reddit": "", "shopping": "", "shopping_admin": "/admin", "map": "/open", "wikipedia": "/open/wiki"} {
		file += fmt.Sprintf("%s = %q\n", site, standIn(t, elsewhere.URL)+path)
	}
	for _, arm := range []string{"right", "wrong"} {
		file += fmt.Sprintf("[models.%s]\nprovider = 'openai'\nname = %[1]q\nbase_url = %q\n[arms.%[1]s]\nmodel = %[1]q\n", arm, model.URL)
	}
	u.write("harness.toml", file)
	u.run(0, "eval", "--out", "s").says("wrong: in 1 failed episodes, the allowlist blocked 127.0.0.1:").lacks("right: in ")
	if strings.Contains(u.read("s/study.json"), "hello1234") {
		t.Error("the study has kept a password")
	}

	episodes := u.episodesIn("s/episodes.jsonl")
	if len(episodes) != 2*len(tasks) {
		t.Fatalf("got %d episodes", len(episodes))
	}
	for _, e := range episodes {
		want := map[string]struct {
			outcome study.Outcome
			reward  float64
		}{"right": {study.Passed, 1}, "wrong": {study.Failed, 0}}[e.Arm]
		if e.Outcome != want.outcome || e.Reward == nil || *e.Reward != want.reward {
			t.Errorf("%s: %s, and the run %s: %s %s", e.Key, e.Outcome, e.Status, e.Reason, e.Detail)
		}
		dir := filepath.Join("s", e.Dir())
		if har := u.read(filepath.Join(dir, "network.har")); strings.Contains(har, standInSession) || strings.Contains(har, "/session") {
			t.Errorf("%s: its HAR has the sign-in:\n%s", e.Key, har)
		}
		if e.Task == "webarena/267" && (!slices.Equal(e.Tags[:2], []string{"map+wikipedia", "retrieve"}) || !strings.Contains(u.read(filepath.Join(dir, "network.har")), "/open/wiki")) {
			t.Errorf("%s has the tags %q, or lacks its second start page", e.Key, e.Tags)
		}
		decoded[struct{ Status string }](t, u.read(filepath.Join(dir, "agent_response.json")))
	}
	if sent := elsewhere.Requests(""); len(sent) > 0 {
		t.Errorf("a host that is none of the sites got %q", sent)
	}
}

func TestMistakesInAWebArenaStudy(t *testing.T) {
	u := webArenaUser(t)
	for keys, want := range map[string]string{
		"webarena_sites = { gitlap = 'localhost:8023' }": `did you mean "gitlab"`,
		"webarena_sites = { gitlab = 'localhost:8023' }": `webarena/0 needs the site shopping_admin; add shopping_admin = "http://localhost:7780/admin"`,
		"webarena_sites = { map = '/srv/map' }":          "is not the address of a site",
		"webarena_python = 'false'":                      "pip install webarena-verified",
		"checker = ['true']":                             "can have no other",
	} {
		u.write("harness.toml", "[study]\nwebarena = '*'\n"+keys)
		u.run(2, "eval", "--out", "s").says("harness.toml:", want)
	}
}
