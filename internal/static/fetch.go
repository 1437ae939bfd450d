package static

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"crypto/tls"

	"github.com/wasmharness/harness/internal/allowlist"
	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/pdf"
	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/internal/version"
	"github.com/wasmharness/harness/sdk"
)

const (
	maxBody      = 8 << 20 // after decompression
	maxHeader    = 256 << 10
	maxRedirects = 20
)

// A request is for a page. One with a content type is a POST.
type request struct {
	url         *url.URL
	contentType string
	body        []byte
	from        *url.URL // the page that it is made from, if any
}

// A response is a page as it came, in UTF-8.
type response struct {
	url     *url.URL
	status  int
	markup  string
	refresh string
	posted  bool
}

// A refusal is the guard's reason for not allowing a page.
type refusal struct{ error }

// errNoContent is for an answer that leaves the page as it is.
var errNoContent = errors.New("no content")

// errWriteRefused means that the gate refused a write. The host gets the reason from the gate.
var errWriteRefused = errors.New("kept back")

func blankURL() *url.URL { return &url.URL{Scheme: "about", Opaque: "blank"} }

// fetch follows redirects for as long as hops last, and has the guard rule on each.
func (c *Context) fetch(ctx context.Context, req request, hops *int) (*response, error) {
	for first := *hops; *hops >= 0; *hops-- {
		if err := c.opts.CheckPage(req.url.String()); err != nil {
			return nil, refusal{err}
		}
		if req.url.Scheme == "about" {
			return &response{url: blankURL()}, nil
		}
		write, admitted := c.admit(req, *hops < first)
		if !admitted {
			return nil, errWriteRefused
		}
		answer, err := c.send(ctx, req)
		if write != nil && err != nil {
			write.Failed()
		} else if write != nil {
			write.Answered(answer.StatusCode, nil)
		}
		if err != nil {
			return nil, err
		}
		location := answer.Header.Get("Location")
		if location == "" || !slices.Contains([]int{301, 302, 303, 307, 308}, answer.StatusCode) {
			return c.receive(ctx, req, answer)
		}
		answer.Body.Close()
		next, err := dom.ResolveURL(req.url, location)
		if err != nil {
			return nil, loadFailure(req.url, "it redirects to %s, which is not a URL", fail.Quote(location))
		}
		req.url, next.Fragment = next, cmp.Or(next.Fragment, req.url.Fragment)
		if answer.StatusCode < http.StatusTemporaryRedirect {
			req.contentType, req.body = "", nil
		}
	}
	return nil, loadFailure(req.url, "it redirects more than %d times", maxRedirects)
}

