// Package author is what a plugin's author runs: the conformance suite, and single calls.
package author
