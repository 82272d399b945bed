package secret

import "regexp"

var identifier = regexp.MustCompile(`^[\pL_$#@~][\pL\pN_$#@~.:?!]*$`)

// MaskName masks a declared name for its way off the machine. An identifier is
// code, which MaskSource keeps however odd it looks. Any other name, such as the
// title of a test, was taken from a literal.
func MaskName(name string) string {
	if identifier.MatchString(name) {
		return Mask(name)
	}
	return MaskText(name)
}
