package secret

import "strings"

// A grade says how surely a name stands for a secret, and so how little its
// value has to look like one.
type grade int

const (
	harmless grade = iota
	possible       // key, password_salt: the value must look random
	likely         // token, pass: the value must not be a plain word
	certain        // password, api_key: any value will do
)

// keywords are the words of which a secret's name has at least one.
var keywords = []string{"pass", "pwd", "secret", "token", "key", "cred", "auth", "sig"}

// lastWord splits a name in any of the usual styles before its last word.
func lastWord(name string) (rest, last string) {
	end := (^letter).back(name, len(name), len(name))
	start := lower.back(name, end, end)
	if start == end {
		start = upper.back(name, end, end)
	} else {
		start = upper.back(name, start, 1)
	}
	return name[:start], name[start:end]
}

func gradeOf(name string) grade {
	rest, last := lastWord(name)
	for oneOf(last, "value", "str", "string", "bytes", "hex", "b", "base", "plain", "default",
		"prod", "production", "live", "dev", "staging", "test", "old", "new", "admin") {
		rest, last = lastWord(rest)
	}
	_, before := lastWord(rest)
	for _, ending := range []string{"password", "passwd", "passphrase", "passcode", "secret"} {
		if hasSuffix(last, ending) {
			return certain
		}
	}
	switch {
	case oneOf(last, "credential", "credentials", "apikey", "secretkey", "accesskey", "privatekey",
		"authtoken", "accesstoken", "apitoken", "dbpass"):
		return certain
	case oneOf(last, "pass", "pwd"):
		if oneOf(before, "db", "user", "admin", "root", "smtp", "mail", "mysql", "pg", "redis", "ftp", "proxy", "auth") {
			return certain
		}
		return likely
	case hasSuffix(name, "publickeytoken"): // part of the name of a .NET assembly
		return harmless
	case oneOf(last, "token"):
		if oneOf(before, "api", "auth", "oauth", "access", "refresh", "bearer", "secret", "session", "private",
			"admin", "bot", "github", "hub", "gitlab", "slack", "npm", "vault", "jwt", "service", "deploy") {
			return certain
		}
		return likely
	case oneOf(last, "key"):
		if oneOf(before, "api", "secret", "access", "private", "signing", "encryption", "master", "account",
			"subscription", "jwt", "hmac") {
			return certain
		}
		if oneOf(before, "auth", "app", "client", "license", "licence", "aes", "service") {
			return likely
		}
		if oneOf(before, "public", "pub", "cache") {
			return harmless
		}
		return possible
	case hasSuffix(name, "basicauth"):
		return certain
	case oneOf(last, "creds", "passwords", "secrets", "authorization"):
		return likely
	case oneOf(last, "auth"), contains(name, "password", "secret", "token", "api_key", "apikey"):
		return possible
	}
	return harmless
}

// secretive reports whether value, given to name, is a secret.
func secretive(name string, g grade, value string) bool {
	if !alnum.occurs(value) && len(value) < 6 || placeholder(value) || locator(value) || describes(value) {
		return false
	}
	spaced := strings.ContainsAny(value, " \t\n")
	switch g {
	case certain:
		if spaced {
			return !prose(value)
		}
		return len(value) >= 3 && !label(name, value)
	case likely:
		return len(value) >= 6 && !spaced && !label(name, value) && !strings.ContainsAny(value, `\<[(`) &&
			(mixed(value) || digit.all(value) || random(value) || contains(value, "secret") || oneOf(name, "pwd", "pass"))
	default:
		return len(value) >= 20 && token68.all(value) && random(value)
	}
}

// placeholder reports whether value stands for one that is filled in later.
func placeholder(value string) bool {
	if value == "" || strings.Trim(value, "xX*.-_#?") == "" {
		return true
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' && (word.all(value[1:]) || strings.Contains(value, "->")),
		first == '%' && (len(value) <= 3 || last == '%' || value[1] == '('),
		in(first, "<[@") && in(last, ">]@"),
		strings.Contains(value, "{") && strings.Contains(value, "}") && (first == '{' || last == '}'):
		return true
	}
	return hasPrefix(value, "your") || hasSuffix(value, "_here") || hasSuffix(value, "-here") || hasSuffix(value, "...") ||
		hasSuffix(value, "%s") || hasSuffix(value, "xxxx") ||
		contains(value, "${", "$(", "#{", "{{", "{$", `\(`, "placeholder")
}

// locator reports whether value says where something is kept.
func locator(value string) bool {
	for _, ending := range []string{".pem", ".key", ".json", ".txt", ".p12", ".crt"} {
		if hasSuffix(value, ending) {
			return true
		}
	}
	return strings.Contains(value, "://") || hasPrefix(value, "./") || hasPrefix(value, "~/") || hasPrefix(value, "--") ||
		value[0] == '/' && !random(value)
}

// label reports whether value names a variable, a header, a field or a mode.
func label(name, value string) bool {
	if oneOf(value, "true", "false", "null", "nil", "none", "undefined", "yes", "off", "string", "str",
		"required", "optional", "include", "omit", "same-origin") || isRule(value) {
		return true
	}
	if !(base64URL | dot).all(value) || random(value) {
		return false
	}
	if (upper | digit | underscore).all(value) && underscore.occurs(value) && (!digit.occurs(value) || gradeOf(value) > harmless) {
		return true
	}
	if digit.occurs(value) {
		return false
	}
	if hasPrefix(value, "x-") || dot.occurs(value) && gradeOf(value) > harmless {
		return true
	}
	// ACCESS_TOKEN = "accessToken". A single word may be a weak password.
	words := 0
	for ; letter.occurs(value); words++ {
		var a, b string
		name, a = lastWord(name)
		value, b = lastWord(value)
		if !strings.EqualFold(a, b) {
			return false
		}
	}
	return words > 1 || words == 1 && !letter.occurs(name)
}

// prose tells a message, or the code between two strings, from a passphrase.
func prose(value string) bool {
	if blank.has(value[0]) || in(value[len(value)-1], " .:?\n") || strings.ContainsAny(value, "(),;=+") ||
		upper.has(value[0]) && !digit.occurs(value) {
		return true
	}
	return contains(value, "password", "token", " key", "the ", " is ", " to ", " be ", " of ", " for ", "not ", "your ",
		"must ", "should ", "can't ", "cannot ", "too ", "at least", "characters", "required", "invalid", "incorrect", "wrong ",
		"missing", "expired", "enter ", "mot de passe")
}

// mixed reports whether value has both letters and digits.
func mixed(value string) bool { return letter.occurs(value) && digit.occurs(value) }

// generated reports whether the body of a key is more than words or filler.
func generated(body string) bool {
	if strings.Trim(body, "xX0-_.") == "" {
		return false
	}
	for i := 0; i < len(body); i++ {
		end := alnum.skip(body, i, len(body))
		if run := body[i:end]; len(run) >= 16 || len(run) >= 8 && (mixed(run) || digit.all(run)) {
			return true
		}
		i = end
	}
	return random(body)
}

// random reports whether value changes between letters and digits, or between
// cases, more often than words do.
func random(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := classes[value[i-1]]&alnum, classes[value[i]]&alnum
		switch {
		case a == 0 || b == 0 || a == b:
		case a == digit || b == digit:
			changes += 2
		case a == upper && lower.skip(value, i, 2) == i+1:
			changes += 3
		}
	}
	return changes >= 8 && changes*5 >= len(value)*2
}
