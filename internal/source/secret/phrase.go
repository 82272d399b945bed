package secret

import (
	"regexp"
	"slices"
	"strings"

	"irisd/internal/text/lazy"
)

// A phrase is a way to give a password without assigning it, as in "mysql -pSECRET".
type phrase struct {
	hints   []string // in lower case; the pattern is tried only on lines that have one
	pattern func() *regexp.Regexp
	// loose marks a pattern that matches so much that ordinary words are left alone.
	loose bool
	// odd marks a pattern that also matches names, as in "Sign in with Google / Apple".
	odd bool
}

// phraseOf takes a pattern in which § stands for the password.
func phraseOf(hints, pattern string) *phrase {
	const password = `(?:\\?"([^"\\\n]+)\\?"|'([^'\n]+)'|([^\s"'\x60\\;|<>(),]+))` //nolint:gosec // it is a pattern
	return &phrase{hints: strings.Fields(hints), pattern: lazy.Regexp(strings.ReplaceAll(pattern, "§", password))}
}

// gap matches what separates two arguments, in a command line or in a list.
const gap = `(?: +|["'], *)`

const (
	// bareWord matches a password in a sentence, without the markup and the full stop around it.
	bareWord = `[\x60*"']*([^\s\x60*"'(),;|<>/][^\s\x60"'(),;|<>]*[^\s\x60"'(),;|<>.])`
	// userAndPassword matches a well-known user or an address, a slash, and the password.
	userAndPassword = `(?:admin\w*|root|guest|demo|\S+@[\w.]+)[\x60*"']* ?/ ?` + bareWord
	// loginLead matches the words of a sentence before a user's name.
	loginLead = `(?i)(?:(?:log|sign)[ -]?[io]n|credentials)\b(?:.{0,60}?(?: with| as| using| are| is|:))?\** +[\x60*"']*`
)

var loginHints = []string{"login", "log in", "log-in", "logon", "log on", "signin", "sign in", "sign-in", "credentials"}

var phrases = []*phrase{
	phraseOf("identified", `(?i)identified (?:with \w+ )?(?:by|as) +§`),
	phraseOf("curl wget", ` (?:-u|-U|--user|--proxy-user|--auth)[ =]?["']?[^\s:"']*:§`),
	phraseOf("mysql maria 7z", `\b(?:mysql|maria|7z).*[ "']-p§`),
	phraseOf("login sshpass mongo security", `(?:login|sshpass|mongo|security).*?[ "']-[pw]`+gap+`§`),
	phraseOf("sqlcmd zip mosq ipmitool", `(?:sqlcmd|zip|mosq|ipmitool).* -P *§`),
	phraseOf("redis", `redis-cli.*[ "']-a`+gap+`§`),
	phraseOf("ldap", `ldap\w+ .*-w +§`),
	phraseOf("openssl", `openssl .*(?: -k +|pass:)§`),
	phraseOf("htpasswd", `htpasswd +-\w*b.* §\s*$`),
	phraseOf("smbclient", `-U *\w+%§`),
	phraseOf("pass secret token key", `(?:^|[ "'])--?[\w-]*(?:pass|passwd|password|passphrase|secret|token|api-?key)`+gap+`§`),
	phraseOf("pass sudo login", `(?:echo|printf) +(?:-\w+ +|'%s\S*' +)?§ *\|.*(?:passw|passphrase|sudo -S|login)`),
	phraseOf("pass sudo login", `(?:passw|passphrase|sudo -S|login).*<<< *§`),
	phraseOf("bearer basic", `(?:Bearer|Basic) +["'] *[+.] *["']§`),
	phraseOf("bearer", `["' ]Bearer +§["']`),
	phraseOf("cookie sess", `(?i)(?:cookie["']?[:,] *["']?\w+|sess(?:ion)?_?(?:id)?)=§`),
	phraseOf("pass pwd secret", `(?i)(?:password|passwd|passphrase|pwd|secret)(?: is:? |: |=)§(?:\.?\s*$|["'<;&]| \*/)`),
	phraseOf("pass secret token", `(?i)\$\{[\w.-]*(?:password|secret|token)[\w.-]*:-?([^}]+)\}`),
	phraseOf("pass secret token", `(?i)\b(?:set|config|setx) +\S*(?:password|secret|token)\S* +§\s*$`),
	phraseOf("pass secret token", `(?i)(?:password|secret|token)\w*(?::| =>?) %q[(\[{]([^)\]}]+)`),
	// Any lone word in quotes, on a line that speaks of a password.
	{
		hints:   strings.Fields("passw pwd secret api_key api-key apikey credential btoa( wifi tochararray"),
		pattern: lazy.Regexp(`["'](?:\w+:)?([A-Za-z][a-z]{5,})(?:\\[rn])?["'](?:$|[^:=\]]|= *=|\]\s*(?:$|[),;]))`),
		loose:   true,
	},
	phraseOf("convertto", `(?i)ConvertTo-SecureString +(?:-String +)?§`),
	phraseOf("pass", `(?i:password) *= *N'([^'\n]+)'`),
	phraseOf("header", `(?i)(?:_header|header set) +[\w-]*(?:api-key|token|secret) +§`),
	phraseOf("pass", `(?:requirepass|login \S+ password) +§`),
	phraseOf("password", `(?i)set password (?:for \S+ *)?(?:=|to) *(?:\w*password *\( *)?'([^'\n]+)'`),
	phraseOf("mysqladmin", `mysqladmin .* password +§`),
	// Spring, LDAP and Dovecot write the name of the encoding before a password.
	phraseOf("noop} plain} cleartext} cipher} crypt} pbkdf2} argon2} md5} ssha sha} sha256} sha-256}",
		`(?i)(?:^|[\s"'\x60=:>,])\{(?:noop|plain|cleartext|cipher|[bs]?crypt|pbkdf2|argon2|s?md5|s?sha-?\d*)\}([^\s"'\x60\\;,<(){}._-][^\s"'\x60\\;,<(){}]*)`),
	// One value may hold both a user and a password.
	phraseOf("auth", `[A-Z\d]_AUTH["']?(?:: +| *= *)["']?\w[\w.@-]*[/:]([^\s"'\x60\\;,/][^\s"'\x60\\;,]*)`),
	{hints: loginHints, pattern: lazy.Regexp(loginLead + userAndPassword)},
	{hints: loginHints, pattern: lazy.Regexp(loginLead + `[\w.-]+[\x60*"']* / ` + bareWord), odd: true},
	phraseOf("password", `(?i)(?:username +\S+|user +[\x60*"']\S+) and (?:the )?password:? +`+bareWord),
}

