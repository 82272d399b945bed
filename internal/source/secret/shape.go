package secret

import "strings"

// A shape is a kind of key that its issuer marks with a prefix.
type shape struct {
	prefix string
	body   class
	least  int // bytes after the prefix
}

var shapes = [...]shape{
	{"sk-", base64URL, 20}, // OpenAI, Anthropic, OpenRouter, DeepSeek
	{"gsk_", alnum, 40}, {"xai-", alnum, 40}, {"pplx-", alnum, 40},
	{"hf_", alnum, 30}, {"r8_", alnum, 30}, {"nvapi-", base64URL, 40},
	{"AIza", base64URL, 30}, {"ya29.", base64URL | dot, 20}, {"GOCSPX-", base64URL, 20},
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, {"ABIA", upper | digit, 16},
	{"ghp_", alnum, 30}, {"gho_", alnum, 30}, {"ghu_", alnum, 30}, {"ghs_", alnum, 30}, {"ghr_", alnum, 30},
	{"github_pat_", word, 30},
	{"glpat-", base64URL, 20}, {"glrt-", base64URL, 20}, {"gldt-", base64URL, 20}, {"glptt-", base64URL, 20},
	{"xoxb-", base64URL, 16}, {"xoxp-", base64URL, 16}, {"xoxa-", base64URL, 16}, {"xoxr-", base64URL, 16},
	{"xoxs-", base64URL, 16}, {"xoxc-", base64URL, 16}, {"xoxe-", base64URL, 16}, {"xapp-", base64URL, 16},
	{"sk_live_", alnum, 16}, {"sk_test_", alnum, 16}, {"rk_live_", alnum, 16}, {"rk_test_", alnum, 16},
	{"whsec_", alnum, 24},
	{"npm_", alnum, 30}, {"pypi-", base64URL, 40}, {"rubygems_", alnum, 40}, {"dckr_pat_", base64URL, 24},
	{"SG.", base64URL | dot, 50},
	{"shpat_", alnum, 32}, {"shpss_", alnum, 32}, {"dop_v1_", alnum, 60}, {"hvs.", base64URL, 24},
	{"lin_api_", alnum, 32}, {"sq0atp-", base64URL, 22}, {"sq0csp-", base64URL, 40},
	{"AGE-SECRET-KEY-", alnum, 50},
	{"eyJ", base64URL | dot, 30}, // JSON Web Tokens
	// Only the path of a webhook is secret.
	{"slack.com/services/", base64, 24}, {"slack.com/workflows/", base64, 24}, {"slack.com/triggers/", base64, 24},
	{"/api/webhooks/", token68, 60},
}

// shape masks a key that starts at i, and returns its end, or else i.
func (s *scanner) shape(i int) int {
	if s.text[i] != '/' && !s.startsToken(i) {
		return i
	}
	for _, sh := range shapes[:] {
		if sh.prefix[0] != s.text[i] || !strings.HasPrefix(s.text[i:], sh.prefix) {
			continue
		}
		body := i + len(sh.prefix)
		end := sh.body.skip(s.text, body, maxBare)
		if end-body < sh.least || !generated(s.text[body:end]) {
			continue
		}
		if sh.prefix == "eyJ" && !strings.Contains(s.text[body:end], ".") && end-body < maxBare {
			continue
		}
		end = dot.back(s.text, sh.body.skip(s.text, end, len(s.text)), maxName)
		switch {
		case sh.prefix == "eyJ" && strings.Count(s.text[body:end], ".") < 2 && s.at(end) != '.':
		case strings.HasSuffix(sh.prefix, "/"):
			s.add(body, end)
		case !alnum.has(s.at(end)):
			s.add(i, end)
			if sh.body == upper|digit {
				s.awsSecret(end)
			}
		}
		return end
	}
	return i
}

// awsSecret masks a secret access key soon after its id, which ends at i. It
// has no mark of its own.
func (s *scanner) awsSecret(i int) {
	const length = 40
	for limit := min(len(s.text), i+maxBare); i < limit; i++ {
		if s.text[i] == '=' || s.text[i] == '\\' || strings.HasPrefix(s.text[i:], "//") {
			continue
		}
		end := base64.skip(s.text, i, length+1)
		if key := s.text[i:end]; len(key) == length && s.at(i-1) != '\\' && upper.occurs(key) && random(key) && !strings.Contains(key, "=") {
			s.add(i, end)
			return
		}
		if alnum.has(s.text[i]) {
			i = alnum.skip(s.text, i, maxBare)
		}
	}
}

// startsToken reports whether i is outside a word. An escape ends a word.
func (s *scanner) startsToken(i int) bool {
	return !alnum.has(s.at(i-1)) || s.at(i-2) == '\\' || s.at(i-3) == '%'
}

const hexDigits = "0123456789abcdef"

// twilio masks a Twilio key or account id that starts at i.
func (s *scanner) twilio(i int) {
	if mark := s.text[i : i+2]; mark != "SK" && mark != "AC" || !s.startsToken(i) {
		return
	}
	end := word.skip(s.text, i, maxName)
	if body := s.text[i+2 : end]; len(body) == 32 && strings.Trim(body, hexDigits) == "" && generated(body) {
		s.add(i, end)
	}
}

// entra masks a Microsoft Entra client secret whose fourth byte is at i.
func (s *scanner) entra(i int) {
	if i < 3 || !strings.HasPrefix(s.text[i+1:], "Q~") || !s.startsToken(i-3) {
		return
	}
	end := i - 3
	for end < i+maxName && ((base64URL | dot).has(s.at(end)) || s.at(end) == '~') {
		end++
	}
	end = dot.back(s.text, end, 1)
	if n := end - (i - 3); n >= 37 && n <= 40 {
		s.add(i-3, end)
	}
}
