package wording

// This file words the blocks and the intent of a file of tests.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// testNoun returns "Tests", "Benchmarks" or the like, for most of the cases.
func testNoun(cases []*member) string {
	for kind := benchmark; kind <= fuzzTest; kind++ {
		if mostly(cases, func(m *member) bool { return m.test == kind }) {
			return testNouns[kind]
		}
	}
	return testNouns[testCase]
}

// testLabel names a group of test cases by what they test, or returns "".
func (s *source) testLabel(g *group) string {
	if !g.isTests() {
		return ""
	}
	cases := filter(g.members, isCase)
	if len(cases) == 0 || cases[0].isTest {
		return "unit tests"
	}
	return strings.TrimSpace(singular(s.tested(cases)) + " " + strings.ToLower(testNoun(cases)))
}

// tested returns what most of some cases are about, or "".
func (s *source) tested(cases []*member) string {
	topics := s.topicsOf(cases, 2)
	switch total := totalWeight(cases); {
	case len(topics) == 0:
		return ""
	case topics[0].weight >= 0.5*total || len(topics) == 1:
		return topics[0].String()
	}
	if both := pair(singular(topics[0].String()), topics[1].String()); countWords(both) < maxLabelWords {
		return both
	}
	return topics[0].String()
}

// innerTitles returns the titles of the cases inside a suite.
func (s *source) innerTitles(m *member) []string {
	var titles []string
	tokens := s.tokens(m, 8*maxBodyTokens)
	for i := 1; i+2 < len(tokens); i++ {
		title := tokens[i+1]
		if title.Text(s.Text) == "(" {
			title = tokens[i+2]
		}
		word := tokens[i].Text(s.Text)
		isTest := listed(testCalls, word) || m.Syntax == outline.SuiteSyntax && listed("should scenario", word)
		if isTest && title.Kind == lex.String && tokens[i-1].Text(s.Text) != "." {
			titles = append(titles, strings.TrimSuffix(unquote(title.Text(s.Text)), " #{"))
		}
	}
	return titles
}

// testVerb returns how a sentence about the cases begins.
func testVerb(cases []*member) string {
	switch testNoun(cases) {
	case testNouns[benchmark]:
		return "Benchmarks"
	case testNouns[example]:
		return "Shows examples of"
	case testNouns[fuzzTest]:
		return "Fuzzes"
	default:
		return "Tests"
	}
}

// testDescription names the main cases of a group.
func (s *source) testDescription(g *group) string {
	// A suite's own title adds nothing to those of its cases.
	cases := filter(g.leaves, func(m *member) bool {
		return isCase(m) && m.Kind != record.Type && !slices.ContainsFunc(m.parts, isCase)
	})
	if len(cases) == 0 {
		cases = filter(g.members, isCase)
	}
	if len(cases) == 0 {
		return "Tests the file's own code."
	}
	if len(cases) == 1 {
		if titles := s.innerTitles(cases[0]); len(titles) > 0 {
			return "Covers " + quoteSome(titles, 100) + "."
		}
	}
	var titles, names []string
	for _, m := range cases {
		if title := testTitle(m); title != "" {
			titles = append(titles, title)
		} else {
			names = append(names, cmp.Or(s.inWords(testSubject(m)), m.Name, m.Signature))
		}
	}
	if len(titles) > len(names) {
		return "Covers " + quoteSome(distinct(titles), 100) + "."
	}
	return either(testNoun(cases) == "Tests", "Covers", testVerb(cases)) + " " + examples(distinct(names), 4, "cases") + "."
}

// quoteSome quotes as many titles as there is room for.
func quoteSome(titles []string, room int) string {
	quoted := make([]string, len(titles))
	shown, length := 1, 0
	for i, text := range titles {
		quoted[i] = "“" + strings.Join(strings.Fields(text), " ") + "”"
		length += len(text)
		if i < 3 && length <= room {
			shown = i + 1
		}
	}
	return examples(quoted, shown, "cases")
}

// testIntent says what the file tests: its subject, and what its blocks cover.
func (s *source) testIntent() string {
	var cases []*member
	var subjects []string
	subject := s.testedSubject()
	for _, g := range s.heaviestGroups() {
		here := preferring(filter(g.leaves, isCase), func(m *member) bool { return m.Kind != record.Type })
		cases = append(cases, here...)
		for _, t := range s.topicsOf(here, max(1, 4/len(s.groups))) {
			if !mentionsWords(subject+" "+strings.Join(subjects, " "), t.String()) {
				subjects = append(subjects, t.String())
			}
		}
	}
	if len(cases) == 0 {
		cases = filter(s.leading, isCase)
	}
	subjects = take(subjects, 4)
	// Titles and names that are sentences would lose their sense if cut down to topics.
	if sentences := s.sentencesOfCases(cases, subject); 2*len(sentences) > len(cases) {
		subjects = []string{quoteSome(sentences, 60)}
	}
	if subject == "" && len(subjects) > 0 {
		return testVerb(cases) + " " + series(subjects) + "."
	}
	return framed(strings.TrimSuffix(capitalise(strings.ToLower(testNoun(cases)))+" of "+subject, " of "), series(subjects))
}

func (s *source) sentencesOfCases(cases []*member, subject string) (sentences []string) {
	for _, m := range inFileOrder(cases) {
		if text := cmp.Or(testTitle(m), s.claim(m)); text != "" && text != subject {
			sentences = append(sentences, text)
		}
	}
	return distinct(sentences)
}

// testedSubject returns what a file of tests is about: the command that they run, the title of
// their only suite, or the file's name.
func (s *source) testedSubject() string {
	var suites []*member
	runs := map[string]int{}
	for i := range s.members {
		if m := &s.members[i]; isCase(m) && (m.parent == nil || !isCase(m.parent)) {
			suites = append(suites, m)
			if m.Syntax == outline.TestSyntax {
				runs[s.commandRun(m)]++
			}
		}
	}
	if len(suites) == 0 {
		return ""
	}
	if command := s.commandRun(suites[0]); command != "" && 2*runs[command] > len(suites) {
		return command
	}
	if title := testSubject(suites[0]); len(suites) == 1 && suites[0].Kind != record.Function && title != "" && countWords(title) <= 5 {
		return title
	}
	parts := slices.DeleteFunc(s.spell(s.place.name), func(word string) bool { return listed("test tests spec", word) })
	return cmp.Or(strings.Join(parts, " "), s.inWords(s.place.folder))
}

// commandRun returns the first command that a test of Bats gives to "run", or "".
func (s *source) commandRun(m *member) string {
	tokens := s.tokens(m, maxBodyTokens)
	for i := 0; i+1 < len(tokens); i++ {
		if tokens[i].Text(s.Text) == "run" && tokens[i+1].Kind == lex.Identifier {
			return tokens[i+1].Text(s.Text)
		}
	}
	return ""
}
