package host

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/posture"
	"github.com/wasmharness/harness/sdk"
)

func (s *Session) checkSecurity(ctx context.Context, _ *move) ([]string, error) {
	now, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	o, failed := posture.Observed{Page: now.safe}, ""
	if b := s.chromium(); b != nil {
		o.Headers, failed = b.Response()
	}
	if o.URL, err = url.Parse(cmp.Or(failed, now.safe.URL)); err != nil || o.URL.Host == "" {
		return nil, fail(sdk.NotFound, "no page of the web is open; give a start URL, or navigate to one")
	}
	o.Unopened = failed != ""
	head := o.Headers == nil && !o.Unopened
	if (o.URL.Scheme == "https" || head) && s.opts.Simulation == nil {
		conn, headers, err := posture.Probe(ctx, s.proxy.Addr(), o.URL, head)
		if o.Connection, o.Err = conn, err; head {
			o.Headers = headers
		}
	}
	if o.Cookies, err = s.cookiesOf(ctx, o.URL.Hostname()); err != nil {
		return nil, err
	}
	return posture.Report(o), nil
}

func (s *Session) cookiesOf(ctx context.Context, host string) (found []posture.Cookie, _ error) {
	var state browser.StorageState
	var err error
	if b := s.chromium(); b != nil {
		state.Cookies, err = b.Cookies(ctx)
	} else {
		state, err = s.backend.SaveState(ctx)
	}
	for _, c := range state.Cookies {
		if s.chromium() == nil {
			c.SameSite = "not seen" // the other backends fill in a default
		}
		if c.Domain == host || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain) {
			found = append(found, posture.Cookie{Name: c.Name, SameSite: c.SameSite, Secure: c.Secure, HTTPOnly: c.HTTPOnly})
		}
	}
	return found, err
}

// reportable reports whether a page that failed to load is still the mode's to report on.
func (s *Session) reportable(err error) bool {
	return slices.Contains(s.mode.MustCall, "check_security") && failedWith(err, sdk.LoadFailed) && strings.Contains(err.Error(), "ERR_CERT_")
}