func (c *Context) send(ctx context.Context, req request) (*http.Response, error) {
	out, err := http.NewRequestWithContext(ctx, http.MethodGet, req.url.String(), bytes.NewReader(req.body))
	if err != nil {
		return nil, loadFailure(req.url, "%v", err)
	}
	out.Header.Set("User-Agent", "harness/"+version.String())
	out.Header.Set("Accept", "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.8")
	if req.contentType != "" {
		out.Method = http.MethodPost
		out.Header.Set("Content-Type", req.contentType)
		out.Header.Set("Origin", origin(req.from))
	}
	if req.from != nil && origin(req.from) == origin(req.url) {
		out.Header.Set("Referer", origin(req.from)+req.from.RequestURI())
	}
	for _, cookie := range c.jar.Cookies(req.url) {
		out.AddCookie(cookie)
	}
	c.did.Requests++
	answer, err := c.opts.Trace.RoundTrip(c.transport, out)
	if err != nil {
		return nil, c.explain(req.url, err)
	}
	c.jar.SetCookies(req.url, answer.Cookies())
	return answer, nil
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// explain prefers the proxy's reason for a failure, since the HTTP client knows only that the connection closed.
func (c *Context) explain(u *url.URL, err error) error {
	reason := c.opts.ProxyFailure(u.Host)
	if errors.Is(reason, allowlist.ErrRefused) {
		return refusal{reason}
	}
	if _, bad := errors.AsType[*tls.CertificateVerificationError](err); bad {
		return loadFailure(u, "%s; %s", fail.Quote(err.Error()), browser.TrustAdvice)
	}
	return loadFailure(u, "%s", fail.Quote(cmp.Or(reason, err).Error()))
}

func (c *Context) receive(ctx context.Context, req request, answer *http.Response) (*response, error) {
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusNoContent || answer.StatusCode == http.StatusResetContent {
		return nil, errNoContent
	}
	if answer.StatusCode >= http.StatusBadRequest {
		c.active.note(fmt.Sprintf("http: %d %s", answer.StatusCode, fail.Quote(req.url.String())))
	}
	if err := checkReadable(answer.Header); err != nil {
		return nil, loadFailure(req.url, "%v", err)
	}
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxBody+1))
	if err != nil {
		return nil, loadFailure(req.url, "its answer broke off: %s", fail.Quote(err.Error()))
	}
	if len(body) > maxBody {
		return nil, loadFailure(req.url, "it is larger than %d MiB, which is the limit without the chromium backend", maxBody>>20)
	}
	markup, err := toMarkup(ctx, body, answer.Header.Get("Content-Type"))
	if err != nil {
		return nil, loadFailure(req.url, "%v", err)
	}
	return &response{url: req.url, status: answer.StatusCode, markup: markup, refresh: answer.Header.Get("Refresh"), posted: req.contentType != ""}, nil
}

func loadFailure(u *url.URL, format string, args ...any) error {
	return fail.New(sdk.LoadFailed, "%s could not be loaded: %s", fail.Quote(u.String()), fmt.Sprintf(format, args...))
}

// What follows turns an answer's bytes into markup in UTF-8.

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func isHTML(media string) bool { return media == "text/html" || media == "application/xhtml+xml" }

func checkMedia(media string) error {
	isData := strings.HasSuffix(media, "/json") || strings.HasSuffix(media, "+json") || strings.HasSuffix(media, "xml")
	if strings.HasPrefix(media, "text/") || strings.HasPrefix(media, "application/") && isData || media == pdf.MediaType {
		return nil
	}
	return fmt.Errorf("it is %s, and only HTML, text and PDF can be read without the chromium backend", fail.Quote(media))
}

// checkReadable refuses an answer by its header, before the body is read.
func checkReadable(header http.Header) error {
	if coding := header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return fmt.Errorf("it is compressed as %s, though only gzip was offered; the chromium backend may read it", fail.Quote(coding))
	}
	if media := mediaType(header.Get("Content-Type")); media != "" {
		return checkMedia(media)
	}
	return nil
}

func toMarkup(ctx context.Context, body []byte, contentType string) (string, error) {
	media := cmp.Or(mediaType(contentType), mediaType(http.DetectContentType(body)))
	if err := checkMedia(media); err != nil {
		return "", err
	}
	if media == pdf.MediaType {
		return pdf.HTML(ctx, body), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encodingOf(body, contentType, isHTML(media)).NewDecoder()), body)
	if err != nil || isHTML(media) {
		return string(text), err
	}
	return "<pre>\n" + html.EscapeString(string(text)), nil
}

// encodingOf returns the encoding that the header or a <meta> tag names, or else a guess.
func encodingOf(body []byte, contentType string, hasTags bool) encoding.Encoding {
	var markup []byte
	if hasTags {
		markup = body
	}
	// The library returns these two only as its own guess, which goes by the first 1,024 bytes alone.
	named, _, _ := charset.DetermineEncoding(markup, contentType)
	switch {
	case named != charmap.Windows1252 && named != encoding.Nop:
		return named
	case utf8.Valid(body):
		return unicode.UTF8
	}
	return charmap.Windows1252
}
