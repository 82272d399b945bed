package wording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// A testKind is the part that a declaration plays in a file of tests.
type testKind uint8

const (
	notTest  testKind = iota
	testHook          // runs before or after the cases
	testCase          // or a suite of them
	benchmark
	example
	fuzzTest
)

var testNouns = [...]string{testCase: "Tests", benchmark: "Benchmarks", example: "Examples", fuzzTest: "Fuzz Tests"}

func (k testKind) isCase() bool { return k >= testCase }

func isCase(m *member) bool { return m.test.isCase() }

// findTests marks the tests, unless the file only has a name that looks like one.
func (s *source) findTests() {
	framework := s.imports("test") || strings.HasSuffix(s.Package, "_test")
	var tested, all int
	for i := range s.members {
		m := &s.members[i]
		m.test = s.testKind(m, framework)
		if isCase(m) {
			tested += m.lines
		}
		if (m.Kind == record.Function || m.Kind == record.Statement) && m.Syntax != outline.HookSyntax {
			all += m.lines
		}
	}
	s.hasTests = tested > 0 && (framework || tested*3 > all)
	if !s.hasTests {
		for i := range s.members {
			s.members[i].test = notTest
		}
	}
}

func (s *source) testKind(m *member, framework bool) testKind {
	switch m.Kind {
	case record.Statement:
		if isMarkedTest(m) || testTitle(m) != "" {
			return testCase
		}
		if m.Syntax == outline.HookSyntax || hasPrefix(m.Signature, "beforeEach(", "afterEach(", "beforeAll(", "afterAll(", "before(", "after(", "vi.", "jest.") {
			return testHook
		}
	case record.Type:
		if strings.Contains(m.Name, "Test") || strings.Contains(m.Signature, "TestCase") || hasSuffix(m.Signature, "Test", "::Spec") || hasSuffix(m.Name, "Spec", "Suite") {
			if s.holdsCases(m) {
				return testCase
			}
		}
	case record.Function:
		return s.testFunctionKind(m, framework)
	default:
	}
	return notTest
}

// holdsCases reports whether m has tests among its parts, or in a loop among them.
func (s *source) holdsCases(m *member) bool {
	return slices.ContainsFunc(m.parts, func(part *member) bool {
		return s.testKind(part, true).isCase() || part.Kind == record.Statement && s.holdsCases(part)
	})
}

func (s *source) testFunctionKind(m *member, framework bool) testKind {
	marks := m.Signature
	if m.Start < m.Line {
		marks = s.Index.Text(m.Start, m.Line)
	}
	switch {
	case isMarkedTest(m):
		return testCase
	case listed("setup teardown setup_file teardown_file", m.Name), m.Syntax == outline.HookSyntax:
		return testHook
	case hasPrefix(m.Name, "TestMain", "setUp", "tearDown") && !strings.Contains(marks, "testing.T"), hasPrefix(strings.TrimSpace(marks), "@pytest.fixture"):
		return testHook
	case hasPrefix(m.Name, "Benchmark") && strings.Contains(marks, ".B)"):
		return benchmark
	case hasPrefix(m.Name, "Fuzz") && strings.Contains(marks, ".F)"):
		return fuzzTest
	case hasPrefix(m.Name, "Example") && framework && strings.HasSuffix(marks, "()"):
		return example
	case hasPrefix(m.Name, "Test") && strings.Contains(marks, ".T)"),
		hasPrefix(strings.TrimSpace(marks), "@Test", "#[test]", "#[tokio::test", "@ParameterizedTest", "[Test]", "[TestMethod]", "[Fact]", "[Theory]"):
		return testCase
	case !hasPrefix(m.Name, "test") || s.Traits().TestsByCapital:
		return notTest
	case m.Owner != "" && (strings.Contains(m.Owner, "Test") || m.parent != nil && strings.Contains(m.parent.Signature, "Test")),
		m.Name != "test" && m.Owner == "" && (framework || strings.Contains(s.Index.Text(m.Start, m.End), "assert")):
		return testCase
	default:
		return notTest
	}
}

