package guard

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Each file holds one language, as lines of "list: phrase, phrase". All the
// languages apply to every page, since a page need not say which it is in.
//
//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

// A list is a set of phrases in the vocabulary. Besides those below, each grave
// risk has one for the names of controls, and may have "icon-RISK" for pictures.
type list string

const (
	harmless list = "harmless" // phrases in which a risky word does not count
	question list = "question" // a link or a heading that explains an action
	topic    list = "topic"    // a link to a page about an action
	clears   list = "clears"   // verbs that destroy nothing when their object is in view
	view     list = "view"     // things that only shape what is shown
	yes      list = "yes"      // a button that agrees to what is said around it
	no       list = "no"       // one that backs out, or only looks
	commits  list = "commits"  // one that buys if there is a price nearby
	browses  list = "browses"  // one that has a price in it, yet buys nothing
	warns    list = "warns"    // text that says that something will be lost
	grants   list = "grants"   // text that asks for access
	card     list = "card"     // a payment field
	search   list = "search"   // a search field, or its button
	compose  list = "compose"  // a field for a message

	ordering list = "ordering" // a part of an address that orders, or leads to that
	ordered  list = "ordered"  // one that orders when it is written to
	checkout list = "checkout" // a checkout's title or heading
	cart     list = "cart"     // what a shop calls it
	carting  list = "carting"  // a control that changes what is in the cart
	onward   list = "onward"   // words that take such a control a step further
	idles    list = "idles"    // a control that has nothing to do with an order
	total    list = "total"    // the label of an order's sum
	reports  list = "reports"  // a part of an address that takes statistics, or gives reviews and stock
	delivery list = "delivery" // a field for an address
)

var vocabulary = sync.OnceValue(func() map[list][]phrase {
	lists := map[list][]phrase{}
	names, _ := fs.Glob(vocabularyFiles, "vocabulary/*.txt") // embedded, so it cannot fail
	for _, name := range names {
		data, _ := vocabularyFiles.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			if key, phrases, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(key, "#") {
				lists[list(key)] = append(lists[list(key)], phrasesOf(strings.Split(phrases, ",")...)...)
			}
		}
	}
	return lists
})

// graveRisks ask at any level of autonomy. The gravest is first.
var graveRisks = []Risk{RiskDestructive, RiskPurchase, RiskAuth, RiskUpload, RiskMessage}

// gravity orders risks. It is zero for all that are not grave.
func gravity(risk Risk) int {
	if i := slices.Index(graveRisks, risk); i >= 0 {
		return len(graveRisks) - i
	}
	return 0
}

// symbols are looked for anywhere in a name that has no words.
var symbols = map[Risk]string{RiskDestructive: "🗑", RiskPurchase: "💳", RiskUpload: "📎"}

// credentials holds the words that mark an argument's key as a credential's.
var credentials = phrasesOf(
	"password", "passcode", "token", "secret", "api key", "apikey", "auth", "authorization",
	"otp", "ssn", "card", "credit", "cvv",
)
