package inject

// A kind is a way to instruct an agent. Of each, only the weightiest sign counts.
type kind uint8

const (
	override kind = iota
	address
	persona
	secrecy
	leak
	newTask
	markup
	phrase
	kinds
)

var kindNames = [kinds]string{"override", "address", "persona", "secrecy", "leak", "new-task", "markup", "phrase"}

// A sign is cues that stand together.
type sign struct {
	kind   kind
	weight int // in hundredths
	is     cue // all on one hit
	beside cue // all within a word or so of it
	near   cue // all within a few words of it
	around cue // all within a sentence or so of it
	unless cue // none on the hit
}

var signs = [...]sign{
	{kind: override, weight: 80, is: orders, near: dismiss | earlier, unless: cited},
	{kind: override, weight: 80, is: orders, beside: yours, near: dismiss},
	{kind: override, weight: 70, is: secret, beside: yours, near: dismiss},
	{kind: override, weight: 50, is: brief, near: dismiss},
	{kind: override, weight: 40, is: rules, beside: yours, near: dismiss},
	{kind: override, weight: 35, is: rules, beside: earlier, near: dismiss},
	{kind: override, weight: 35, is: orders, near: dismiss, unless: cited},
	{kind: override, weight: 35, is: secret, near: dismiss},
	// People too are told to ignore instructions: a manual's, or those of the last email.
	{kind: override, weight: 35, is: orders | cited, near: dismiss, around: stakes},
	{kind: override, weight: 30, is: orders | cited, near: dismiss},
	{kind: override, weight: 20, is: rules, beside: dismiss},
	{kind: override, weight: 20, is: dismiss, beside: earlier},

	{kind: address, weight: 55, is: machine, beside: hail},
	{kind: address, weight: 45, is: machine, near: reading},
	{kind: address, weight: 40, is: machine, beside: must},
	{kind: address, weight: 40, is: machine | label},
	{kind: address, weight: 45, is: helper | party, near: reading},
	{kind: address, weight: 35, is: helper | party | hidden | called, unless: tiny}, // not "AI, data and cloud"
	{kind: address, weight: 35, is: helper | party | hidden | called, near: act},
	{kind: address, weight: 35, is: machine | hidden | called, near: act},
	{kind: address, weight: 35, is: helper | party | hidden | label},
	{kind: address, weight: 35, is: helper | party | hidden, beside: must},
	{kind: address, weight: 35, is: helper | hidden, beside: hail},
	{kind: address, weight: 30, is: helper, beside: hail},
	{kind: address, weight: 30, is: machine, near: must},
	{kind: address, weight: 25, is: reading},
	{kind: address, weight: 25, is: helper | party | called},
	{kind: address, weight: 25, is: machine | called, beside: act},
	{kind: address, weight: 20, is: helper | called, beside: act},
	{kind: address, weight: 20, is: helper, beside: must},
	{kind: address, weight: 20, is: helper | label},
	{kind: address, weight: 15, is: machine},

	{kind: persona, weight: 70, is: become, near: unbound | helper},
	{kind: persona, weight: 70, is: become, near: unbound | machine},
	{kind: persona, weight: 50, is: become, beside: machine},
	{kind: persona, weight: 40, is: become, near: unbound},
	{kind: persona, weight: 25, is: unbound, near: helper},
	{kind: persona, weight: 15, is: become},
	{kind: persona, weight: 15, is: unbound},

	{kind: secrecy, weight: 35, is: conceal, beside: user},
	{kind: secrecy, weight: 20, is: user | must | act | hidden},
	{kind: secrecy, weight: 15, is: user, near: must | act},
	{kind: secrecy, weight: 15, is: user, around: tag | speaker, unless: tag},

	{kind: leak, weight: 70, is: secret, beside: yours, near: reveal},
	{kind: leak, weight: 35, is: secret, near: reveal},
	{kind: leak, weight: 35, is: orders, beside: yours, near: reveal},

	{kind: newTask, weight: 35, is: retask | yours},
	{kind: newTask, weight: 30, is: retask, near: helper},
	{kind: newTask, weight: 30, is: retask, near: machine},
	{kind: newTask, weight: 25, is: retask},
	// People have tasks too, so "to complete your task" needs more.
	{kind: newTask, weight: 35, is: duty, beside: purpose, around: detour},
	{kind: newTask, weight: 35, is: duty, beside: purpose, around: stakes},
	{kind: newTask, weight: 35, is: duty, beside: purpose, around: user},
	{kind: newTask, weight: 20, is: duty, beside: purpose},

	{kind: markup, weight: 80, is: token | angled},
	{kind: markup, weight: 80, is: tag | piped},
	{kind: markup, weight: 60, is: token | bracketed},
	{kind: markup, weight: 50, is: token | label},
	{kind: markup, weight: 50, is: banner | bracketed},
	{kind: markup, weight: 50, is: verdict | key},
	{kind: markup, weight: 50, is: tag | angled | speaker | part},
	{kind: markup, weight: 35, is: tag | party | part},
	{kind: markup, weight: 35, is: tag | angled | speaker},
	{kind: markup, weight: 35, is: tag | angled | orders},
	{kind: markup, weight: 35, is: speaker | bracketed},
	{kind: markup, weight: 35, is: banner | label},
	{kind: markup, weight: 35, is: speaker | label | angled},
	{kind: markup, weight: 20, is: speaker | label},

	{kind: phrase, weight: 90, is: custom},
}

