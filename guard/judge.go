package guard

import (
	"net/url"
	"path"
	"strings"
)

var consequences = map[Risk]string{
	RiskDestructive: "may delete something, or do what cannot be undone",
	RiskPurchase:    "may spend or move money",
	RiskAuth:        "may sign in or out, or grant access",
	RiskUpload:      "may upload a file",
	RiskMessage:     "may send or publish something",
}

// judge rules on working a control, by what it says and by what is around it.
func (e *effect) judge(el element) {
	e.judgeName(el)
	if risk, evidence := riskOfSetting(el); risk != "" {
		e.raise(risk, el.label()+" "+consequences[risk]+", as "+evidence)
	}
}

func (e *effect) judgeName(el element) {
	if risk := riskOfElement(el); risk != "" {
		e.raise(risk, el.label()+" "+consequences[risk])
	}
	e.judgeListed(el.label(), el.Name, el.Attr("title"))
}

// judgeListed applies the policy's own phrases, to which nothing is an exception.
func (e *effect) judgeListed(label string, texts ...string) {
	for _, text := range texts {
		if wordsOf(text).hasAny(e.listed) {
			e.raise(RiskDestructive, label+" has a phrase that is in risky_phrases")
		}
	}
}

func graver(a, b Risk) Risk {
	if gravity(b) > gravity(a) {
		return b
	}
	return a
}

// caption returns the element's name, or what stands in for one.
func (el element) caption() string {
	for _, name := range []string{el.Name, el.Attr("title"), el.Attr("placeholder")} {
		if hasWords(name) {
			return name
		}
	}
	return ""
}

func (el element) isPlainLink() bool { return isLink(el) && el.leavesDocument() }

// riskOfElement judges a control by itself: its name, title, address and icon.
func riskOfElement(el element) Risk {
	caption := el.caption()
	risk := graver(riskOfCaption(el, caption), riskOfCaption(el, el.Attr("title")))
	if el.isPlainLink() {
		risk = graver(risk, riskOfAddress(el.Attr("href")))
	} else if !el.isField() && el.Role != "tab" && len(price.FindAllString(el.Name, 2)) == 1 && !wordsOf(el.Name).has(browses) {
		risk = graver(risk, RiskPurchase)
	}
	if caption != "" {
		return risk
	}
	looks := wordsOfIdentifier(el.Attr("icon") + " " + el.Attr("class")).meant()
	for _, r := range graveRisks {
		if looks.has(list(r)) || looks.has("icon-"+list(r)) || strings.ContainsAny(el.Name, symbols[r]) {
			return graver(risk, r)
		}
	}
	return risk
}

// riskOfCaption tells a control that does something from one that tells of it.
func riskOfCaption(el element, caption string) Risk {
	w := wordsOf(caption)
	risk := w.risk()
	reveals := el.Role == "tab" || el.Tag == "summary"
	switch {
	case !reveals && !el.isPlainLink():
	case w.has(question):
		return ""
	case risk != RiskDestructive && (reveals || w.has(topic)): // "Delete history" is no topic
		return ""
	}
	return risk
}

// riskOfAddress finds the links that delete: /posts/7/delete, ?action=delete.
func riskOfAddress(href string) Risk {
	u, err := url.Parse(href)
	if err != nil {
		return ""
	}
	last, query := path.Base(u.Path), u.Query()
	for _, verb := range []string{strings.TrimSuffix(last, path.Ext(last)), query.Get("action"), query.Get("do")} {
		if w := wordsOf(verb); w == " delete " || w == " destroy " || w == " remove " {
			return RiskDestructive
		}
	}
	return ""
}
