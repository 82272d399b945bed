package secret

// A grade says how surely a name stands for a secret. The higher it is, the less
// the name's value has to look like one.
type grade int

const (
	harmless grade = iota
	possible       // key, password_salt: the value must look random
	likely         // token, pass: the value must not be a plain word
	certain        // password, api_key: any value will do
)

// keywords are the words of which a secret's name has at least one.
var keywords = []string{"pass", "pwd", "secret", "token", "key", "cred", "auth", "sig"}

var (
	// qualifiers at the end of a name do not change its grade, as in password_prod.
	qualifiers   = setOf("value str string bytes hex b base plain default prod production live dev staging test old new admin")
	certainWords = setOf("credential credentials apikey secretkey accesskey privatekey authtoken accesstoken apitoken dbpass")
	// These make the word after them certain, as in db_pass, api_token and signing_key.
	beforePass  = setOf("db user admin root smtp mail mysql pg redis ftp proxy auth")
	beforeToken = setOf("api auth oauth access refresh bearer secret session private admin bot github hub gitlab slack npm vault jwt service deploy")
	beforeKey   = setOf("api secret access private signing encryption master account subscription jwt hmac")
)

// gradeOf grades a name by its last word and the one before.
func gradeOf(name string) grade {
	rest, last := cutLastWord(name)
	for qualifiers.has(last) {
		rest, last = cutLastWord(rest)
	}
	_, before := cutLastWord(rest)
	isPass := oneOf(last, "pass", "pwd")
	isToken := oneOf(last, "token")
	isKey := oneOf(last, "key")
	switch {
	case hasSuffix(last, "password", "passwd", "passphrase", "passcode", "secret"), certainWords.has(last):
		return certain
	case hasSuffix(name, "publickeytoken"): // part of the name of a .NET assembly
		return harmless
	case isPass && beforePass.has(before), isToken && beforeToken.has(before), isKey && beforeKey.has(before), hasSuffix(name, "basicauth"):
		return certain
	case isPass, isToken, isKey && oneOf(before, "auth", "app", "client", "license", "licence", "aes", "service"),
		oneOf(last, "creds", "passwords", "secrets", "authorization"):
		return likely
	case isKey && oneOf(before, "public", "pub", "cache"):
		return harmless
	case isKey, oneOf(last, "auth"), contains(name, "password", "secret", "token", "api_key", "apikey"):
		return possible
	}
	return harmless
}

// cutLastWord splits a name in any of the usual styles before its last word.
func cutLastWord(name string) (rest, last string) {
	end := (^letter).back(name, len(name), len(name))
	start := lower.back(name, end, end)
	if start == end {
		start = upper.back(name, end, end)
	} else {
		start = upper.back(name, start, 1)
	}
	return name[:start], name[start:end]
}
