package share

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestParse(t *testing.T) {
	digest := "@sha256:" + Hash(nil)
	for from, want := range map[string]string{
		"registry.example.com/team/mine:1.0":     "registry mine registry.example.com/team/mine:1.0",
		"registry.example.com/mine":              "registry mine registry.example.com/mine:latest",
		"registry.example.com/mine:1" + digest:   "registry mine registry.example.com/mine" + digest,
		"oci://localhost:5000/mine:1":            "registry mine localhost:5000/mine:1",
		"[::1]:5000/mine:1":                      "registry mine [::1]:5000/mine:1",
		"oci://intranet/mine":                    "registry mine oci://intranet/mine:latest",
		"HTTPS://example.com/v1/mine.wasm?raw=1": "url mine https://example.com/v1/mine.wasm?raw=1",
		"mine/mine.wasm":                         "file mine mine/mine.wasm",
		"v1.2/mine.wasm":                         "file mine v1.2/mine.wasm",
		"../v1.2/mine":                           "file mine ../v1.2/mine",
		"C:/plugins/mine.wasm":                   "file mine C:/plugins/mine.wasm",
	} {
		place, err := Parse(from)
		kind := map[bool]string{true: "registry", false: "url"}[place.InRegistry()]
		if place.File() != "" {
			kind = "file"
		}
		if got := kind + " " + place.Name() + " " + place.String(); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", from, got, err, want)
		}
	}
	for _, from := range []string{
		"", "a\nb", "http://example.com/a.wasm", "https:///a", "registry.example.com/Mine",
		"https://ida:hunter2@example.com/a.wasm", "oci://ida:hunter2@registry.example.com/a", "ftp://ida:hunter2@example.com/a",
	} {
		if _, err := Parse(from); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", from, err)
		}
	}
}

func emptyCache(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}

// serve starts an HTTPS server that the package trusts.
func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	emptyCache(t)
	server := httptest.NewTLSServer(handler)
	network = server.Client().Transport
	t.Cleanup(func() {
		network = http.DefaultTransport
		server.Close()
	})
	return server
}

func wantRead(t *testing.T, from, want string) {
	t.Helper()
	if code, err := Read(t.Context(), from, Hash([]byte(want))); err != nil || string(code) != want {
		t.Errorf("got %q, %v; want %q", code, err, want)
	}
}

func TestTheCacheIsUsedOnlyWhileItIsWhole(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, "module")
	})
	wantRead(t, server.URL, "module")
	wantRead(t, server.URL, "module")
	file, _ := cacheFile(Hash([]byte("module")))
	if err := os.WriteFile(file, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(t.Context(), "", Hash([]byte("module"))); err == nil {
		t.Error("a damaged module was read")
	}
	wantRead(t, server.URL, "module")
	server.Close()
	wantRead(t, server.URL, "module")
	if wantRead(t, "", "module"); requests.Load() != 2 {
		t.Errorf("the server had %d requests, want 2", requests.Load())
	}
}

func TestAFileThatHasChangedIsRefusedAndOneThatHasGoneIsNot(t *testing.T) {
	emptyCache(t)
	file := filepath.Join(t.TempDir(), "a.wasm")
	if err := os.WriteFile(file, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRead(t, file, "old")
	if err := os.WriteFile(file, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Read(t.Context(), file, Hash([]byte("old")))
	if got, ok := errors.AsType[*MismatchError](err); !ok || *got != (MismatchError{file, Hash([]byte("old")), Hash([]byte("new"))}) {
		t.Errorf("got %v", err)
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	wantRead(t, file, "old")
}

func TestWhatAServerMayNotDo(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("plain HTTP was used") }))
	defer plain.Close()
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/a.wasm", http.StatusFound)
		case "/a.wasm":
			_, _ = io.WriteString(w, "module")
		case "/downgrade", "/v2/downgrade/manifests/latest":
			http.Redirect(w, r, plain.URL+"/?signature=hunter2", http.StatusFound)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<20))
			}
		case "/v2/image/manifests/latest":
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			_, _ = io.WriteString(w, `{"layers":[{"mediaType":"application/vnd.oci.image.layer.v1.tar"}]}`)
		case "/v2/huge/manifests/latest":
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			_, _ = io.WriteString(w, `{"layers":[{"mediaType":"application/wasm","size":1000000000000}]}`)
		default:
			http.NotFound(w, r)
		}
	})
	wantRead(t, server.URL+"/moved", "module")
	registry := strings.TrimPrefix(server.URL, "https://")
	for from, want := range map[string]string{
		server.URL + "/a.wasm":    "has the sha256 " + Hash([]byte("module")) + ", and not the expected " + Hash(nil),
		server.URL + "/gone":      "HTTP status 404",
		server.URL + "/endless":   "larger than 64 MiB",
		server.URL + "/downgrade": "only over HTTPS",
		registry + "/downgrade":   "only over HTTPS",
		registry + "/image":       "not a Wasm artifact",
		registry + "/huge":        "larger than 64 MiB",
	} {
		if _, err := Read(t.Context(), from, Hash(nil)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", from, err, want)
		}
	}
}
