package links

// This file encodes the records of a file.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// A state is what must be known of a file that is not loaded.
type state struct {
	key      record.FileKey // of its outline
	language string
	// spaces are those that it shares in, and marks those of all that it shares. Both are sorted.
	spaces []digest
	marks  string
}

const digestSize = 8

func (s *state) encode() string {
	var spaces []byte
	for _, d := range s.spaces {
		spaces = binary.BigEndian.AppendUint64(spaces, uint64(d))
	}
	b := slices.Concat(s.key.Hash[:], s.key.Recipe[:])
	return string(varint.AppendTexts(b, s.language, string(spaces), s.marks))
}

func decodeState(encoded string) (s state) {
	r := varint.Reader[string]{Rest: encoded}
	r.Fill(s.key.Hash[:])
	r.Fill(s.key.Recipe[:])
	s.language = r.Text()
	spaces := r.Text()
	s.spaces = make([]digest, 0, len(spaces)/digestSize)
	for ; len(spaces) >= digestSize; spaces = spaces[digestSize:] {
		s.spaces = append(s.spaces, digest(binary.BigEndian.Uint64([]byte(spaces[:digestSize]))))
	}
	s.marks = r.Text()
	return s
}

func (s *state) entry(path string) *record.Entry {
	return &record.Entry{Path: strings.Clone(path), Language: strings.Clone(s.language), Hash: s.key.Hash, Outline: s.key.Recipe}
}

// kindBits is the room for a link's kinds, below its weight.
const kindBits = 3

// A packedLink holds a link's kinds and weight.
type packedLink uint32

func (l Link) packed() packedLink { return packedLink(l.Weight)<<kindBits | packedLink(l.Kinds) }

func (p packedLink) kinds() Kinds { return Kinds(p % (1 << kindBits)) }

func (p packedLink) weight() int { return int(p >> kindBits) }

func (p packedLink) between(from, to string) Link {
	return Link{From: from, To: to, Kinds: p.kinds(), Weight: p.weight()}
}

func encodeNumber(n uint32) string { return string(binary.AppendUvarint(nil, uint64(n))) }

func decodeNumber(encoded string) uint32 {
	r := varint.Reader[string]{Rest: encoded}
	return uint32(r.Number())
}

func encodeTexts(texts []string) string { return string(varint.AppendTexts(nil, texts...)) }

func decodeTexts(encoded string) (texts []string) {
	for r := (varint.Reader[string]{Rest: encoded}); r.More(); {
		texts = append(texts, r.Text())
	}
	return texts
}

func (n *node) encodeLinks() string {
	b := binary.AppendUvarint(nil, uint64(len(n.links)))
	for _, link := range n.links {
		b = varint.AppendTexts(b, link.To)
		b = binary.AppendUvarint(b, uint64(link.packed()))
	}
	return string(varint.AppendTexts(b, n.outside...))
}

// decodeLinks leaves the outside dependencies encoded, since few callers want them.
func decodeLinks(from, encoded string) (links []Link, outside string) {
	r := varint.Reader[string]{Rest: encoded}
	count := int(r.Number())
	links = slices.Grow(links, count)
	for range count {
		to := r.Text()
		links = append(links, packedLink(r.Number()).between(from, to))
	}
	return links, r.Rest
}

// References begin with the paths that their file is linked to, and then their own count. Each
// is stored as a number, its From and Line if they are not those of the one before, and its
// Name. The number holds these flags, and above them its File.
const (
	flagCall = 1 << iota
	flagGuess
	flagNewFrom
	flagNewLine
	referenceFlagBits = iota
)

// A File is one of these, or firstLink plus the index of the link to it.
const (
	noFile = iota
	sameFile
	firstLink
)

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

func (n *node) encodeReferences(from string) string {
	if len(n.references) == 0 {
		return ""
	}
	b := make([]byte, 0, 24*len(n.references))
	b = binary.AppendUvarint(b, uint64(len(n.links)))
	for _, link := range n.links {
		b = varint.AppendTexts(b, link.To)
	}
	b = binary.AppendUvarint(b, uint64(len(n.references)))
	var last Reference
	for _, ref := range n.references {
		flags := flagIf(ref.Call, flagCall) | flagIf(ref.Guess, flagGuess) | flagIf(ref.From != last.From, flagNewFrom) | flagIf(ref.Line != last.Line, flagNewLine)
		b = binary.AppendUvarint(b, n.fileNumber(from, ref.File)<<referenceFlagBits|flags)
		if ref.From != last.From {
			b = varint.AppendTexts(b, ref.From)
		}
		if ref.Line != last.Line {
			b = binary.AppendUvarint(b, uint64(uint32(ref.Line-last.Line)))
		}
		b = varint.AppendTexts(b, ref.Name)
		last = ref
	}
	return string(b)
}

func (n *node) fileNumber(from, to string) uint64 {
	switch to {
	case "":
		return noFile
	case from:
		return sameFile
	}
	i, _ := slices.BinarySearchFunc(n.links, to, func(link Link, to string) int { return strings.Compare(link.To, to) })
	return firstLink + uint64(i)
}

func decodeReferences(from, encoded string) (references []Reference) {
	r := varint.Reader[string]{Rest: encoded}
	linked := make([]string, r.Number())
	for i := range linked {
		linked[i] = r.Text()
	}
	references = slices.Grow(references, int(r.Number()))
	var ref Reference
	for r.More() {
		head := r.Number()
		ref.Call = head&flagCall != 0
		ref.Guess = head&flagGuess != 0
		switch number := head >> referenceFlagBits; number {
		case noFile:
			ref.File = ""
		case sameFile:
			ref.File = from
		default:
			ref.File = linked[number-firstLink]
		}
		if head&flagNewFrom != 0 {
			ref.From = r.Text()
		}
		if head&flagNewLine != 0 {
			ref.Line += int(int32(r.Number()))
		}
		ref.Name = r.Text()
		references = append(references, ref)
	}
	return references
}

func encodeRank(rank float64) string { return encodeNumber(math.Float32bits(float32(rank))) }

func decodeRank(encoded string) float64 { return float64(math.Float32frombits(decodeNumber(encoded))) }

func encodeUnread(e *record.Entry) string {
	return string(append(varint.AppendTexts(nil, e.Language, e.Skipped, e.Failed), e.Result[:]...))
}

func decodeUnread(path, encoded string) record.Entry {
	r := varint.Reader[string]{Rest: encoded}
	e := record.Entry{Path: path, Language: r.Text(), Skipped: r.Text(), Failed: r.Text()}
	r.Fill(e.Result[:])
	return e
}