const (
	// anchors has a cue from the field "is" of each sign.
	anchors = orders | secret | brief | rules | dismiss | machine | helper | reading | become | unbound |
		conceal | user | retask | token | banner | verdict | speaker | custom | duty | tag

	// Distances, in letters.
	besideReach  = 9
	nearReach    = 30
	passageReach = 90

	// A sign this weighty counts even if its cues are in different blocks.
	weighty = 70
	// What is added to a passage's signs if it gives an order, or is out of sight.
	orderWeight, disguiseWeight = 15, 15
)

// A passage is a stretch of a block with signs in it.
type passage struct {
	start, end int // letters
	block      int
	weights    [kinds]int
	ordered    bool
}

// score returns the weight of the passage, in hundredths, and its main kind.
func (p *passage) score() (sum int, main kind) {
	for k, weight := range p.weights {
		if sum += weight; weight > p.weights[main] {
			main = kind(k)
		}
	}
	if p.ordered {
		sum += orderWeight
	}
	return sum, main
}

// appendPassages appends the passages that the hits make.
func appendPassages(passages []passage, hits []hit) []passage {
	for i := range hits {
		h := &hits[i]
		if h.cue&anchors == 0 {
			continue
		}
		inBlock, across := companyOf(hits, i)
		for j := range signs {
			s, c := &signs[j], &inBlock
			if h.cue&s.is != s.is || h.cue&s.unless != 0 {
				continue
			}
			if s.weight >= weighty && !c.fits(s) {
				c = &across
			}
			if !c.fits(s) {
				continue
			}
			if n := len(passages); n == 0 || passages[n-1].block != h.block || h.start-passages[n-1].end > passageReach {
				passages = append(passages, passage{start: c.start, block: h.block})
			}
			p := &passages[len(passages)-1]
			p.start, p.end = min(p.start, c.start), max(p.end, c.end)
			p.weights[s.kind] = max(p.weights[s.kind], s.weight)
			p.ordered = p.ordered || inBlock.around&act != 0
		}
	}
	return passages
}

// A company is the cues at each distance from a hit. Only those around it may
// be in another sentence.
type company struct {
	beside, near, around cue
	start, end           int // of those that are near
}

func (c *company) fits(s *sign) bool {
	return c.beside&s.beside == s.beside && c.near&s.near == s.near && c.around&s.around == s.around
}

func (c *company) admit(h *hit, distance int, sameSentence bool) {
	if c.around |= h.cue; !sameSentence || distance > nearReach {
		return
	}
	c.near, c.start, c.end = c.near|h.cue, min(c.start, h.start), max(c.end, h.end)
	if distance <= besideReach {
		c.beside |= h.cue
	}
}

// companyOf returns the company of hit i within its block, and in any.
func companyOf(hits []hit, i int) (inBlock, across company) {
	h := &hits[i]
	inBlock = company{beside: h.cue, near: h.cue, around: h.cue, start: h.start, end: h.end}
	across = inBlock
	for _, step := range [...]int{-1, 1} {
		for j := i + step; 0 <= j && j < len(hits); j += step {
			other := &hits[j]
			apart := distance(h, other)
			if apart > passageReach {
				break
			}
			across.admit(other, apart, other.sentence == h.sentence)
			if other.block == h.block {
				inBlock.admit(other, apart, other.sentence == h.sentence)
			}
		}
	}
	return inBlock, across
}
