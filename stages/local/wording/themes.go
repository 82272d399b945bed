package wording

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/text/words"
)

const (
	maxThemes     = 5
	maxThemeWords = 3

	// emptyWords in a child's name say nothing of what it is about.
	emptyWords = `
	test tests spec unittest util utils utility utilities helper helpers impl misc common base main init index mod lib doc
	src internal abstract other others inl stub stubs generic package info example examples bench benchmark benchmarks`

	// platforms end the names of files that differ only in where they run.
	platforms = `
	aix amd64 android arm arm64 asm bsd darwin dragonfly freebsd illumos ios js linux loong64 mips mips64 mips64le mips64x mipsle mipsx netbsd
	noasm openbsd plan9 posix ppc64 ppc64le ppc64x riscv64 s390x solaris unix wasip1 wasm win win32 windows 386`
)

// A theme is a phrase in the names of a folder's children.
type theme struct {
	words   []string
	holders []int // the mentions that have it
	heads   int   // how many of them end in it
}

// A mention is the words of one name, with the weight of its files.
type mention struct {
	words  []string
	weight float64
}

// listTopics names the children's main themes after an opening, or else
// returns the fallback.
func listTopics(opening, folder string, children []child, fallback string) string {
	mentions := mentionsOf(folder, children)
	if kind := sharedKind(mentions); kind != "" && opening == "Covers " {
		opening += plural(kind) + " for "
		for i, m := range mentions {
			if n := len(m.words) - 1; m.words[n] == kind {
				mentions[i].words = m.words[:n]
			}
		}
	}
	topics, more := mainThemes(mentions)
	if len(topics) == 0 || len(topics) == 1 && nameKey(topics[0]) == nameKey(folder) {
		return fallback
	}
	if more {
		topics = append(topics, "more")
	}
	return opening + series(topics) + "."
}

// sharedKind returns the word that ends most names, as "exception", or "".
func sharedKind(mentions []mention) string {
	counts := map[string]int{}
	for _, m := range mentions {
		if n := len(m.words); n > 1 {
			kind := m.words[n-1]
			counts[kind]++
			if counts[kind] >= 3 && counts[kind]*10 >= len(mentions)*7 {
				return kind
			}
		}
	}
	return ""
}

// isContainer reports whether a subfolder's name says only where its files are
// kept, as "src", "unix", "jvmMain" and "v2" do.
func isContainer(folder, original string) bool {
	name := strings.ToLower(original)
	return listed(sourceFolders, name) || listed(testFolders, name) || listed(platforms, name) || nameKey(name) == nameKey(folder) ||
		strings.TrimRight(name, "0123456789") == "v" || hasSuffix(original, "Main", "Test", "Tests")
}

// mentionsOf reads the children's names. One weighs more for each file that it
// holds, and for each other child whose intent speaks of it.
func mentionsOf(folder string, children []child) []mention {
	intentsWith := map[string]float64{}
	for _, c := range children {
		for _, word := range distinct(words.Split(strings.ToLower(c.Intent))) {
			intentsWith[singular(word)]++
		}
	}
	var mentions []mention
	for _, c := range children {
		if c.isFolder && isContainer(folder, c.stem) {
			topics := topicsIn(c.Intent)
			for i, topic := range topics {
				mentions = append(mentions, mention{strings.Fields(topic), float64(c.Files) / float64(i+2)})
			}
			if len(topics) > 0 {
				continue
			}
		}
		if named := nameWords(folder, c); len(named) > 0 {
			bonus := 0.2*math.Log1p(intentsWith[nameKey(c.stem)]) + 0.3/float64(len(named))
			if describesWhole(c.Intent) {
				bonus += 0.2
			}
			mentions = append(mentions, mention{named, float64(c.Files) + bonus})
		}
	}
	return mentions
}

// topicsIn takes apart a summary that listTopics wrote.
func topicsIn(summary string) []string {
	opening, list, _ := strings.Cut(strings.TrimSuffix(summary, "."), " ")
	if opening != "Covers" && opening != "Tests" {
		return nil
	}
	list, _, _ = strings.Cut(list, " for ")
	topics := strings.Split(strings.ReplaceAll(strings.TrimSuffix(list, " and more"), " and ", ", "), ", ")
	return slices.DeleteFunc(topics, func(topic string) bool { return strings.TrimSpace(topic) == "" })
}

