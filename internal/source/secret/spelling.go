package secret

// This file tells words, names and numbers from passwords and random text, by
// their spelling alone.

import (
	_ "embed"
	"math/bits"
	"strconv"
	"strings"
)

// trigramList holds the runs of three letters that common words have. An
// underscore stands for the edge of a word.
//
//go:embed trigrams.txt
var trigramList string

// trigrams is indexed by the low five bits of each letter, which ignore its case.
var trigrams = func() (table [1 << 15]bool) {
	for t := range strings.FieldsSeq(trigramList) {
		table[int(t[0]&31)<<10|int(t[1]&31)<<5|int(t[2]&31)] = true
	}
	return table
}()

// rareTrigrams counts the trigrams of a word that common words lack. A word of n
// letters has n trigrams. The count is 0 for a word with letters beyond ASCII.
func rareTrigrams(word string) (rare int) {
	const edge = int('_' & 31)
	window := edge<<5 | int(word[0]&31)
	for i := 1; i <= len(word); i++ {
		next := edge
		if word[i-1] >= 0x80 {
			return 0
		}
		if i < len(word) {
			next = int(word[i] & 31)
		}
		window = (window<<5 | next) & (1<<15 - 1)
		if !trigrams[window] {
			rare++
		}
	}
	return rare
}

// Nothing in its spelling sets hunter2 apart from sha256 or handler2, so the
// words that go with numbers are listed. If one is missing, a harmless name is
// masked, but nothing leaks.
var (
	// standards may have any short number after them.
	standards = setOf(`aarch adler aes amd ansi argon arm armv ascii avx base bcp big blake bzip chacha cl complex cp crc curve
		cve cwe ecma ed es euc fips float fnv gb gcc go gpt hs html http ibm ieee int ipv iso issue java jdk jis keccak koi
		latin llama log loong mac md mips mp murmur net node oauth pbkdf pep php pkcs poly ppc ps py python rc rfc ripemd riscv
		rs rsa salsa secp sha shake sqlite sse ssl tls tlsv sslv ucs uint unicode utf uuid wasm win windows`)
	// numberedWords are what programmers number from 0 to 99, as in arg1.
	numberedWords = setOf(`addr address alpha api app arg args array attr bar baz beta bit bits block body buf buffer button byte
		bytes case cell channel char check child chunk class client cmd code col color column config conn context coord count
		ctx data date day days demo depth dev dim dir double elem element entry err error event example expr field file filter
		flag fold foo form format frame func function grid group half handle handler hash header heading helper host hours
		id image impl index info input item iter jinja key label lang layer len level lib line link list map mat match matrix
		message method min mode model module msg name num number obj object offset opt option out output page param parse
		parser part pass path phase pkg plan player point port preview process proto psycopg boto ptr query range read record reg register
		res result round row rule run sample schema sec section server service set size slice slot socket src stage stat state
		step str string struct sub sum table tag task temp term test text thread tier time title tmp top tuple type url
		urllib user util val value var vec vector version view vue web word worker write xml zone`)
	// toolNames are commands that are spelt like no word.
	toolNames = setOf(`mvnw mvnd gradlew pnpm pnpx bunx pipx kubectl systemctl journalctl sysctl psql pgsql nginx httpd sshd rsync
		xcrun msbuild msvc mingw pwsh ffmpeg rustfmt gofmt qmllint phpcs tmux xvfb`)
	// familiarNumbers are sizes, ports, file modes and the numbers of standards.
	familiarNumbers = setOf(`0600 0640 0644 0660 0664 0666 0750 0755 0775 0777 1080 1252 1433 1521 3306 3339 5432 5672 6379 8080 8081
		8443 8601 8859 8888 9090 9999 11211 11434 27017 86400`)
)

// isPlainNumber reports whether digits are few, round, familiar, a date or near a
// power of two.
func isPlainNumber(digits string, most int) bool {
	if len(digits) <= most || familiarNumbers[digits] || len(strings.TrimRight(digits, "0")) <= max(2, len(digits)/4) {
		return true
	}
	hasYear := hasPrefix(digits, "19") || hasPrefix(digits, "20")
	if hasYear && (len(digits) == 4 || len(digits) == 8 && digits[4:6] <= "12" && digits[6:] <= "31") {
		return true
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	return err == nil && (bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) <= 1)
}

