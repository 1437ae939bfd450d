package passage

import (
	"regexp"
	"strconv"
	"strings"
)

// A Quotation is quoted text in an answer, with the address that the answer gives for it, if any.
type Quotation struct{ Text, URL string }

var (
	quoted    = regexp.MustCompile(`\B"((?:[^"\\\n]|\\.)+)"|“([^”\n]+)”|„([^“”\n]+)[“”]|«([^»\n]+)»|「([^」\n]+)」|^\s*>\s*([^\s"“].*)`)
	address   = regexp.MustCompile(`https?://(?:[^\s<>"“”()\[\]]|\([^\s()]*\))+`)
	footnote  = regexp.MustCompile(`\[\^?(\d+)\]`)
	codeBlock = regexp.MustCompile("(?s)```.*?```")
)

// Quotations finds those in an answer. Each goes with the next address on its
// line, or else the one before it, its footnote's, or the one that the next line gives alone.
func Quotations(answer string) (found []Quotation) {
	lines := strings.Split(codeBlock.ReplaceAllString(answer, ""), "\n")
	for i, line := range lines {
		for _, at := range quoted.FindAllStringSubmatchIndex(line, -1) {
			text, end := quotedText(line, at)
			if address.FindString(text) == text {
				continue
			}
			url := firstAddress(line[end:])
			if before := address.FindAllString(line[:at[0]], -1); url == "" && before != nil {
				url = firstAddress(before[len(before)-1])
			}
			if mark := footnote.FindString(line[end:]); url == "" && mark != "" {
				url = footnoteAddress(lines[i+1:], mark)
			}
			if url == "" && i+1 < len(lines) && !quoted.MatchString(lines[i+1]) {
				url = firstAddress(lines[i+1])
			}
			found = append(found, Quotation{text, url})
		}
	}
	return found
}

func quotedText(line string, at []int) (text string, end int) {
	for group := 2; text == ""; group += 2 {
		if at[group] >= 0 {
			text, end = line[at[group]:at[group+1]], at[1]
		}
	}
	if url := address.FindStringIndex(text); url != nil && url[0] > 0 && strings.HasPrefix(strings.TrimSpace(line), ">") && strings.HasSuffix(line, text) {
		return strings.TrimRight(text[:url[0]], " (<—–-"), end - len(text) + url[0] // a block quote, with its source at the end
	}
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil {
		text = plain // as a view has it
	}
	return text, end
}

func firstAddress(text string) string { return strings.TrimRight(address.FindString(text), ".,;:!?*'") }

func footnoteAddress(lines []string, mark string) string {
	number := strings.Trim(mark, "[^]")
	for _, line := range lines {
		if line = strings.TrimLeft(line, " -*"); strings.HasPrefix(line, mark) || strings.HasPrefix(line, number+". ") {
			return firstAddress(line)
		}
	}
	return ""
}
