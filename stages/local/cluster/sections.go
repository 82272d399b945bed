package cluster

import (
	"strings"

	"irisd/internal/text/lazy"
)

var (
	// A marked heading is a region, a MARK or a ruled line.
	markedHeading = lazy.Regexp(`^(//|#|/\*|--)\s*(MARK:|#?region\b|pragma (mark|region)|.{0,40}(----|====|####|////|──))`)
	// A plain heading is a comment of a few words, which must stand apart from the code.
	plainHeading = lazy.Regexp(`^(//|# |/\*|--)\s*\pL[\pL /&,'-]{2,50}[.:]?\s*(\*/)?$`)
)

// sections numbers each unit by the headings that the author put before it. It
// returns zeros if there are too many for them to be headings.
func (l *layout) sections() []int {
	t := l.tree
	section := make([]int, len(t))
	line := func(n int) string { return strings.TrimSpace(l.Text[l.Index.Start(n):l.Index.Start(n+1)]) }
	for unit := 2; unit < len(t); unit++ {
		section[unit] = section[unit-1]
		if !t[t[unit].container].split {
			continue
		}
		for at := t[unit].Top; at > t[unit-1].Line; at-- {
			if owner := l.unitOfLine[at]; owner != unit && !t[owner].split {
				break // The line is another member's.
			}
			standsApart := at < t[unit].Top && line(at-1) == "" && line(at+1) == ""
			if isMarkedHeading(line(at)) || standsApart && plainHeading().MatchString(line(at)) {
				section[unit] = section[unit-1] + 1
			}
		}
	}
	if 2*section[len(t)-1] > len(t) {
		clear(section)
	}
	return section
}

// isMarkedHeading spares nearly every line the expression, which is slow.
func isMarkedHeading(line string) bool {
	if strings.IndexAny(line, "/#-") != 0 {
		return false
	}
	for _, mark := range [...]string{"MARK", "region", "pragma", "----", "====", "####", "////", "──"} {
		if strings.Contains(line, mark) {
			return markedHeading().MatchString(line)
		}
	}
	return false
}