// rewordedPhrases are the forms that a phrase takes once irisd has put it into a sentence of its
// own: with its verb in the third person, without its markup, or with more words after it.
var rewordedPhrases = []*phrase{
	{hints: []string{"assword", "assphrase"}, pattern: lazy.Regexp(`(?i)\bpass(?:word|phrase) is:? +` + bareWord)},
	// An intent's own frame is "Subject: verb", so a word in lower case that ends in s is left.
	{hints: []string{"assword:", "assphrase:"}, pattern: lazy.Regexp(`(?i:\bpass(?:word|phrase)): +(?:[a-z]+s\b|` + bareWord + `)`)},
	{hints: []string{"ogs in", "ogs on", "igns in", "igns on"}, pattern: lazy.Regexp(
		`(?i)(?:log|sign)s [io]n\b.{0,60}? [\x60*"']*` + userAndPassword)},
}

func (s *scanner) findRewordedPhrases() {
	for _, p := range rewordedPhrases {
		for _, hint := range p.hints {
			for at := 0; ; at++ {
				distance := strings.Index(s.text[at:], hint)
				if distance < 0 {
					break
				}
				at += distance
				s.findPhrase(p, at)
			}
			delete(s.phraseEnds, p) // The next hint starts from the top again.
		}
	}
}

// findCommands follows up the hints at i of those phrases that leave little doubt.
func (s *scanner) findCommands(i int) {
	for _, h := range hints[s.text[i]|0x20] {
		if h.phrase != nil && !h.phrase.loose && hasPrefix(s.text[i:], h.text) {
			s.findPhrase(h.phrase, i)
		}
	}
}

// findPhrase looks for a phrase on the line that holds i, and on its continuations.
func (s *scanner) findPhrase(p *phrase, i int) {
	if i < s.phraseEnds[p] {
		return
	}
	start := max(0, i-maxBare)
	start += strings.LastIndexByte(s.text[start:i], '\n') + 1
	end := i
	for end < min(len(s.text), i+4*maxBare) && (s.text[end] != '\n' || s.at(end-1) == '\\') {
		end++
	}
	if s.phraseEnds == nil {
		s.phraseEnds = map[*phrase]int{}
	}
	// A long line is searched in overlapping windows, so that no phrase is cut in two.
	s.phraseEnds[p] = min(end, i+3*maxBare)
	line := strings.ReplaceAll(s.text[start:end], "\\\n", "  ")
	for _, match := range p.pattern().FindAllStringSubmatchIndex(line, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] < 0 {
				continue
			}
			value := line[group[0]:group[1]]
			if s.style.isText() && !isQuote(s.at(start+group[0]-1)) && !strings.Contains(value, "{") {
				value = strings.TrimSuffix(value, "}") // It closes a mapping.
			}
			at := span{start + group[0], start + group[0] + len(value)}
			if p.odd && (!isMixed(value) || !looksOdd(value)) {
				continue
			}
			if couldBePassword("password", value) && (!p.loose || !s.isOrdinary(value)) && !s.keeps(s.nameBefore(at.start), at) {
				s.add(at.start, at.end)
			}
		}
	}
}

// nameBefore returns the last name before i.
func (s *scanner) nameBefore(i int) string {
	before := s.clip(i-maxName, i)
	end := i - len(before) + len(strings.TrimRight(before, " \t:=\"'"))
	return s.text[base64URL.back(s.text, end, maxName):end]
}

// fieldWords stand beside "password" in forms and in lists of fields.
var fieldWords = setOf("username account address hostname database domain confirm current submit change forgot hidden")

// isOrdinary reports whether a word is one that code uses, here or everywhere.
func (s *scanner) isOrdinary(word string) bool {
	return numberedWords.has(word) || fieldWords.has(word) || gradeOf(word) > harmless || s.isName != nil && s.isName(word)
}
