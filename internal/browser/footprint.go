package browser

// A Footprint tells what a context has done that reaches beyond its pages.
type Footprint struct {
	// Writes counts the requests that may change something on a server, and
	// Stores the changes to local and session storage.
	Writes, Stores int
	// Posted and Redirected say how the active tab came by its document.
	Posted, Redirected bool
}

// Footprint returns the counts so far.
func (c *Context) Footprint() Footprint {
	return locked(c, func() Footprint {
		f := c.footprint
		if c.active != nil {
			f.Posted, f.Redirected = c.active.main.posted, c.active.main.redirected
		}
		return f
	})
}

// countWrite leaves out beacons, which only report.
func (c *Context) countWrite(e requestEvent) {
	if method := e.Request.Method; method != "GET" && method != "HEAD" && method != "OPTIONS" && e.Type != "Ping" {
		c.footprint.Writes++
	}
}

func (c *Context) countStore(struct{}) { c.footprint.Stores++ }
