package secret

// This file knows the values that say something about a secret without being
// one: rules, types, patterns, selectors and translations.

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// ruleWords name rules of validation, types of column and kinds of field.
	ruleWords = setOf(`required optional nullable sometimes present filled confirmed omitempty min max minlength maxlength
		len length size between regex same different alpha alphanum alpha_num alpha_dash numeric unique exists hashed encrypted
		hidden string text char varchar nvarchar binary blob bytea boolean integer number current_password current-password
		new-password one-time-code bcrypt argon2 sensitive writeonly readonly`)
	rule = regexp.MustCompile(`^([A-Za-z][\w-]*)(?:[:=][^|]*|\(\d+\))?(?:[|,][A-Za-z][\w-]*(?:[:=][^|]*)?)*$`)

	translations = setOf(`password passwort kennwort wachtwoord senha palavra-passe clave contrasenya salasana adgangskode
		passord heslo geslo lozinka parola parole parool`)
	// notation matches a regular expression, a CSS selector, a format of time, or an
	// escaped character or two.
	notation = regexp.MustCompile(`^(?:/?\^.*(?:\[.+-.+\]|\(\?=|\{\d+,).*|\[[^\]]+\](?:[*+]|\{[\d,]+\})|[#.:][a-z-]*password[a-z-]*|[a-z]*\[[a-z-]+=[^\]]+\]` +
		`|(?:%[-\d.]*[A-Za-z][-:/. ]?)+|(?:\\u[\dA-Fa-f]{4}){1,2})$`)
)

// isRule reports whether value reads as "required|min:8" or "varchar(255)" does.
func isRule(value string) bool {
	if end := (letter | dash | underscore).skip(value, 0, maxName); !ruleWords.has(value[:end]) && !ruleWords.has(value) && !strings.Contains(value, "|") {
		return false
	}
	match := rule.FindStringSubmatch(value)
	return match != nil && (ruleWords.has(match[1]) || contains(value, "|required", "|min:", "|max:"))
}

// describes reports whether the value of a telling name is a notation, or a
// label or a message in some language.
func describes(value string) bool {
	if upper.has(value[0]) && translations.has(strings.TrimSuffix(value, ":")) || in(value[0], `/^[#.:%\`) && notation.MatchString(value) {
		return true
	}
	if strings.Contains(value, "[") {
		return notation.MatchString(value)
	}
	foreign := strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
	return foreign && (!digit.occurs(value) || blank.occurs(value) || !letter.occurs(value)) && !strings.ContainsAny(value, "@#$&*^")
}