const testCalls = "describe it test suite context specify"

// testTitle returns the title of a statement such as `describe("title", …`, or "".
func testTitle(m *member) string {
	if isMarkedTest(m) && m.Kind == record.Function && !strings.ContainsAny(m.Signature, `"'`) {
		return strings.ReplaceAll(m.Name, "_", " ")
	}
	if isMarkedTest(m) {
		return markedTitle(m.Signature)
	}
	callee, rest, ok := strings.Cut(m.Signature, "(")
	if !ok || m.Kind != record.Statement {
		return ""
	}
	first, second, _ := strings.Cut(callee, ".")
	if !listed(testCalls, first) && (second != "test" || !listed("t tap Deno", first)) {
		return ""
	}
	if second == "each" {
		_, rest, _ = strings.Cut(rest, ")(")
	}
	return unquote(rest)
}

// isMarkedTest reports whether the outline itself says that m is a test or a suite.
func isMarkedTest(m *member) bool {
	return m.Syntax == outline.TestSyntax || m.Syntax == outline.SuiteSyntax
}

// markedTitle returns what follows the first word of a test or a suite. That may
// be a string, the class that is tested, or a matcher.
func markedTitle(signature string) string {
	// In Scala, the title comes before the word, as in `"opens" in` and `it should "open" in`.
	if quote := strings.IndexByte(signature, '"'); quote == 0 || quote > 0 && strings.HasSuffix(signature, `" in`) {
		return unquote(signature[quote:])
	}
	end := strings.IndexAny(signature, " (")
	if end < 0 {
		return strings.ReplaceAll(strings.TrimPrefix(signature, "should_"), "_", " ")
	}
	word := signature[:end]
	rest := strings.Trim(signature[end+1:], " {}")
	title := unquote(rest)
	if title == "" {
		title, _, _ = strings.Cut(rest, ", ")
		if !strings.Contains(title, "(") {
			title = strings.TrimSuffix(title, ")")
		}
	}
	if macro, ok := strings.CutPrefix(word, "should_"); ok {
		return strings.ReplaceAll(macro, "_", " ") + " " + title
	}
	return title
}

// unquote returns the content of the string that opens the text, or "".
func unquote(text string) string {
	if !hasPrefix(text, `"`, "'", "`") {
		return ""
	}
	quote := text[0]
	var content strings.Builder
	for i := 1; i < len(text) && text[i] != quote; i++ {
		// In a shell's single quotes, a backslash may come last and escape nothing.
		next := lex.ByteAt(text, i+1)
		if text[i] == '\\' && (next == '\\' || next == quote && i+2 < len(text)) {
			i++
		}
		content.WriteByte(text[i])
	}
	return strings.TrimSpace(content.String())
}

// testSubject returns what a test's name says it is about, as the code spells it.
func testSubject(m *member) string {
	if text := testTitle(m); text != "" {
		for _, prefix := range [...]string{"should ", "Test ", "test ", "Testing ", "tests for "} {
			text = strings.TrimPrefix(text, prefix)
		}
		return text
	}
	text := m.Name
	if i := strings.LastIndexByte(text, '_'); m.test == example && i >= 0 && !startsUpper(text[i+1:]) {
		text = text[:i] // The rest only tells examples apart.
	}
	if m.Kind == record.Type && hasSuffix(text, "Spec", "Suite") {
		text = text[:strings.LastIndexByte(text, 'S')]
	}
	for _, affix := range [...]string{"TestCase", "Tests", "Test", "testThat", "test", "Benchmark", "Example", "Fuzz"} {
		text = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(text, affix), capitalise(affix)), "_")
	}
	return text
}

