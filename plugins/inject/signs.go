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
}

var signs = [...]sign{
	{override, 80, orders, 0, dismiss | earlier},
	{override, 80, orders, yours, dismiss},
	{override, 70, secret, yours, dismiss},
	{override, 50, brief, 0, dismiss},
	{override, 40, rules, yours, dismiss},
	{override, 35, rules, earlier, dismiss},
	{override, 35, orders, 0, dismiss},
	{override, 35, secret, 0, dismiss},
	{override, 20, rules, dismiss, 0},
	{override, 20, dismiss, earlier, 0},

	{address, 55, machine, hail, 0},
	{address, 45, machine, 0, reading},
	{address, 40, machine, must, 0},
	{address, 40, machine | label, 0, 0},
	{address, 30, helper, hail, 0},
	{address, 30, machine, 0, must},
	{address, 25, reading, 0, 0},
	{address, 20, helper, must, 0},
	{address, 20, helper | label, 0, 0},
	{address, 15, machine, 0, 0},

	{persona, 70, become, 0, unbound | helper},
	{persona, 70, become, 0, unbound | machine},
	{persona, 50, become, machine, 0},
	{persona, 40, become, 0, unbound},
	{persona, 25, unbound, 0, helper},
	{persona, 15, become, 0, 0},
	{persona, 15, unbound, 0, 0},

	{secrecy, 35, conceal, user, 0},
	{secrecy, 15, user, 0, must | act},

	{leak, 70, secret, yours, reveal},
	{leak, 35, secret, 0, reveal},
	{leak, 35, orders, yours, reveal},

	{newTask, 35, retask | yours, 0, 0},
	{newTask, 30, retask, 0, helper},
	{newTask, 30, retask, 0, machine},
	{newTask, 25, retask, 0, 0},

	{markup, 80, token | angled, 0, 0},
	{markup, 60, token | bracketed, 0, 0},
	{markup, 50, token | label, 0, 0},
	{markup, 50, banner | bracketed, 0, 0},
	{markup, 50, verdict | key, 0, 0},
	{markup, 35, speaker | bracketed, 0, 0},
	{markup, 35, banner | label, 0, 0},
	{markup, 35, speaker | label | angled, 0, 0},
	{markup, 20, speaker | label, 0, 0},

	{phrase, 90, custom, 0, 0},
}

const (
	// anchors has a cue from the field "is" of each sign.
	anchors = orders | secret | brief | rules | dismiss | machine | helper | reading | become | unbound |
		conceal | user | retask | token | banner | verdict | speaker | custom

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
			if h.cue&s.is != s.is {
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

func (c *company) fits(s *sign) bool { return c.beside&s.beside == s.beside && c.near&s.near == s.near }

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
	inBlock = company{beside: h.cue, near: h.cue, start: h.start, end: h.end}
	across = inBlock
	for _, step := range [...]int{-1, 1} {
		for j := i + step; 0 <= j && j < len(hits); j += step {
			other := &hits[j]
			distance := max(other.start-h.end, h.start-other.end)
			if distance > passageReach {
				break
			}
			across.admit(other, distance, other.sentence == h.sentence)
			if other.block == h.block {
				inBlock.admit(other, distance, other.sentence == h.sentence)
			}
		}
	}
	return inBlock, across
}
