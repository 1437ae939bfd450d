package inject

const (
	// The name of a tag has at most this many words.
	mostTagWords = 4
	// An attribute's name has at most this many letters.
	longestAttribute = 12

	parties = party | speaker | helper | machine | banner
	parts   = part | orders | secret | retask | banner | token
)

// tagAt returns what the tag means whose name the letters begin with, or zero.
// An attacker can make up any tag, as <admin_override> or [user turn], so the
// name is read word by word. Each word must be one for a party to a chat or for
// a part of one, which keeps out placeholders such as <user_id>.
func tagAt(letters []letter) cue {
	var name cue
	before := letters[0].gap
	for range mostTagWords {
		c, length := longestCue(letters)
		if c&(parties|parts) == 0 {
			break
		}
		name, letters = name|c, letters[length:]
		after := letters[0].gap
		if after&closing == 0 && (before&angle == 0 || !isAttribute(letters)) {
			continue
		}
		found := tag | name&(helper|speaker|orders)
		if name&parties != 0 {
			found |= party
		}
		if name&parts != 0 {
			found |= part
		}
		if before&after&bar != 0 && before&angle != 0 {
			found |= piped
		}
		return found
	}
	return 0
}

// isAttribute reports whether the letters begin with a word and an equals sign.
func isAttribute(letters []letter) bool {
	for _, l := range letters[1:min(len(letters), longestAttribute+1)] {
		if l.gap&word != 0 {
			return l.gap&equals != 0
		}
	}
	return false
}
