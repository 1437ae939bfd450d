package static

import (
	"net/url"
	"testing"

	"github.com/wasmharness/harness/internal/browser"
)

func TestACookieStaysInItsPartition(t *testing.T) {
	c := &Context{jar: newJar()}
	own := browser.Cookie{Name: "own", Value: "1", Domain: "www.a.example", Path: "/", Secure: true, PartitionKey: "https://a.example", CrossSiteAncestor: new(false)}
	embedded := browser.Cookie{Name: "embedded", Value: "1", Domain: "www.a.example", Path: "/", Secure: true, PartitionKey: "https://b.example"}
	if err := c.LoadState(browser.StorageState{Cookies: []browser.Cookie{embedded, own}}); err != nil {
		t.Fatal(err)
	}
	if sent := c.jar.Cookies(&url.URL{Scheme: "https", Host: "www.a.example", Path: "/"}); len(sent) != 1 || sent[0].Name != "own" {
		t.Errorf("the site would get %v", sent)
	}
	saved, _ := c.SaveState(t.Context())
	if got := saved.Cookies; len(got) != 2 || got[0].PartitionKey != embedded.PartitionKey || got[1].PartitionKey != own.PartitionKey {
		t.Errorf("saved %+v", got)
	}
}
