package suggest

import (
	"strconv"
	"strings"
)

// Choices is the end of a message about a wrong name: the closest of the known
// ones, or else all of them.
func Choices(wrong string, known []string) string {
	if near := Closest(wrong, known); near != "" {
		return "did you mean " + strconv.Quote(near) + "?"
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "there are " + strings.Join(known, ", ")
}
