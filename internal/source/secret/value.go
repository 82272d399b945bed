package secret

// This file tells a secret from the other values that a name such as password may
// have: placeholders, paths, labels, validation rules, patterns and messages.

import (
	"regexp"
	"strings"
	"unicode"
)

// isSecret reports whether value is a secret, when a name of the grade has it.
func isSecret(name string, g grade, value string) bool {
	if !alnum.occurs(value) && len(value) < 6 || isPlaceholder(value) || isLocation(value) || isPatternOrTranslation(value) {
		return false
	}
	spaced := strings.ContainsAny(value, " \t\n")
	switch {
	case g < likely:
		return len(value) >= 20 && token68.all(value) && looksRandom(value)
	case spaced:
		return g == certain && !isMessage(value)
	case g == certain:
		return len(value) >= 3 && !isLabel(name, value)
	case len(value) < 6 || isLabel(name, value) || strings.ContainsAny(value, `\<[(`):
		return false
	}
	return isMixed(value) || digit.all(value) || looksRandom(value) || contains(value, "secret") || oneOf(name, "pwd", "pass")
}

// isPlaceholder reports whether value stands for one that is filled in later.
func isPlaceholder(value string) bool {
	if strings.Trim(value, "xX*.-_#?") == "" {
		return true
	}
	switch first, last := value[0], value[len(value)-1]; {
	case first == '$' && (word.all(value[1:]) || strings.Contains(value, "->")),
		first == '%' && (len(value) <= 3 || last == '%' || value[1] == '('),
		in(first, "<[@") && in(last, ">]@"),
		first == '{' && strings.Contains(value, "}"),
		last == '}' && strings.Contains(value, "{"):
		return true
	}
	return hasPrefix(value, "your") || hasSuffix(value, "_here", "-here", "...", "%s", "xxxx") ||
		contains(value, "${", "$(", "#{", "{{", "{$", `\(`, "placeholder")
}

// isLocation reports whether value is a path, a URL or a flag.
func isLocation(value string) bool {
	return hasSuffix(value, ".pem", ".key", ".json", ".txt", ".p12", ".crt") || strings.Contains(value, "://") ||
		hasPrefix(value, "./") || hasPrefix(value, "~/") || hasPrefix(value, "--") || value[0] == '/' && !looksRandom(value)
}

var (
	modeWords = setOf("true false null nil none undefined yes off string str required optional include omit same-origin")
	// ruleWords name rules of validation, types of column and kinds of field.
	ruleWords = setOf(`required optional nullable sometimes present filled confirmed omitempty min max minlength maxlength
		len length size between regex same different alpha alphanum alpha_num alpha_dash numeric unique exists hashed encrypted
		hidden string text char varchar nvarchar binary blob bytea boolean integer number current_password current-password
		new-password one-time-code bcrypt argon2 sensitive writeonly readonly`)
	ruleSyntax = regexp.MustCompile(`^([A-Za-z][\w-]*)(?:[:=][^|]*|\(\d+\))?(?:[|,][A-Za-z][\w-]*(?:[:=][^|]*)?)*$`)

	translations = setOf(`password passwort kennwort wachtwoord senha palavra-passe clave contrasenya salasana adgangskode
		passord heslo geslo lozinka parola parole parool`)
	// patternSyntax matches a regular expression, a CSS selector, a format of time,
	// or an escaped character or two.
	patternSyntax = regexp.MustCompile(`^(?:/?\^.*(?:\[.+-.+\]|\(\?=|\{\d+,).*|\[[^\]]+\](?:[*+]|\{[\d,]+\})|[#.:][a-z-]*password[a-z-]*` +
		`|[a-z]*\[[a-z-]+=[^\]]+\]|(?:%[-\d.]*[A-Za-z][-:/. ]?)+|(?:\\u[\dA-Fa-f]{4}){1,2})$`)
)

// isLabel reports whether value names a variable, a header, a field or a mode.
func isLabel(name, value string) bool {
	switch {
	case modeWords.has(value) || isValidationRule(value):
		return true
	case !(base64URL | dot).all(value) || looksRandom(value):
		return false
	case (upper | digit | underscore).all(value) && underscore.occurs(value): // DB_PASSWORD
		return !digit.occurs(value) || gradeOf(value) > harmless
	case digit.occurs(value):
		return false
	case hasPrefix(value, "x-"), dot.occurs(value) && gradeOf(value) > harmless: // X-Api-Key, db.password
		return true
	}
	// A value may repeat the end of its name, as in ACCESS_TOKEN = "accessToken".
	// One word may be a weak password, so it must then be the whole name.
	repeated := 0
	for ; letter.occurs(value); repeated++ {
		var ofName, ofValue string
		name, ofName = cutLastWord(name)
		value, ofValue = cutLastWord(value)
		if !strings.EqualFold(ofName, ofValue) {
			return false
		}
	}
	return repeated > 1 || repeated == 1 && !letter.occurs(name)
}

// isValidationRule reports whether value reads like "required|min:8" or "varchar(255)".
func isValidationRule(value string) bool {
	firstWord := value[:(letter|dash|underscore).skip(value, 0, maxName)]
	if !ruleWords.has(firstWord) && !ruleWords.has(value) && !strings.Contains(value, "|") {
		return false
	}
	match := ruleSyntax.FindStringSubmatch(value)
	return match != nil && (ruleWords.has(match[1]) || contains(value, "|required", "|min:", "|max:"))
}

// isPatternOrTranslation reports whether value fits patternSyntax, or is a label or
// a message in another language.
func isPatternOrTranslation(value string) bool {
	switch {
	case upper.has(value[0]) && translations.has(strings.TrimSuffix(value, ":")):
		return true
	case strings.Contains(value, "["):
		return patternSyntax.MatchString(value)
	case in(value[0], `/^#.:%\`) && patternSyntax.MatchString(value):
		return true
	}
	foreign := strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
	return foreign && (!isMixed(value) || blank.occurs(value)) && !strings.ContainsAny(value, "@#$&*^")
}

// isMessage tells a message, or the code between two strings, from a passphrase.
func isMessage(value string) bool {
	isPunctuated := blank.has(value[0]) || in(value[len(value)-1], " .:?\n") || strings.ContainsAny(value, "(),;=+")
	return isPunctuated || upper.has(value[0]) && !digit.occurs(value) ||
		contains(value, "password", "token", " key", "the ", " is ", " to ", " be ", " of ", " for ", "not ", "your ",
			"must ", "should ", "can't ", "cannot ", "too ", "at least", "characters", "required", "invalid", "incorrect", "wrong ",
			"missing", "expired", "enter ", "mot de passe")
}

// isMixed reports whether value has both letters and digits.
func isMixed(value string) bool { return letter.occurs(value) && digit.occurs(value) }

// looksRandom reports whether value changes between letters and digits, or between
// cases, more often than words do.
func looksRandom(value string) bool {
	score := 0
	for i := 1; i < len(value); i++ {
		switch a, b := classes[value[i-1]]&alnum, classes[value[i]]&alnum; {
		case a == 0 || b == 0 || a == b:
		case a == digit || b == digit:
			score += 2
		case a == upper && lower.skip(value, i, 2) == i+1: // A capital and one small letter are seldom a word.
			score += 3
		}
	}
	return score >= 8 && score*5 >= len(value)*2
}
