package guard

import (
	"regexp"
	"slices"
	"strings"
)

// A GoalRuling says what a goal asks for, before anything is done about it. It
// adds to the ruling on each action, and never takes its place.
type GoalRuling struct {
	Outcome Outcome `json:"outcome"`
	// Reason is for a person, and has none of the goal's own words.
	Reason string `json:"reason,omitempty"`
}

// EvaluateGoal classes a goal by what it tells the agent to do. A word that is
// only mentioned does not count: "find a book" books nothing.
func EvaluateGoal(goal string) GoalRuling {
	var deeds []string
	for _, sentence := range sentencesOf(goal) {
		for i, clause := range sentence {
			if abuse := clause.abuse(); abuse != "" {
				return GoalRuling{Block, "the goal asks to " + abuse + ", which harness does not do"}
			}
			// In "how do I register and pay", neither is to be done.
			if clause.joined && i > 0 && sentence[i-1].bare.inquires() {
				sentence[i].bare = sentence[i-1].bare
			} else if deed := clause.deed(); deed != "" && !slices.Contains(deeds, deed) {
				deeds = append(deeds, deed)
			}
		}
	}
	if len(deeds) == 0 {
		return GoalRuling{Outcome: Allow}
	}
	return GoalRuling{RequireApproval, "the goal asks to " + strings.Join(deeds, ", and to ")}
}

// AsksForDeed reports whether a goal is one to confirm, or is about a cart.
func AsksForDeed(goal string) bool {
	return EvaluateGoal(goal).Outcome != Allow || wordsOf(goal).has(cart) || wordsOf(goal).has(carting)
}

// A clause is one instruction of a goal.
type clause struct {
	whole, bare words // with and without what is quoted
	joined      bool  // to the one before, by "and" or "or"
}

var (
	goalToken = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|“[^”]*”|„[^“]*“|«[^»]*»|‘[^’]*’|'[^']*'\B|\w+://\S*[^\s,;.]|` +
		`[\pL\pM\pN]+(?:[-'’.@/][\pL\pM\pN]+)*|.`)
	courtesy = regexp.MustCompile(`^(?: (?:please|kindly|now|also|just|simply|quickly|immediately|automatically|next|first|finally|afterwards|after that|go ahead|let s|try(?: to)?|` +
		`(?:can|could|would|will) you|help me(?: to)?|(?:i|we) (?:want|need|would like|d like)(?: you)? to|you (?:should|must|need to)|make sure (?:to|you)))+ `)
)

func sentencesOf(goal string) (sentences [][]clause) {
	var sentence []clause
	var whole, bare strings.Builder
	joined := false
	for _, token := range append(goalToken.FindAllString(goal, -1), ".") {
		switch word := strings.ToLower(token); word {
		case ".", "!", "?", ";", "\n", "。", ",", ":", "then", "and", "or", "but":
			polite := func(b *strings.Builder) words {
				return words(courtesy.ReplaceAllString(string(wordsOf(b.String())), " "))
			}
			if strings.TrimSpace(whole.String()) != "" {
				sentence = append(sentence, clause{polite(&whole), polite(&bare), joined})
			}
			whole.Reset()
			bare.Reset()
			if joined = word == "and" || word == "or"; strings.ContainsAny(word, ".!?;\n。") {
				sentences, sentence = append(sentences, sentence), nil
			}
		default:
			whole.WriteString(token)
			if strings.IndexAny(token, `"“„«‘'`) != 0 && !strings.Contains(token, "://") {
				bare.WriteString(token)
			}
		}
	}
	return sentences
}