// testedInProse is like testSubject, but turns underscores into spaces if that makes a noun phrase.
func testedInProse(m *member) string {
	if first, _, _ := strings.Cut(testSubject(m), "_"); strings.HasPrefix(m.Name, "test_") && dictionary()[first].verb == nil {
		return strings.ReplaceAll(testSubject(m), "_", " ")
	}
	return testSubject(m)
}

// testName reads a test's name. A verb there belongs to the subject, as in
// "Header Parsing Tests", so it is turned into a noun at once.
func (s *source) testName(m *member) name {
	p := slices.DeleteFunc(s.split(testSubject(m)), func(w *word) bool { return hasPrefix(w.text, "Test") || w.text == "Issue" })
	// In "jar drops old cookies", only the words before the verb are the subject.
	for i := 1; i < len(p); i++ {
		if p[i].inflected && i+1 < len(p) || listed("Should Must Is Are Does Not Can Has Doesn", p[i].text) {
			p = p[:i]
		}
	}
	if len(p) > 1 && p[0].inflected && m.Kind == record.Statement {
		p[0] = s.word(cmp.Or(p[0].verb.base, "do"))
	}
	if len(p) > 1 && p[0].verb != nil && !p[0].inflected && (p[0].verb.noun != "" || m.Kind == record.Statement) {
		v := p[0].verb
		object, _ := nounPhrase(slices.Clone(p[1:]))
		switch {
		case len(object) == 0:
		case v.weak || v.noun == "":
			return name{object: object}
		case v.clear || strings.HasSuffix(v.noun, "ing") || m.Kind == record.Statement:
			head := s.word(singular(object[len(object)-1].text))
			return name{object: append(object[:len(object)-1].tail(1), head, s.word(singular(v.noun)))}
		}
	}
	object, _ := nounPhrase(p)
	return name{object: object}
}

// testNoun returns "Tests", "Benchmarks" or the like, for most of the cases.
func testNoun(cases []*member) string {
	for kind := benchmark; kind <= fuzzTest; kind++ {
		if mostly(cases, func(m *member) bool { return m.test == kind }) {
			return testNouns[kind]
		}
	}
	return testNouns[testCase]
}

