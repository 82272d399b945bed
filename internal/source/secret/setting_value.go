package secret

// This file judges the name and the value of a setting. Settings are data, so a plain
// word under a telling name is a secret, where in code it would be a variable.

import (
	"regexp"
	"strings"
)

var (
	// directives are the names of passwords in the settings of well-known servers.
	directives = setOf("requirepass masterauth rootpw bindpw olcrootpw storepass keypass sshpass auth_pass")
	// moreSecretWords end the names of secrets in settings, beyond those that gradeOf knows.
	moreSecretWords = setOf("pw pin pincode psk salt pepper mnemonic")
	// actionWords open the names of labels, switches and references, as in forgot_password.
	actionWords = setOf(`forgot forgotten reset change confirm show hide enter edit update invalid incorrect wrong missing expired
		require use allow enable disable existing generate create delete revoke copy remember no has is persist`)
	// settingWords are values that choose a mode, or name a type.
	settingWords = setOf(`read write inherit enabled disabled auto always never default basic bearer any object array bool int uuid
		env file vault same-origin unset`)

	version = regexp.MustCompile(`^(?:[~^=<>v ]*\d+\.[\dx*]+(?:\.[\w.+*-]+)?|(?:workspace|catalog|npm):.*)$`)
	// expressionSyntax matches the start of a call, a look-up, a tag or a type, and all of
	// a reference, an alias or a parameter.
	expressionSyntax = regexp.MustCompile(`^(?:(?:new |await )?[A-Za-z_][A-Za-z_.:]*(?:64\w*)?[(\[<]|![A-Za-z]+ |[{(]|<%` +
		`|(?:var|local|data|module|each|self|this|new|NEW|OLD|process|os|config|settings|env|request|params)\.[A-Za-z_]` +
		`|[*:@][a-z][A-Za-z_.-]*$|[A-Za-z]+ ?[|=] )`)
)

// gradeOfSetting is gradeOf for the name of a setting.
func gradeOfSetting(name string) grade {
	rest, last := cutLastWord(name)
	_, before := cutLastWord(rest)
	switch {
	case blank.occurs(name):
		return harmless
	case directives.has(name), directives.has(last), oneOf(last, "key") && oneOf(before, "encrypt", "crypto", "cipher"):
		return certain
	case moreSecretWords.has(last), hasSuffix(last, "s") && gradeOf(name[:len(name)-1]) == certain:
		return likely
	}
	return gradeOf(name)
}

// isSecretSetting reports whether value is a secret, when a setting of the grade has it.
func isSecretSetting(name string, g grade, value string) bool {
	if g == possible {
		rest, last := cutLastWord(name)
		isNamedKey := rest != "" && oneOf(last, "key") && len(value) >= 8 && alnum.all(value) && isMixed(value)
		return isNamedKey || isSecret(name, g, value)
	}
	return !isHarmlessSetting(name, value) && isSecret(name, certain, value) && (g == certain || !blank.occurs(value))
}

// isHarmlessSetting knows the values that only settings and documents give to a name
// such as password: versions, modes, and the labels of an interface.
func isHarmlessSetting(name, value string) bool {
	if settingWords.has(value) || stateWords.has(value) || version.MatchString(value) || isPatternOrTranslation(value) {
		return true
	}
	if len(value) <= 4 && digit.all(value) {
		return !contains(name, "pin", "pass", "pw") // a length, a count or a time
	}
	own := name[strings.LastIndexByte(name, '.')+1:]
	isAction := own != "" && letter.has(own[0]) && actionWords.has(own[:segmentEnd(own[:letter.skip(own, 0, maxName)], 0)])
	isTitle := upper.has(value[0]) && lower.all(value[1:]) && gradeOf(value) > harmless && len(value) <= len("credentials")
	return isTitle || isAction && !digit.occurs(value) && (upper.has(value[0]) || hasPrefix(own, "existing") || blank.occurs(value))
}

// isExpression reports whether a value without quotes is computed, or refers to another.
func (s *scanner) isExpression(at span) bool {
	value := s.slice(at)
	isVariable := (letter | underscore | dot).all(value) && gradeOf(value) > harmless && (dot.occurs(value) || s.atAny(at.end, ",;)"))
	firstWord := value[:word.skip(value, 0, maxName)]
	isType := ruleWords.has(firstWord) && !(word | dash).all(value)
	return isVariable || isType || isQuote(value[0]) || value[0] == '$' && s.atAny(at.start+1, "({") || expressionSyntax.MatchString(value)
}

// keeps reports whether a value that the rules for code would mask is harmless in
// settings, a document or plain source.
func (s *scanner) keeps(name string, at span) bool {
	switch {
	case s.style.isCode():
		return false
	case s.continuesSentence(at):
		return true
	case s.style == PlainSource:
		isAssigned := hasSuffix(s.clip(at.start-len("=> "), at.start), ": ", "=", "= ", "=> ")
		return isAssigned && s.isOperand(at)
	}
	value := s.slice(at)
	switch before := s.at(at.start - 1); {
	case isHarmlessSetting(name, value), stateWords.has(strings.TrimSuffix(value, ".")):
		return true
	case isQuote(before):
		return before == '`' && blank.occurs(value) // a command in a sentence
	case before == ' ' && !in(s.previous(at.start), ":=") && (s.at(at.start-2) == ' ' || contains(s.clip(at.start-16, at.start), "no-pass")):
		return true // the description of a flag, or what follows a switch
	}
	return s.isExpression(span{at.start, s.readWord(at, at.end).end})
}
