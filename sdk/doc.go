// Package sdk is the contract between the harness host and its plugins: the
// request and reply of each role, the page tree, and their encodings.
//
// A plugin is a pure function from a request to a reply. It has no browser,
// network, clock or keys, and no files but its own. When it needs something it
// returns an [Ask], and the host calls it again with the result.
//
// The contract grows only by addition: decoders skip the fields, states and
// attributes that they do not know. Package sdk/guest is the kit for writing
// a plugin in Go.
package sdk

// Contract is the version of the contract that this package describes.
const Contract = 2