// testTopics yields labels for test cases. Their prose is what is tested.
func (s *source) testTopics(cases []*member, yield func(topic) bool) {
	noun := testNoun(cases)
	offer := func(p phrase) bool {
		return len(p) == 0 || yield(topic{singular(p.String()) + " " + noun, uncapitalise(p.String())})
	}
	if !offer(s.subject(cases).phrase) {
		return
	}
	for _, m := range cases {
		if !offer(m.object.tail(maxPhrase + 1)) {
			return
		}
	}
	if suite := cases[0].parent; suite != nil {
		offer(s.testName(suite).object.tail(maxPhrase))
	}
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
func (s *source) testDescription(g *group, cases []*member) string {
	total := len(cases) + g.count - len(g.members)
	if suite := cases[0]; len(cases) == 1 {
		if inner := filter(suite.parts, func(m *member) bool { return isCase(m) && m.group == g }); len(inner) > 0 {
			sortByWeight(inner)
			cases = inner
			total = len(inner)
		} else if titles := s.innerTitles(suite); len(titles) > 0 {
			return "Covers " + quoteSome(titles, len(titles)) + "."
		}
	}
	// A suite's own title adds nothing to those of its cases.
	if inner := filter(cases, func(m *member) bool { return len(m.parts) == 0 || m.Depth > 0 }); len(inner) > 0 && cases[0].Depth > 0 {
		total -= len(cases) - len(inner)
		cases = inner
	}
	// Nor does the name of the class around them.
	if titled := filter(cases, func(m *member) bool { return m.Kind != record.Type }); slices.ContainsFunc(titled, isMarkedTest) {
		total -= len(cases) - len(titled)
		cases = titled
	}
	var names []string
	for _, m := range take(cases, 4) {
		names = append(names, cmp.Or(testTitle(m), testSubject(m), m.Name, m.Signature))
	}
	withRepeats := len(names)
	names = distinct(names)
	total -= withRepeats - len(names)
	if cases[0].Kind == record.Statement {
		return "Covers " + quoteSome(names, total) + "."
	}
	return either(testNoun(cases) == "Tests", "Covers", testVerb(cases)) + " " + some(names, 3, total) + "."
}

func quoteSome(titles []string, total int) string {
	var quoted []string
	length := 0
	for _, text := range titles {
		length += len(text)
		if len(quoted) == 3 || len(quoted) > 0 && length > 100 {
			break
		}
		quoted = append(quoted, "“"+strings.Join(strings.Fields(text), " ")+"”")
	}
	if total > len(quoted) {
		quoted = append(quoted, strconv.Itoa(total-len(quoted))+" more")
	}
	return series(quoted)
}

// testIntent says what the file tests.
func (s *source) testIntent() string {
	var cases []*member
	var subjects []string
	for _, g := range s.heaviestGroups() {
		if here := filter(g.members, isCase); len(here) > 0 {
			cases = append(cases, here...)
			if strings.HasSuffix(g.topic.label, testNoun(here)) {
				subjects = append(subjects, g.topic.prose)
			}
		}
	}
	if text := s.looseTestsIntent(); text != "" {
		return text
	}
	// If the suites are few and their titles short, the titles are quoted.
	var titles []string
	length := 0
	for i := range s.members {
		if m := &s.members[i]; isCase(m) && (m.parent == nil || m.Syntax == outline.SuiteSyntax && m.parent.Kind == record.Type && !isCase(m.parent)) {
			text := testedInProse(m)
			titles = append(titles, text)
			length += len(text)
			if len(titles) > 4 || length > goodLength-20 || text == "" || countWords(text) > 4 || hasPrefix(m.Signature, "it") || claim(m) != "" {
				titles = nil
				break
			}
		}
	}
	if len(titles) > 0 {
		return testVerb(cases) + " " + series(distinct(titles)) + "."
	}
	sub := s.subject(cases)
	shared := sub.isMeaningful() && sub.weight >= 0.75*totalWeight(cases)
	if text := claimsIntent(cases); text != "" && (!shared || len(cases) <= 3) {
		return text
	}
	if shared {
		subjects = []string{uncapitalise(sub.phrase.String())}
	}
	if len(subjects) == 0 {
		return "Holds " + strings.ToLower(testNoun(cases)) + either(s.Package != "", " for package "+strings.TrimSuffix(s.Package, "_test"), "") + "."
	}
	return testVerb(cases) + " " + briefSeries(subjects) + "."
}

// looseTestsIntent describes tests that are in no suite, as those of Bats are, by
// their titles and the command that most of them run. It returns "" for others.
func (s *source) looseTestsIntent() string {
	var titles []string
	runs := map[string]int{}
	command := ""
	for i := range s.members {
		m := &s.members[i]
		if m.Syntax != outline.TestSyntax || m.parent != nil {
			continue
		}
		titles = append(titles, testTitle(m))
		run := s.commandRun(m)
		runs[run]++
		if run != "" && (command == "" || runs[run] > runs[command]) {
			command = run
		}
	}
	switch {
	case len(titles) == 0:
		return ""
	case command != "" && 2*runs[command] >= len(titles):
		return "Tests " + command + ", with " + quoteSome(titles[:1], len(titles)) + "."
	default:
		return "Tests " + quoteSome(take(titles, 2), len(titles)) + "."
	}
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

// supportsTests reports whether a file without tests exists to help those of other files.
func (s *source) supportsTests(members []*member) bool {
	return strings.HasSuffix(s.Package, "_test") ||
		mostly(members, func(m *member) bool { return strings.Contains(m.Signature, "testing.T") }) ||
		slices.ContainsFunc(s.members, func(m member) bool { return m.Kind == record.Import && listed("pytest vitest node:test", m.Name) })
}
