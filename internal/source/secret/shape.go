package secret

// This file finds the keys that can be told by their own form, wherever they stand.

import "strings"

// A shape is a kind of key that its issuer marks with a prefix.
type shape struct {
	prefix    string
	body      class
	minLength int // of the body
}

const jwtPrefix = "eyJ" // of every JSON Web Token

var shapes = func() (shapes []shape) {
	add := func(prefixes string, body class, minLength int) {
		for prefix := range strings.FieldsSeq(prefixes) {
			shapes = append(shapes, shape{prefix: prefix, body: body, minLength: minLength})
		}
	}
	add("AKIA ASIA ABIA", upper|digit, 16)
	add("sk_live_ sk_test_ rk_live_ rk_test_", alnum, 16)
	add("whsec_", alnum, 24)
	add("hf_ r8_ npm_ ghp_ gho_ ghu_ ghs_ ghr_", alnum, 30)
	add("shpat_ shpss_ lin_api_", alnum, 32)
	add("gsk_ xai- pplx- rubygems_", alnum, 40)
	add("AGE-SECRET-KEY-", alnum, 50)
	add("dop_v1_", alnum, 60)
	add("github_pat_", word, 30)
	add("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", base64URL, 16)
	add("sk- GOCSPX- glpat- glrt- gldt- glptt-", base64URL, 20)
	add("sq0atp-", base64URL, 22)
	add("dckr_pat_ hvs.", base64URL, 24)
	add("AIza", base64URL, 30)
	add("nvapi- pypi- sq0csp-", base64URL, 40)
	add("ya29.", base64URL|dot, 20)
	add(jwtPrefix, base64URL|dot, 30)
	add("SG.", base64URL|dot, 50)
	// A prefix that ends in a slash is the address of a webhook, and is not masked.
	add("slack.com/services/ slack.com/workflows/ slack.com/triggers/", base64, 24)
	add("/api/webhooks/", token68, 60)
	return shapes
}()

// findShape finds a key that starts at i, and returns its end, or else i.
func (s *scanner) findShape(i int) int {
	if s.text[i] != '/' && !s.startsToken(i) {
		return i
	}
	for _, sh := range shapes {
		if sh.prefix[0] != s.text[i] || !s.hasAt(i, sh.prefix) {
			continue
		}
		start := i + len(sh.prefix)
		body := s.text[start:sh.body.skip(s.text, start, maxBare)]
		isJWT := sh.prefix == jwtPrefix
		if len(body) < sh.minLength || !isKeyBody(body) || isJWT && !dot.occurs(body) && len(body) < maxBare {
			continue
		}
		end := dot.back(s.text, sh.body.skip(s.text, start, len(s.text)), maxName)
		switch {
		case isJWT && strings.Count(s.text[start:end], ".") < 2 && s.at(end) != '.':
			// A token has three parts, so this is some other JSON in base 64.
		case strings.HasSuffix(sh.prefix, "/"):
			s.add(start, end)
		case !alnum.has(s.at(end)):
			s.add(i, end)
			if sh.body == upper|digit {
				s.findAWSSecret(end)
			}
		}
		return end
	}
	return i
}

// isKeyBody tells what follows the prefix in a real key from words and from filler.
func isKeyBody(body string) bool {
	if strings.Trim(body, "xX0-_.") == "" {
		return false
	}
	for i := 0; i < len(body); i++ {
		end := alnum.skip(body, i, len(body))
		if run := body[i:end]; len(run) >= 16 || len(run) >= 8 && digit.occurs(run) {
			return true
		}
		i = end
	}
	return looksRandom(body)
}

// findAWSSecret finds a secret access key, which has no prefix, soon after the id
// that ends at i.
func (s *scanner) findAWSSecret(i int) {
	const length = 40
	for limit := min(len(s.text), i+maxBare); i < limit; i++ {
		if s.atAny(i, `=\`) || s.hasAt(i, "//") {
			continue
		}
		key := s.text[i:base64.skip(s.text, i, length+1)]
		if len(key) == length && s.at(i-1) != '\\' && upper.occurs(key) && looksRandom(key) && !strings.Contains(key, "=") {
			s.add(i, i+length)
			return
		}
		i = alnum.skip(s.text, i, maxBare)
	}
}

const hexDigits = "0123456789abcdef"

// findTwilioKey finds a key or an account id that starts at i.
func (s *scanner) findTwilioKey(i int) {
	if !s.hasAt(i, "SK") && !s.hasAt(i, "AC") || !s.startsToken(i) {
		return
	}
	end := word.skip(s.text, i, maxName)
	if body := s.text[i+2 : end]; len(body) == 32 && strings.Trim(body, hexDigits) == "" && isKeyBody(body) {
		s.add(i, end)
	}
}

// findEntraSecret finds a Microsoft Entra client secret whose fourth byte is at i.
func (s *scanner) findEntraSecret(i int) {
	start := i - 3
	if start < 0 || !s.hasAt(i+1, "Q~") || !s.startsToken(start) {
		return
	}
	end := start
	for end < i+maxName && ((base64URL | dot).has(s.at(end)) || s.at(end) == '~') {
		end++
	}
	end = dot.back(s.text, end, 1)
	if n := end - start; n >= 37 && n <= 40 {
		s.add(start, end)
	}
}

// findPrivateKey finds the lines of base 64 after the "BEGIN PRIVATE KEY" whose second
// word is at i. It leaves the quotes, operators and comment markers between them.
func (s *scanner) findPrivateKey(i int) {
	const maxGap = 240 // room for the headers of an encrypted key
	if !s.hasAt(i, "PRIVATE KEY") || !strings.Contains(s.clip(i-24, i), "BEGIN ") {
		return
	}
	i = (upper | blank).skip(s.text, i, maxName)
	i = (dash | blank).skip(s.text, i, maxName)
	var previous span
	for limit := i + maxGap; i < min(limit, len(s.text)); {
		switch c := s.text[i]; {
		case c == '\\':
			i += 2
		case s.hasAt(i, "----"), s.hasAt(i, "PRIVATE KEY"):
			return
		case s.hasAt(i, "//"), !base64.has(c), c == '+' && s.joinsStrings(i):
			i++
		default:
			line := span{i, base64.skip(s.text, i, len(s.text))}
			if s.isKeyLine(line, previous) {
				s.add(line.start, line.end)
				previous = line
				limit = line.end + maxGap
			}
			i = line.end
		}
	}
}

// joinsStrings tells the operator "+" from one that starts a line of base 64.
func (s *scanner) joinsStrings(i int) bool {
	return isQuote(s.at(i-1)) && (word.has(s.at(i-2)) || base64.skip(s.text, i, 40) < i+40)
}

// isKeyLine reports whether a run of base 64 is part of a key.
func (s *scanner) isKeyLine(line, previous span) bool {
	text := s.slice(line)
	if !alnum.occurs(text) || s.atAny(line.end, "(._:[") {
		return false
	}
	if len(text) >= 60 || len(text) >= 16 && (looksRandom(text) || strings.HasPrefix(text, "MII")) {
		return true
	}
	// The last line may be short, but has the same bytes around it as the one before.
	startsAlike := previous.end > 0 && s.at(line.start-1) == s.at(previous.start-1)
	endsAlike := len(text)%4 == 0 && s.at(line.end) == s.at(previous.end)
	return startsAlike && (endsAlike || hasSuffix(text, "=")) && strings.Contains(s.clip(line.end, line.end+maxName), "---END")
}
