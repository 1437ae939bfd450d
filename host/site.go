package host

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode/utf8"
)

// A site is a local folder, served on loopback.
type site struct {
	address string
	port    int
	folder  http.Dir
	server  http.Server
}

const loopback = "127.0.0.1"

// serve takes any free port for zero.
func serve(folder string, port int) (*site, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback), Port: port})
	if err != nil {
		return nil, fmt.Errorf("serving %s: %w", folder, err)
	}
	s := &site{address: listener.Addr().String(), port: listener.Addr().(*net.TCPAddr).Port, folder: http.Dir(folder)}
	s.server = http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }()
	return s, nil
}

// url returns the URL of a path in the folder. A whole URL stays as it is.
func (s *site) url(page string) string {
	if strings.HasPrefix(page, "http://") || strings.HasPrefix(page, "https://") {
		return page
	}
	return "http://" + s.address + "/" + strings.TrimPrefix(strings.TrimPrefix(page, "./"), "/")
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Hidden files hold keys and run records. Another Host is a page that has
	// pointed a name of its own at this port.
	name := path.Clean("/" + r.URL.Path)
	if r.Host != s.address || strings.Contains(name, "/.") {
		http.NotFound(w, r)
		return
	}
	if strings.HasSuffix(r.URL.Path, "/") {
		name = path.Join(name, "index.html")
	}
	if ext := path.Ext(name); ext != ".html" && ext != ".htm" || !s.servePage(w, name) {
		http.FileServer(s.folder).ServeHTTP(w, r)
	}
}

// servePage differs from the file server in two ways: index.html keeps its URL,
// and a page that is not UTF-8 is left to name its own charset.
func (s *site) servePage(w http.ResponseWriter, name string) bool {
	file, err := s.folder.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	page, err := io.ReadAll(file)
	if err != nil {
		return false
	}
	kind := "text/html"
	if utf8.Valid(page) {
		kind += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(page)
	return true
}

func (s *site) close() { _ = s.server.Close() }
