package secret

// MaskSource masks a whole file for its way off the machine. The file's name
// tells its language. Lines keep their numbers.
func MaskSource(_, text string) string { return Mask(text) }

// MaskText masks prose, or a piece of a prompt or an answer, for its way off
// the machine.
func MaskText(text string, known ...string) string { return Mask(text, known...) }
