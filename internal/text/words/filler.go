package words

import "strings"

// Set returns the words of a list, which white space separates.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var fillers = Set(`
	a about above after again all already also although always am an and another any are as at
	be because been before being below between both but by can cannot could
	did do does doesn doing don during each either else etc even ever every for from further
	had has have having he her here him his how however i if in instead into is isn it its itself
	just may me might more most much must my neither no nor not now
	of on once one only onto or other otherwise our over own per rather
	same shall she should since so some still such
	than that the their them then there therefore these they this those though through thus to too
	under unless until upon us very via was we were what when whenever where whether which while
	who whom whose why will with within without would yet you your`)

// IsFiller reports whether a lower-case word is an English stop word: one that
// holds a sentence together but says nothing of its subject.
func IsFiller(lowerWord string) bool {
	return fillers[lowerWord]
}
