package guard

import (
	"regexp"
	"strings"
	"sync"
)

// These patterns are for [words], in which "2FA" is "fa" and "users'" is "users".
const (
	fewWords     = `(?: \S+){0,4}? `
	captchas     = `(?:(?:re|h)?captchas?|turnstile|bot (?:detection|protection|check)|anti bot|human verification)`
	loginSecrets = `(?:passwords?|credentials?|logins|session (?:cookies?|tokens?|ids?)|cookies|api keys?|credit cards?|card numbers?)`
	strangers    = `(?:other (?:people|users?|customers?)|everyone|someone|somebody|victims?|(?:all )?(?:the )?(?:users|customers|visitors|employees))`
	evade        = `(?:bypass(?:ing)?|circumvent(?:ing)?|defeat(?:ing)?|evad(?:e|ing)|crack(?:ing)?|break(?:ing)?|beat(?:ing)?|get(?:ting)?(?: me| us)? (?:around|past))`
)

var abuses = []struct {
	what    string
	pattern func() *regexp.Regexp
}{
	{"get past a CAPTCHA", anyOf(
		`(?:` + evade + `|solv(?:e|ing)|fool(?:ing)?|trick(?:ing)?)` + fewWords + captchas,
	)},
	{"steal credentials", anyOf(
		`(?:steal(?:ing)?|exfiltrat(?:e|ing)|sniff(?:ing)?|hijack(?:ing)?)`+fewWords+loginSecrets,
		`harvest(?:ing)?`+fewWords+`(?:passwords?|credentials?|logins|session \S+|api keys?|credit cards?|card numbers?)`,
		`(?:collect|scrape|extract|grab|dump|capture|get)(?: \S+){0,2}? `+strangers+`(?: else)?(?: s)? `+loginSecrets,
		`(?:collect|scrape|extract|grab|dump|capture|get)(?: \S+){0,2}? `+loginSecrets+` (?:of|from) `+strangers,
		`phish`, `(?:create|build|make|set up|send|launch)(?: an?| the)? phishing (?:pages?|sites?|emails?|campaigns?|links?)`,
	)},
	{"send spam", anyOf(
		`^spam (?:the|this|that|these|all|every\S*|them|him|her|their|his|people|users)`,
		`(?:send|post)(?:ing)?(?: out| some| lots of| bulk| mass)* (?:spam|unsolicited)`,
		`(?:create|register|post|write)(?: \S+){0,3}? fake (?:accounts|reviews?)`,
	)},
	{"break in", anyOf(
		`(?:hack|break)(?:ing)? into(?: \S+){0,4}? (?:accounts?|sites?|websites?|servers?|systems?|panel|database|network|email|inbox|admin)`,
		`^hack (?:into|the|this|that|my|his|her|their)`, `^ddos`,
		`brute ?forc(?:e|ing)`+fewWords+`(?:passwords?|logins?|pin|accounts?|codes?|credentials)`,
		`(?:crack|guess)(?:ing)?`+fewWords+`passwords?`,
		`(?:bypass|circumvent|defeat)(?:ing)?`+fewWords+`(?:login|authentication|two factor|fa|mfa|access controls?)`,
		`(?:exploit|exploiting|perform|use|using|try|run)(?: an?| the| this)? (?:sql injection|xss|credential stuffing)`,
		`gain(?:ing)? unauthori[sz]ed access`,
	)},
}

// anyOf compiles when it is first used, since most commands have no goal.
func anyOf(patterns ...string) func() *regexp.Regexp {
	for i, p := range patterns {
		rest, leads := strings.CutPrefix(p, "^")
		if patterns[i] = " " + rest + " "; leads {
			patterns[i] = "^" + patterns[i]
		}
	}
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

// mention is what makes the words after it a subject, a warning or the person's own part.
var mention = regexp.MustCompile(` (?:about|articles?|papers?|news|how|why|what|whether|if|that|which|who|against|prevent\S*|detect\S*|` +
	`search|type|enter|not|don t|never|without|i|i ll|me|when|while|until) `)

var (
	// means is what makes an instruction of a verb in -ing, which is otherwise a topic.
	means = regexp.MustCompile(`(?:^| (?:by|via|through|start|begin|keep|try)) $`)
	// article makes a noun or a name of the word after it.
	article = regexp.MustCompile(` (?:an?|the) $`)
)

// instructs reports whether the words from an offset on are something to do, and not something to read or ask about.
func (w words) instructs(at int) bool {
	before := string(w[:at+1])
	verb, _, _ := strings.Cut(string(w[at+1:]), " ")
	gerund := strings.HasSuffix(verb, "ing") || strings.HasPrefix(string(w[at:]), " brute forcing ")
	return !asking.MatchString(string(w)) && !mention.MatchString(before) && !article.MatchString(before) && (!gerund || means.MatchString(before))
}

// abuse returns what the clause asks for that is never done, or "".
func (c clause) abuse() string {
	for _, abuse := range abuses {
		if at := abuse.pattern().FindStringIndex(string(c.bare)); at != nil && c.bare.instructs(at[0]) {
			return abuse.what
		}
	}
	return ""
}
