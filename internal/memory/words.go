package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// inTitle starts the second copy of a title's word. No word has it otherwise.
const inTitle = "§"

// termsOf returns what the index holds for an entry, each term between spaces.
// All of a note counts as its title.
func termsOf(e Entry) string {
	title := e.Title
	if e.Kind == Note {
		title = e.Text
	}
	_, address, _ := strings.Cut(e.URL, "://")
	terms := slices.Concat([]string{""}, indexWords(e.Title), indexWords(e.Text), indexWords(unescaped(address)), titled(indexWords(title)), []string{""})
	return strings.Join(terms, " ")
}

func titled(words []string) []string {
	marked := make([]string, len(words))
	for i, word := range words {
		marked[i] = inTitle + word
	}
	return marked
}

// words splits a text for searching. Where a script does not part its words,
// each pair of neighbouring characters stands for one.
func words(text string) (all []string) {
	for _, run := range runs(fold(text)) {
		if first, size := utf8.DecodeRuneInString(run); !unspaced(first) || size == len(run) {
			all = append(all, run)
			continue
		}
		for chars := []rune(run); len(chars) > 1; chars = chars[1:] {
			all = append(all, string(chars[:2]))
		}
	}
	return all
}

// indexWords adds to [words] the characters that can be sought alone.
func indexWords(text string) []string {
	all := words(text)
	for _, r := range text {
		if r >= utf8.RuneSelf && unspaced(r) && unicode.IsLetter(r) {
			all = append(all, fold(string(r)))
		}
	}
	return all
}

// runs returns the stretches of letters and digits, parted where spaced scripts meet others.
func runs(text string) (all []string) {
	start, wasUnspaced := -1, false
	for i, r := range text + " " {
		inWord, isUnspaced := isWordChar(r), unspaced(r)
		if start >= 0 && (!inWord || isUnspaced != wasUnspaced) {
			all, start = append(all, text[start:i]), -1
		}
		if inWord && start < 0 {
			start, wasUnspaced = i, isUnspaced
		}
	}
	return all
}

func isWordChar(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// unspaced includes Korean, which joins particles to its words.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// plainLetters holds those that Unicode does not take apart.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// fold removes the differences of case, accents, width and kind of kana.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var base rune
	return norm.NFC.String(plainLetters.Replace(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r == '\u00ad' || unicode.In(r, unicode.Variation_Selector, unicode.Join_Control):
			return -1
		case unicode.Is(unicode.Mn, r):
			// Elsewhere a mark makes another letter.
			if unicode.In(base, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew) {
				return -1
			}
		case 'ァ' <= r && r <= 'ヶ':
			r += 'ぁ' - 'ァ'
		}
		base = r
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))))
}
