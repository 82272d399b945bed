package search

import (
	"slices"
	"strings"
	"sync"
)

// formsOf returns the term of a lower-case word, and then those of the words
// that code may use in its place.
func formsOf(word string) []term {
	stem := stemOf(word)
	forms := []term{hashStem(stem)}
	for _, variant := range append(derivations(stem), synonyms()[stem]...) {
		if t := termOf(variant); !slices.Contains(forms, t) {
			forms = append(forms, t)
		}
	}
	return forms
}

// endings pairs the endings of related words that stemming leaves apart:
// configurat(ion) and configur(e), resolut(ion) and resolv(e), analys(e) and analyz(e).
var endings = [][2]string{
	{"at", ""}, {"ment", ""}, {"ly", ""}, {"al", ""}, {"abl", ""}, {"ur", ""}, {"ity", ""}, {"iv", ""}, {"enc", "ent"},
	{"ency", "ent"}, {"ency", ""}, {"ificat", "ify"}, {"ifi", "ify"}, {"olut", "olv"}, {"ript", "rib"}, {"lus", "lud"},
	{"is", "iz"}, {"isat", "iz"}, {"izat", "is"}, {"ys", "yz"}, {"ysis", "yz"}, {"our", "or"},
}

// derivations returns what a stem becomes with another ending. Most of these
// are not words, and so match nothing.
func derivations(stem string) []string {
	var derived []string
	for _, pair := range endings {
		for i, ending := range pair {
			base, ok := strings.CutSuffix(stem, ending)
			isLongEnough := len(base) >= 5 || len(base) >= 3 && pair[1] != ""
			if ok && isLongEnough {
				derived = append(derived, base+pair[1-i])
			}
		}
	}
	return derived
}

// synonyms maps a stem to the words that stand for one another: a word with its
// usual abbreviations, or a verb with its irregular forms.
var synonyms = sync.OnceValue(func() map[string][]string {
	byStem := map[string][]string{}
	for family := range strings.FieldsSeq(`
		absolute/abs address/addr allocate/alloc application/app argument/arg asynchronous/async attribute/attr
		authenticate/auth authorize/auth boolean/bool buffer/buf calculate/calc/compute callback/cb certificate/cert
		character/char column/col command/cmd compare/comparison/cmp configuration/configure/config/conf/cfg
		connection/conn constant/const context/ctx convert/conversion/conv database/db declaration/declare/decl
		delete/remove/del dependency/dep destination/dest/dst dictionary/dict difference/diff directory/folder/dir
		document/doc duplicate/dup element/elem environment/env error/err evaluate/eval execute/exec
		expression/expr extension/ext format/fmt function/func/fn generate/gen header/hdr identifier/id image/img
		index/indices/idx information/info initialize/initialise/init integer/int iterate/iter language/lang length/len
		library/lib manager/mgr maximum/max memory/mem message/msg minimum/min number/num object/obj option/opt
		package/pkg parameter/param password/passwd pointer/ptr position/pos previous/prev random/rand receive/recv
		reference/ref regex/regexp repository/repo request/req response/resp schedule/sched source/src
		specification/spec statement/stmt statistics/stats string/str synchronize/sync temporary/temp/tmp
		transaction/tx/txn utility/util value/val variable/var
		build/built child/children choose/chosen find/found freeze/frozen hide/hidden hold/held keep/kept
		run/ran grow/grown/growth know/known steal/stolen spend/spent
		lose/lost send/sent throw/thrown write/written/wrote catch/caught draw/drawn bind/bound break/broken`) {
		members := strings.Split(family, "/")
		for _, word := range members {
			byStem[stemOf(word)] = append(byStem[stemOf(word)], members...)
		}
	}
	return byStem
})