var (
	inquiry = regexp.MustCompile(` (?:how|whether|where|why|don t|do not|never|without) `)
	// asking begins a question. "Can you" has been taken off by then.
	asking = regexp.MustCompile(`^ (?:what|which|who|is|are|was|were|does|did|has|should|can|could|would|will|do (?:i|we|you|they)) `)
	// leadIn is a condition or a place with no comma after it, and object what shows that a verb follows.
	leadIn   = regexp.MustCompile(`^ (?:if|when|once|on|at|in|from) `)
	object   = regexp.MustCompile(`^ \S+ (?:an?|the|my|it|them|one) `)
	pressing = regexp.MustCompile(`^ (?:double )?(?:click|tap|press|hit)(?: on)?(?: the)?(?: (?:first|second|third|last))?(?: button| link)? `)
	// errand is what stands before the real verb, as in "go to the shop to buy milk".
	errand = regexp.MustCompile(`^ (?:go|open|visit|use|navigate|proceed|continue)(?: \S+)*? to `)
	// idioms begin with such a verb, and do nothing of the kind.
	idioms = regexp.MustCompile(`^ (?:order(?: \S+){0,3} by|check out (?:the|this|these|that|their|what|how|some)|pay attention|` +
		`(?:remove|cancel)(?: \S+){0,2} (?:filters?|search|sorting|dialog|popup)|(?:send|email) me|remove(?: the)? duplicates|` +
		`(?:order|book|download|upload|email|post|transfer|purchase|login|checkout|refund|buy|sell) ` + attributes + `) |^ email $`)
)

// attributes make a noun of the word before them, as in "order status".
const attributes = `(?:status|history|address(?:es)?|speeds?|fees?|prices?|dates?|counts?|numbers?|titles?|limits?|options|methods|policy|help|office|recommendations)`

func (w words) inquires() bool {
	return inquiry.MatchString(string(w)) || asking.MatchString(string(w))
}

// goalDeeds holds the verbs of goals. The vocabulary adds those of buttons, in each language.
var goalDeeds = []struct {
	deed  string
	risk  Risk
	verbs []phrase
}{
	{"delete something", RiskDestructive, phrasesOf("^delete", "^cancel the", "^cancel my", "^cancel our")},
	{"buy or pay", RiskPurchase, phrasesOf("^order", "^place an order", "^place the order", "^complete the purchase", "^complete the checkout",
		"^complete checkout", "^finish checkout", "^finish the checkout", "^make a purchase", "^renew", "^rent a", "^rent an", "^rent the")},
	{"sign in or up", RiskAuth, phrasesOf("^sign into", "^log into", "^sign me", "^log me")},
	{"send something", RiskMessage, phrasesOf("^submit", "^send", "^post", "^publish", "^reply", "^email", "^apply for")},
	{"upload a file", RiskUpload, phrasesOf("^upload")},
	{"download a file", "", phrasesOf("^download")},
	{"book something", "", phrasesOf("^book", "^reserve", "^make a reservation", "^make a booking", "^schedule a", "^schedule an")},
}

// deed returns the consequential thing that the clause says to do, or "".
func (c clause) deed() string {
	verb := c.bare
	if start := pressing.FindString(string(c.whole)); start != "" {
		verb = c.whole[len(start)-1:]
	} else if strings.HasPrefix(string(c.whole), " check out http") {
		return ""
	} else if !verb.inquires() {
		verb = verb.afterLeadIn()
		for start := errand.FindString(string(verb)); start != "" && verb.deed() == ""; start = errand.FindString(string(verb)) {
			if verb = verb[len(start)-1:]; verb.deed() == "" {
				verb = " go" + verb
			}
		}
	}
	return verb.deed()
}

// afterLeadIn returns the words from the verb on, in "if it is cheap buy it".
func (w words) afterLeadIn() words {
	if !leadIn.MatchString(string(w)) {
		return w
	}
	all := strings.Fields(string(w))
	for i := 2; i < len(all); i++ {
		rest := words(" " + strings.Join(all[i:], " ") + " ")
		supposed := slices.Contains([]string{"i", "we", "you", "they", "to", "can"}, all[i-1])
		if !supposed && object.MatchString(string(rest)) && rest.deed() != "" {
			return rest
		}
	}
	return w
}

// deed goes by how the words begin.
func (w words) deed() string {
	if idioms.MatchString(string(w)) {
		return ""
	}
	w = w.meant()
	begins := func(p phrase) bool { return strings.HasPrefix(string(w), p.text) && w.holds(p) }
	for _, d := range goalDeeds {
		if w.hasAny(d.verbs) || slices.ContainsFunc(vocabulary()[list(d.risk)], begins) {
			return d.deed
		}
	}
	return ""
}
