// Package secret masks keys, tokens and passwords in text, in two ways.
//
// Mask is for source that is stored, and is precise: it knows a secret by its
// shape or by the name that it is given, and the code parses as it did before.
// MaskSource and MaskText are for what leaves the machine. They also mask
// whatever is not plainly words, a path, a small number or a format. A password
// that is a plain word, with nothing telling near it, is found by neither.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Version changes whenever Mask may give another result for the same text.
// It is part of cache keys.
const Version = "2"

const (
	redacted = "REDACTED"

	minKnown   = 8       // a shorter value would match ordinary code
	maxName    = 80      // bytes of a name, on each side of its keyword
	maxBare    = 256     // bytes of a value without quotes
	maxLiteral = 8 << 10 // bytes of a quoted value
	maxPasses  = 8
)

// Mask returns text with each secret replaced by the word REDACTED. The known
// values are masked as well, unless they are shorter than 8 bytes. Masking
// twice is the same as masking once, and text with no secret is not copied.
func Mask(text string, known ...string) string {
	return settle(text, func(s scanner) string {
		s.scan(onSecret)
		for _, value := range known {
			s.exact(value)
		}
		return s.replace()
	})
}

// settle repeats a pass until it changes nothing, since masking one secret can
// change how its neighbour reads.
func settle(text string, pass func(scanner) string) string {
	for range maxPasses {
		masked := pass(scanner{text: text})
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

// A scanner collects the secrets of one text.
type scanner struct {
	text    string
	found   []span
	nameEnd int // names before this offset have been judged
	line    lineState

	// The rest is for text that leaves the machine.
	hintEnd    int               // as nameEnd, for the names in context.go
	phraseEnds map[*phrase]int   // how far each has been looked for
	isName     func(string) bool // whether the code has such a name; nil in plain text
	runs       []run             // of the chunk in hand, kept to save allocations
}

type span struct{ start, end int }

// A trigger is a set of rules that are worth trying at some offset.
type trigger uint16

const (
	onShape trigger = 1 << iota
	onName
	onURL
	onDSN
	onScheme
	onBlock
	onTwilio
	onEntra
	onHint

	onSecret = onHint - 1 // all the rules of Mask
)

const slotBits = 14

// slot hashes the low three bytes of window, ignoring case.
func slot(window uint32) uint32 { return (window | 0x202020) << 8 * 0x9E3779B1 >> (32 - slotBits) }

// triggers holds the rules that can start with any three bytes.
var triggers = func() (table [1 << slotBits]trigger) {
	add := func(t trigger, starts ...string) {
		for _, s := range starts {
			table[slot(uint32(s[0])<<16|uint32(s[1])<<8|uint32(s[2]))] |= t
		}
	}
	for _, sh := range shapes {
		add(onShape, sh.prefix)
	}
	add(onName, keywords...)
	for _, h := range slices.Concat(hints[:]...) {
		add(onHint, h.text)
	}
	add(onURL, "://")
	add(onDSN, "@tcp(", "@unix(")
	add(onScheme, "bearer", "basic", "token")
	add(onBlock, "PRIVATE KEY")
	add(onEntra, "7Q~", "8Q~")
	for i := range len(hexDigits) {
		add(onTwilio, "SK"+hexDigits[i:i+1], "AC"+hexDigits[i:i+1])
	}
	return table
}()

func (s *scanner) scan(rules trigger) {
	for i := 0; ; i++ {
		var t trigger
		if i, t = nextTrigger(s.text, i, rules); t == 0 {
			return
		}
		if t&onScheme != 0 {
			s.scheme(i)
		}
		if t&onName != 0 {
			s.named(i)
		}
		if t&onHint != 0 {
			s.hinted(i)
		}
		if t&onURL != 0 {
			s.url(i)
		}
		if t&onDSN != 0 {
			s.dsn(i)
		}
		if t&onBlock != 0 {
			s.block(i)
		}
		if t&onTwilio != 0 {
			s.twilio(i)
		}
		if t&onEntra != 0 {
			s.entra(i)
		}
		if t&onShape != 0 {
			i = max(i, s.shape(i)-1)
		}
	}
}

// nextTrigger is the loop that sees every byte. Inlined, it would have to
// share its registers.
//
//go:noinline
func nextTrigger(text string, from int, rules trigger) (int, trigger) {
	if from+2 >= len(text) {
		return 0, 0
	}
	window := uint32(text[from])<<8 | uint32(text[from+1])
	rest := text[from+2:]
	for i := range len(rest) {
		window = window<<8 | uint32(rest[i])
		if t := triggers[slot(window)] & rules; t != 0 {
			return from + i, t
		}
	}
	return 0, 0
}

// exact finds a known value wherever it does not overlap an earlier mask.
func (s *scanner) exact(value string) {
	if len(value) < minKnown {
		return
	}
	for end := 0; ; {
		n := strings.Index(s.text[end:], value)
		if n < 0 {
			return
		}
		start := end + n
		end = start + len(value)
		around := s.text[max(0, start-len(redacted)+1):min(len(s.text), end+len(redacted)-1)]
		if !strings.Contains(around, redacted) {
			s.add(start, end)
		}
	}
}

func (s *scanner) add(start, end int) {
	if start < end && s.text[start:end] != redacted {
		s.found = append(s.found, span{start, end})
	}
}

// replace writes the text without the secrets found, which may overlap.
func (s *scanner) replace() string {
	if len(s.found) == 0 {
		return s.text
	}
	slices.SortFunc(s.found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s.text))
	done := 0
	for i := 0; i < len(s.found); {
		start, end := s.found[i].start, s.found[i].end
		for i++; i < len(s.found) && s.found[i].start < end; i++ {
			end = max(end, s.found[i].end)
		}
		out.WriteString(s.text[done:start])
		redact(&out, s.text[start:end])
		done = end
	}
	out.WriteString(s.text[done:])
	return out.String()
}

// redact writes REDACTED for each stretch of value between the bytes that
// shape the code around it. Escapes such as \x41 spell the secret, so they go.
func redact(out *strings.Builder, value string) {
	hidden := false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\' && i+1 < len(value) && in(value[i+1], "nrt\\$\"'`\r\n"):
			out.WriteString(value[i : i+2])
			i++
			hidden = false
		case in(c, "\"'`\r\n"), c == '\\' && i+1 == len(value):
			out.WriteByte(c)
			hidden = false
		case !hidden:
			out.WriteString(redacted)
			hidden = true
		}
	}
}
