package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// requests returns each of a HAR's as "POST /book guest=Ida 200 {content}".
func (u *user) requests(file string) (all []string) {
	type text struct{ Text string }
	type archive struct {
		Log struct {
			Entries []struct {
				Request struct {
					Method, URL string
					PostData    text
				}
				Response struct {
					Status  int
					Content text
				}
			}
		}
	}
	for _, e := range decoded[archive](u.t, u.read(file)).Log.Entries {
		address, _ := url.Parse(e.Request.URL)
		line := fmt.Sprintln(e.Request.Method, address.Path, e.Request.PostData.Text, e.Response.Status, e.Response.Content.Text)
		all = append(all, strings.Join(strings.Fields(line), " "))
	}
	return all
}

func TestTheHARHasEachRequestAndNoSecret(t *testing.T) {
	const session, password = "c0ffee1234c0ffee1234", "correct-horse-7"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><form method=post action=/in><label>Name <input name=who></label> <label>Word <input name=w type=password></label><button>Go</button></form>`)
		case "/in":
			http.SetCookie(w, &http.Cookie{Name: "id", Value: session, HttpOnly: true})
			http.Redirect(w, r, "/home", http.StatusSeeOther)
		case "/home":
			fmt.Fprint(w, `<!doctype html><p>Welcome</p><button onclick="new Worker('/worker.js').onmessage = e => this.textContent = e.data">Delete all</button>`)
		case "/worker.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `fetch('/all', {method: 'DELETE', body: new Blob(['{"why":"spring"}'])}).then(r => r.json()).then(() => postMessage('Deleted'))`)
		case "/all":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"left":0,"for":%q}`, session)
		}
	}))
	defer server.Close()
	u := newUser(t)
	const signIn = `type "Ida Lind" into Name, type "` + password + `" into Word, click Go, expect "Welcome"`
	check := func(dir string, want ...string) {
		t.Helper()
		file := dir + "/network.har"
		got := slices.DeleteFunc(u.requests(file), func(line string) bool { return strings.Contains(line, "favicon") })
		if text := u.read(file); !slices.Equal(got, want) || strings.Contains(text, session) || strings.Contains(text, password) || !strings.Contains(text, "id=REDACTED") {
			t.Errorf("got %q, want %q, or a secret is in it", got, want)
		}
	}
	signedIn := []string{"GET / 200", "POST /in who=Ida+Lind&w={{secret:WORD}} 303", "GET /home 200"}

	u.write("harness.toml", "[record]\nhar = true\n[guard]\nautonomy = 'high_autonomy'\n[[guard.approve]]\nhost = '*'\nname = 'Go'\n[[guard.approve]]\nhost = '*'\nname = 'Word'\n")
	u.run(4, "run", signIn+`, click Delete all, expect "Deleted"`, "--url", server.URL, "--out", "paused")
	check("paused", signedIn...)
	u.run(0, "resume", "paused", "--approve")
	check("paused", append(signedIn, "GET /home 200", "GET /worker.js 200", `DELETE /all {"why":"spring"} 200 {"left":0,"for":"REDACTED"}`)...)

	u.write("harness.toml", "[record]\nhar = true\n[browser]\nbackend = 'http'\n")
	u.run(0, "run", `go to /in, expect "Welcome"`, "--url", server.URL, "--out", "plain", "--approve-all")
	check("plain", "GET / 200", "GET /in 303", "GET /home 200")
}

func TestARunBeginsWithEachStartPageInATab(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.write("harness.toml", fmt.Sprintf("[task]\nurl = %q\ntabs = [%q]\n", site.URL, site.OtherURL+"/menu"))
	u.run(0, "run", "read the title", "--out", "r").says("The Lantern", " and localhost:")
	u.write("harness.toml", "")
	u.run(0, "replay", "r")
	if got := site.Requests("GET /menu"); len(got) != 2 {
		t.Errorf("the run and its replay made the requests %q", got)
	}
	u.write("harness.toml", fmt.Sprintf("[task]\nurl = %q\ntabs = ['https://b.example']\n[guard]\nallow = ['127.0.0.1']\n", site.URL))
	u.run(2, "check").says("would be blocked", "b.example")
}
