package review

// This file lists the surface of a file: each name that it declares, with its whole signature.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// The kinds of name that an outline has no declaration for.
const (
	Field  record.Kind = "field"
	Export record.Kind = "export" // a name that a file takes from another and hands on
)

// A member is one name of a file's surface. Overloads are several.
type member struct {
	file *version
	// name is as references spell it. The key has all of its owners, and so is its own in the file.
	name, key string
	// ownerKey is the key of the type that holds it, or "".
	ownerKey  string
	kind      record.Kind
	signature string
	line      int
	public    bool
	// required says that each implementation of its owner must have it.
	required bool
}

// surfaceOf returns the members of a version, which may be nil, in the order of its source.
// Other is the same file in the other scan.
func surfaceOf(v, other *version) (members []*member) {
	if v == nil {
		return nil
	}
	decls := v.uncutDecls(other)
	parents := v.outline.Parents()
	exported := v.exportedNames()
	declared := make([]*member, len(decls))
	for i := range decls {
		d := &decls[i]
		m := &member{file: v, name: d.FullName(), key: d.FullName(), kind: d.Kind, signature: v.decorators(d) + d.Signature, line: d.Line}
		declared[i] = m
		var parent *record.Decl
		if p := parents[i]; p >= 0 && decls[p].Name != "" {
			parent = &decls[p]
			m.ownerKey = declared[p].key
			m.key = m.ownerKey + "." + d.Name
			m.required = isInterface(parent)
		}
		m.public = v.isPublic(d, parent, exported) && (parent == nil || parent.Kind != record.Function && declared[parents[i]].public)
		if d.Name == "" || d.Name == "_" || d.Kind == record.Import || d.Kind == record.Statement || d.Syntax == "impl_item" {
			continue
		}
		members = append(members, m)
		if head, hasFields := withoutFields(d); hasFields {
			m.signature = head
			members = append(members, v.fieldsOf(decls, i, m)...)
		}
	}
	return append(members, v.exports()...)
}

// uncutDecls returns the declarations with whole signatures. Parsing is slow, so a
// signature stays cut if the other version has the very same lines.
func (v *version) uncutDecls(other *version) []record.Decl {
	isInDoubt := func(d record.Decl) bool {
		head, _ := withoutFields(&d)
		if hasValue(d.Kind) {
			head, _ = splitValue(head)
		}
		isCut := d.Name != "" && d.Kind != record.Import && strings.Contains(head, "…")
		return isCut && (other == nil || !other.hasHead(&d, v.headLines(&d)))
	}
	language := v.language()
	if language == nil || !slices.ContainsFunc(v.outline.Decls, isInDoubt) {
		return v.outline.Decls
	}
	parsed, err := language.ParseUncut(v.source)
	if err != nil || len(parsed.Decls) != len(v.outline.Decls) {
		return v.outline.Decls // Another version of irisd made the outline, and it is the best there is.
	}
	decls := slices.Clone(v.outline.Decls)
	for i := range decls {
		if isInDoubt(decls[i]) {
			decls[i].Signature = parsed.Decls[i].Signature
		}
	}
	return decls
}

// headLines returns lines that surely hold all of a signature.
func (v *version) headLines(d *record.Decl) string { return v.lines.Text(d.Start, d.End) }

// hasHead reports whether the version has a declaration of some name with the same lines.
func (v *version) hasHead(d *record.Decl, lines string) bool {
	return slices.ContainsFunc(v.outline.Decls, func(own record.Decl) bool {
		return own.Name == d.Name && own.Owner == d.Owner && v.headLines(&own) == lines
	})
}

func (v *version) language() *outline.Language { return outline.Lookup(v.Outline, v.Language) }

// code returns the tokens that begin on some lines, without comments.
func (v *version) code(first, last int) []lex.Token {
	if language := v.language(); v.tokens == nil && language != nil {
		v.tokens = slices.DeleteFunc(language.Tokens(v.source), func(t lex.Token) bool { return t.Kind == lex.Comment })
	}
	at := func(line int) int {
		i, _ := slices.BinarySearchFunc(v.tokens, v.lines.Start(line), func(t lex.Token, offset int) int { return cmp.Compare(int(t.Start), offset) })
		return i
	}
	return v.tokens[at(first):at(max(first, last+1))]
}

// text returns some tokens on one line.
func (v *version) text(tokens []lex.Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && tokens[i-1].End < t.Start {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text(v.source))
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// callingDecorators change how a Python function is called.
var callingDecorators = []string{"@property", "@staticmethod", "@classmethod"}

func (v *version) decorators(d *record.Decl) (prefix string) {
	for n := d.Start; n < d.Line; n++ {
		if line := strings.TrimSpace(v.lines.Text(n, n)); slices.Contains(callingDecorators, line) {
			prefix += line + " "
		}
	}
	return prefix
}

func isInterface(d *record.Decl) bool {
	head, _ := withoutFields(d)
	return strings.Contains(d.Syntax, "interface") || strings.Contains(d.Syntax, "trait") ||
		strings.Contains(d.Syntax, "protocol") || strings.HasSuffix(head, " interface")
}

func hasValue(kind record.Kind) bool { return kind == record.State || kind == record.Constant }

// splitValue parts the declaration of a variable or a constant from its value.
func splitValue(signature string) (head, value string) {
	const defaultExport = "export default"
	if value, isDefault := strings.CutPrefix(signature, defaultExport+" "); isDefault {
		return defaultExport, value
	}
	depth := 0
	for i := range len(signature) {
		switch signature[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '=':
			if depth == 0 && lex.ByteAt(signature, i+1) != '>' {
				return strings.TrimSpace(signature[:i]), strings.TrimSpace(signature[i+1:])
			}
		}
	}
	return signature, ""
}

// longValue is the length from which a value is code, like a function's body, and no part of a signature.
const longValue = 60

// sameSignature reports whether users would see no difference between two members.
func sameSignature(a, b *member) bool {
	x, y := a.signature, b.signature
	if hasValue(a.kind) && hasValue(b.kind) {
		headX, valueX := splitValue(x)
		headY, valueY := splitValue(y)
		if len(valueX) > longValue || len(valueY) > longValue || strings.Contains(valueX+valueY, "…") {
			x, y = headX, headY
		}
	}
	if a.file.Language == "go" {
		x, y = canonicalGo(x), canonicalGo(y)
	}
	return x == y || withoutLayout(x) == withoutLayout(y)
}

// canonicalGo spells alike the signatures that are one to Go.
func canonicalGo(signature string) string {
	return strings.ReplaceAll(withoutReceiverName(signature), "interface{}", "any")
}

func withoutReceiverName(signature string) string {
	receiver, rest, _ := strings.Cut(signature, ")")
	if _, typeName, isNamed := strings.Cut(strings.TrimPrefix(receiver, "func ("), " "); isNamed && strings.HasPrefix(receiver, "func (") {
		return "func (" + typeName + ")" + rest
	}
	return signature
}

var (
	spacesAndQuotes = strings.NewReplacer(" ", "", "'", `"`, ";", ",")
	lastSeparators  = strings.NewReplacer(",)", ")", ",]", "]", ",}", "}", ",>", ">", "=|", "=", ":|", ":", "<|", "<", "(|", "(")
)

// withoutLayout drops what a formatter may change.
func withoutLayout(signature string) string {
	return lastSeparators.Replace(spacesAndQuotes.Replace(signature))
}
