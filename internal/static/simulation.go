package static

import "net/http"

// A Simulation is a web in memory.
type Simulation struct {
	Handler http.Handler
}
