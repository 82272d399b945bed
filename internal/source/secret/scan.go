package secret

// This file tries all the rules in one pass over a text. A table says which rules
// can start with any three bytes, so most offsets cost one look-up.

import "slices"

// A ruleSet has a bit for each rule.
type ruleSet uint16

const (
	shapeRule ruleSet = 1 << iota
	bindingRule
	urlRule
	dsnRule
	authorizationRule
	privateKeyRule
	twilioRule
	entraRule
	phraseRule
	hintRule

	storedRules   = phraseRule - 1
	outboundRules = storedRules | hintRule
)

const slotBits = 14

// slot hashes the low three bytes of window, ignoring case.
func slot(window uint32) uint32 { return (window | 0x202020) << 8 * 0x9E3779B1 >> (32 - slotBits) }

// rulesBySlot has collisions, so each rule checks for itself that it applies.
var rulesBySlot = func() (table [1 << slotBits]ruleSet) {
	add := func(rule ruleSet, starts ...string) {
		for _, s := range starts {
			table[slot(uint32(s[0])<<16|uint32(s[1])<<8|uint32(s[2]))] |= rule
		}
	}
	for _, sh := range shapes {
		add(shapeRule, sh.prefix)
	}
	for _, h := range slices.Concat(hints[:]...) {
		add(hintRule|phraseRule, h.text)
	}
	for _, c := range hexDigits {
		add(twilioRule, "SK"+string(c), "AC"+string(c))
	}
	add(bindingRule, keywords...)
	add(urlRule, "://")
	add(dsnRule, "@tcp(", "@unix(")
	add(authorizationRule, "bearer", "basic", "token")
	add(privateKeyRule, "PRIVATE KEY")
	add(entraRule, "7Q~", "8Q~")
	return table
}()

// scan calls the rules directly and not through a table of functions, which would
// move the scanner to the heap.
func (s *scanner) scan(wanted ruleSet) {
	for i := 0; ; i++ {
		var rules ruleSet
		i, rules = nextCandidate(s.text, i, wanted)
		if rules == 0 {
			return
		}
		if rules&authorizationRule != 0 {
			s.findAuthorization(i)
		}
		if rules&bindingRule != 0 {
			s.findBinding(i)
		}
		if rules&hintRule != 0 {
			s.findHinted(i)
		}
		if rules&phraseRule != 0 {
			s.findCommands(i)
		}
		if rules&urlRule != 0 {
			s.findURLPassword(i)
		}
		if rules&dsnRule != 0 {
			s.findDSNPassword(i)
		}
		if rules&privateKeyRule != 0 {
			s.findPrivateKey(i)
		}
		if rules&twilioRule != 0 {
			s.findTwilioKey(i)
		}
		if rules&entraRule != 0 {
			s.findEntraSecret(i)
		}
		if rules&shapeRule != 0 {
			i = max(i, s.findShape(i)-1)
		}
	}
}

// nextCandidate returns the next offset at which some of the wanted rules may apply,
// and those rules. It sees every byte, and is faster with registers of its own.
//
//go:noinline
func nextCandidate(text string, from int, wanted ruleSet) (int, ruleSet) {
	if from+2 >= len(text) {
		return 0, 0
	}
	window := uint32(text[from])<<8 | uint32(text[from+1])
	rest := text[from+2:]
	for i := range len(rest) {
		window = window<<8 | uint32(rest[i])
		if rules := rulesBySlot[slot(window)] & wanted; rules != 0 {
			return from + i, rules
		}
	}
	return 0, 0
}
