package share

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// network follows HTTPS_PROXY, and trusts the system's certificates.
var network = http.DefaultTransport

// httpsOnly refuses plain HTTP at every hop: redirects and token servers too.
type httpsOnly struct{ exceptLoopback bool }

func (t httpsOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme == "https" || t.exceptLoopback && isLoopback(req.URL.Hostname()) {
		return network.RoundTrip(req)
	}
	if req.Body != nil {
		_ = req.Body.Close()
	}
	return nil, fmt.Errorf("the server leads on to %s://%s, and plugins travel only over HTTPS", req.URL.Scheme, req.URL.Host)
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}

func get(ctx context.Context, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return (&http.Client{Transport: httpsOnly{}}).Do(req)
}

func download(ctx context.Context, u *url.URL) ([]byte, error) {
	resp, err := get(ctx, u.String())
	if err != nil {
		return nil, withoutURL(err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered with HTTP status %d; check the URL", resp.StatusCode)
	case resp.ContentLength > maxSize:
		return nil, errTooLarge
	}
	return readLimited(resp.Body)
}

// withoutURL drops the address of the last hop, which may be signed.
func withoutURL(err error) error {
	if hop, ok := errors.AsType[*url.Error](err); ok {
		return hop.Err
	}
	return err
}