// segmentEnd returns the end of the word or the number that starts at i, in a
// run of letters and digits such as parseHTTP2Header.
func segmentEnd(run string, i int) int {
	if digit.has(run[i]) {
		return digit.skip(run, i, len(run))
	}
	end := upper.skip(run, i, len(run))
	if end > i+1 && end < len(run) && lower.has(run[end]) {
		if run[end] == 's' && lower.skip(run, end, 2) == end+1 {
			return end + 1 // URLs
		}
		return end - 1
	}
	for end < len(run) && !(upper | digit).has(run[end]) {
		end++
	}
	return end
}

// isPlainRun reports whether a run of letters and digits is a word, a name made of
// words, or a number that could be no PIN. inLongName says that an underscore
// joins it to another.
func isPlainRun(run string, p place, inLongName bool) bool {
	switch {
	case len(run) <= 3, toolNames.has(run):
		return true
	case digit.all(run):
		return isPlainNumber(run, p.plainDigits())
	case hasPrefix(run, "0x") && strings.Trim(run[2:], hexDigits+"ABCDEF") == "":
		return len(run) <= len("0x12345678") || len(strings.Trim(run[2:], "0fF")) <= 1
	}
	if i := digit.skip(run, 0, 4); i > 0 && in(run[i], "exT") && len(run) <= 2*i+3 && digit.all(run[i+1:]) {
		return true // 1e10, 640x480, and the 02T15 of a time
	}
	return isPlainName(run, p, inLongName)
}

// isPlainName reports whether a run is made of words with few rare trigrams, and of
// at most one number that is not part of the name of a standard.
func isPlainName(run string, p place, inLongName bool) bool {
	var rare, segments, words, numbers int
	var previous string
	for i := 0; i < len(run); {
		end := segmentEnd(run, i)
		segment := run[i:end]
		switch {
		case digit.has(run[i]):
			isVersion := len(previous) > 2 && len(segment) == 1 && hasSuffix(previous, "v") // jsonv2
			if len(segment) <= 5 && (standards.has(previous) || standards.has(run[:i]) || isVersion) {
				break
			}
			numbers++
			lenient := p == inProse && (inLongName || words > 1 || oneOf(segment, "32", "64"))
			if numbers > 1 || !fitsInName(previous, segment, run[end:], lenient) {
				return false
			}
		case end < len(run) && digit.has(run[end]) && (len(run) <= 5 || standards.has(segment)):
			// The letters before the number in i18n or sha256 need not be a word.
		case len(segment) == 1:
			rare++
		default:
			rare += rareTrigrams(segment)
			words++
		}
		segments++
		previous = segment
		i = end
	}
	switch {
	case len(run) <= 5:
		return rare < len(run)
	case segments >= 4 && segments*5 > len(run)*2 && words > 1:
		return rare == 0 // Short scraps are often words by chance.
	case words == 1 && len(run) <= 12 && letter.all(run) && isPronounceable(run):
		return rare*2 <= len(run) // a surname, or a word of another language
	}
	return rare < 3 || rare*3 < len(run)
}

// isPronounceable reports whether a word is in one case, and has vowels throughout.
func isPronounceable(word string) bool {
	var consonants, vowels int
	for i := range len(word) {
		consonants++
		if in(word[i]|0x20, "aeiouy") {
			consonants = 0
			vowels++
		}
		if consonants > 3 {
			return false
		}
	}
	return vowels*4 >= len(word) && isOneCase(word)
}

// isOneCase allows a word in lower case to start with a capital.
func isOneCase(word string) bool { return lower.all(word[1:]) || upper.all(word) }

// fitsInName reports whether a number reads as part of a name, between the word
// before it and the rest of its run. If lenient is set, any word may be numbered.
func fitsInName(stem, number, rest string, lenient bool) bool {
	unit := rest[:lower.skip(rest, 0, len(rest))]
	size := oneOf(number, "16", "32", "64", "128", "256", "512")
	switch {
	case stem == "": // a quantity, as in 10ms
		return len(number) <= 4 && (len(rest) <= 2 || numberedWords.has(rest) || oneOf(rest, "kib", "mib", "gib", "rem"))
	case len(unit) > 1:
		return numberedWords.has(unit) && len(number) <= 2 // as in str2bytes, and not in s3cret
	case len(stem) == 1:
		return len(number) <= 4
	case len(stem) <= 3:
		return len(number) <= 2 || size
	}
	return (len(number) <= 2 || size) && (lenient || numberedWords.has(stem) || numberedWords.has(strings.TrimSuffix(stem, "s")))
}
