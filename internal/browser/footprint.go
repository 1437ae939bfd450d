package browser

// A Footprint tells what a context has done that reaches beyond its pages.
type Footprint struct {
	// Writes counts the requests that may change something on a server, and
	// Stores the changes to local and session storage.
	Writes, Stores int
	// Fetches counts the requests that scripts have made, by any method.
	Fetches int
	// WritesBefore is what Writes was as the active tab's document arrived.
	WritesBefore int
	// Posted and Redirected say how the active tab came by its document.
	Posted, Redirected bool
}

// Footprint returns the counts so far.
func (c *Context) Footprint() Footprint {
	return locked(c, func() Footprint {
		f := c.footprint
		if c.active != nil {
			f.Posted, f.Redirected = c.active.main.posted, c.active.main.redirected
			f.WritesBefore = c.active.main.writesBefore
		}
		return f
	})
}

// countRequest leaves out beacons, which only report.
func (c *Context) countRequest(e requestEvent) {
	if e.Type == "Fetch" || e.Type == "XHR" {
		c.footprint.Fetches++
	}
	if method := e.Request.Method; method != "GET" && method != "HEAD" && method != "OPTIONS" && e.Type != "Ping" {
		c.footprint.Writes++
	}
}

func (c *Context) countStore(struct{}) { c.footprint.Stores++ }