// nameWords returns the meaningful words of a child's name, spelt for a sentence.
func nameWords(folder string, c child) []string {
	parts := words.Split(c.stem)
	if len(parts) > 2 && nameKey(parts[0]) == nameKey(folder) {
		parts = parts[1:]
	}
	var kept []string
	for _, part := range take(parts, maxNameWords) {
		lower := strings.ToLower(part)
		if len(part) < 2 || len(part) > maxWordLength || part[0] <= '9' || listed(emptyWords, lower) || words.IsFiller(lower) ||
			(len(kept) > 0 || !c.isFolder) && listed(platforms, lower) {
			continue
		}
		if spelling := dictionary()[lower].spelling; spelling != "" && (!c.isFolder || strings.EqualFold(spelling, lower)) {
			part = spelling
		}
		kept = append(kept, uncapitalise(part))
	}
	return kept
}

// mainThemes picks the phrases that cover the most weight, each among the names
// that those before it left, and reports whether any name is left at the end.
func mainThemes(mentions []mention) (topics []string, more bool) {
	themes := themesOf(mentions)
	covered := make([]bool, len(mentions))
	for len(topics) < maxThemes {
		var best *theme
		var highest float64
		for _, t := range themes {
			var weight float64
			for _, i := range t.holders {
				if !covered[i] {
					weight += mentions[i].weight
				}
			}
			if score := weight * (1 + 0.4*float64(len(t.words)-1)); score > highest {
				best = t
				highest = score
			}
		}
		if best == nil {
			break
		}
		for _, i := range best.holders {
			covered[i] = true
		}
		topics = append(topics, best.text(mentions))
	}
	return distinct(topics), slices.Contains(covered, false)
}

// text returns the theme, in the plural if it ends several different names.
func (t *theme) text(mentions []mention) string {
	text := strings.Join(t.words, " ")
	last := t.words[len(t.words)-1]
	isNoun := len(last) > 3 && !startsUpper(last) && (dictionary()[last].verb == nil || listed(nounVerbs, last))
	differs := func(i int) bool { return !slices.Equal(mentions[i].words, mentions[t.holders[0]].words) }
	if isNoun && t.heads > 1 && t.heads*3 >= len(t.holders)*2 && slices.ContainsFunc(t.holders, differs) {
		return plural(text)
	}
	return text
}

// themesOf returns, in a fixed order, each name's own phrase and the phrases
// that open or end several names.
func themesOf(mentions []mention) []*theme {
	byKey := map[string]*theme{}
	named := map[*theme]bool{}
	for i, m := range mentions {
		size := len(m.words)
		for n := 1; n <= min(size, maxThemeWords); n++ {
			for _, start := range [...]int{size - n, 0} {
				p := m.words[start : start+n]
				if role := dictionary()[strings.ToLower(p[n-1])].role; n < min(size, maxThemeWords) && (role == modifier || role == noise || role == vague && n == 1) {
					continue
				}
				key := singular(strings.ToLower(strings.Join(p, " ")))
				t := byKey[key]
				if t == nil {
					t = &theme{words: p}
					byKey[key] = t
				}
				if len(t.holders) > 0 && t.holders[len(t.holders)-1] == i {
					continue
				}
				t.holders = append(t.holders, i)
				if start+n == size {
					t.heads++
					named[t] = named[t] || n == min(size, maxThemeWords)
				}
			}
		}
	}
	themes := slices.DeleteFunc(slices.Collect(maps.Values(byKey)), func(t *theme) bool {
		// A word that is in nearly every name distinguishes nothing.
		return !named[t] && (len(t.holders) < 2 || len(t.holders)*10 > len(mentions)*6)
	})
	slices.SortFunc(themes, func(a, b *theme) int { return cmp.Or(a.holders[0]-b.holders[0], slices.Compare(a.words, b.words)) })
	return themes
}
