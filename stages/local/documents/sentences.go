package documents

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/internal/text/phrase"
	"irisd/internal/text/prose"
	"irisd/stages/outline"
)

// The most characters of a sentence and of a name, and the most names in a
// label and in a sentence.
const (
	maxSentence = 200
	maxName     = 60
	inLabel     = 2
	inSentence  = 5
)

var (
	sentenceEnd  = lazy.Regexp(`[.!?] |。`)
	abbreviation = lazy.Regexp(`(?i)(?:^|[ (])(?:[a-z]|e\.g|i\.e|vs|cf|etc)$|^\d+$`)
	// notSentence matches what marks a comment as an address, or as code or a setting that is switched off.
	notSentence = lazy.Regexp(`[={}<>$|]|://|^\S+: |;$|^[A-Z]+ [A-Z]+ |^(?:FROM|RUN|ENV|ARG|COPY) `)
)

// firstSentence returns the opening of a paragraph, without markup and with a full stop.
func firstSentence(paragraph string) string {
	text := prose.Strip(paragraph)
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if !abbreviation().MatchString(text[:end[0]]) {
			text = text[:end[1]]
			break
		}
	}
	if strings.HasSuffix(text, ":") { // A list or some code completes the sentence.
		text = strings.TrimRight(text, " :") + "…"
	}
	text = strings.TrimRight(text, " ,;")
	if clipped := phrase.Clip(text, maxSentence); clipped != text {
		if space := strings.LastIndexByte(clipped, ' '); space > 0 {
			return strings.TrimRight(clipped[:space], ",;:") + "…"
		}
		return clipped
	}
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || strings.ContainsRune(".!?。…", last) {
		return text
	}
	return text + "."
}

// commentSentence returns the first sentence of a comment, or "" if it is not prose.
func commentSentence(comment string) string {
	paragraph, _, _ := strings.Cut(comment, "\n")
	sentence := firstSentence(paragraph)
	opening, _, _ := strings.Cut(paragraph, ". ")
	if strings.Count(sentence, " ") < 2 || notSentence().MatchString(opening) || notSentence().MatchString(sentence) {
		return ""
	}
	return sentence
}

// names returns the distinct names of declarations.
func names(decls []*record.Decl) []string {
	var distinct []string
	seen := map[string]bool{"": true}
	for _, d := range decls {
		if !seen[d.Name] {
			seen[d.Name] = true
			distinct = append(distinct, phrase.Clip(d.Name, maxName))
		}
	}
	return distinct
}

// unlisted ends the fields of a signature that has no room for them all.
const unlisted = "…"

// contents returns the names of a declaration's members and fields.
func contents(f *outline.File, d *record.Decl) []string {
	held := names(members(f, d))
	if i := strings.LastIndexByte(d.Signature, '{'); i >= 0 && strings.HasSuffix(d.Signature, "}") && !strings.HasSuffix(d.Name, "}") {
		held = append(held, strings.Split(d.Signature[i+1:len(d.Signature)-1], "; ")...)
	}
	return held
}

// series lists items as in "a, b and c". Past a limit, it counts the rest.
func series(items []string, limit int) string {
	if slices.Contains(items, unlisted) {
		items = append(slices.Clone(items[:min(limit, len(items)-1)]), "more")
	} else if len(items) > limit+1 {
		items = append(slices.Clone(items[:limit]), phrase.Number(len(items)-limit)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func capitalise(text string) string {
	first, n := utf8.DecodeRuneInString(text)
	if n == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[n:]
}
