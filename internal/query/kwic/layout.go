package kwic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"irisd/concordance"
	"irisd/internal/render/terminal"
)

// A Piece is a run of a row's text.
type Piece struct {
	Text string
	// Category is that of the token span that covers it, if one does.
	Category string
}

// Plain returns the text of a run of pieces, without its padding.
func Plain(run []Piece) string {
	var text strings.Builder
	for _, piece := range run {
		text.WriteString(piece.Text)
	}
	return strings.TrimSpace(text.String())
}

// A Row is a line, ready to print. In rows that were laid out together, each
// part but Right is equally wide.
type Row struct {
	// Mark is "+ " for a new use, and "* " for a prototype of its cluster.
	Mark string
	// Place is the path and the line number, or else the line's id. That of a
	// stale line ends in "[stale]".
	Place, Scores        string
	Left, Keyword, Right []Piece
}

// Gutter parts the columns of a row.
const Gutter = "  "

const (
	ellipsis      = "…"
	lineEnd       = "↵"
	widestKeyword = 48
	narrowestText = 30
	// Of a longer token than this, in bytes, only a part could ever be seen.
	longestToken = 2000
)

// Layout aligns the lines of some sections on their keywords, and returns rows
// by line id. They fit the width, if it leaves room for anything; places are cut
// to help only if cutPlaces is set.
func Layout(lines []concordance.Line, view *concordance.View, sections []Section, width int, cutPlaces bool) map[int]*Row {
	spans := map[int][]concordance.TokenSpan{}
	for _, span := range view.TokenSpans {
		spans[span.LineID] = append(spans[span.LineID], span)
	}
	rows := map[int]*Row{}
	var mark, place, scores, left, keyword, right int
	for _, section := range sections {
		for _, id := range section.Lines {
			row := newRow(id, &lines[id], view, spans[id])
			if attribute(&lines[id], "status") == "new" {
				row.Mark = "+ "
			} else if slices.Contains(section.Prototypes, id) {
				row.Mark = "* "
			}
			rows[id], mark = row, max(mark, len(row.Mark))
			place, scores = max(place, terminal.Width(row.Place)), max(scores, len(row.Scores))
			left, keyword, right = max(left, widthOf(row.Left)), max(keyword, widthOf(row.Keyword)), max(right, widthOf(row.Right))
		}
	}
	if cutPlaces {
		place = min(place, max(width/3, 12))
	}
	room := width - mark - place - 3*len(Gutter)
	if scores > 0 {
		room -= scores + len(Gutter)
	}
	room = max(room, narrowestText)
	keyword = min(keyword, max(min(widestKeyword, room/2), room-left-right))
	room -= keyword
	left = min(left, max(room*2/5, room-right))
	for _, row := range rows {
		if terminal.Width(row.Place) > place {
			row.Place = ellipsis + terminal.Tail(row.Place, place-1)
		}
		row.Mark += blank(mark - len(row.Mark))
		row.Place += blank(place - terminal.Width(row.Place))
		row.Scores = blank(scores-len(row.Scores)) + row.Scores
		row.Left, row.Keyword, row.Right = tail(row.Left, left), head(row.Keyword, keyword), head(row.Right, room-left)
		row.Left = slices.Insert(row.Left, 0, Piece{Text: blank(left - widthOf(row.Left))})
		if len(row.Right) > 0 {
			row.Keyword = append(row.Keyword, Piece{Text: blank(keyword - widthOf(row.Keyword))})
		}
	}
	return rows
}

func newRow(id int, line *concordance.Line, view *concordance.View, spans []concordance.TokenSpan) *Row {
	row := &Row{
		Place:   "#" + strconv.Itoa(id),
		Left:    pieces(line, 0, line.MatchStart, spans),
		Keyword: pieces(line, line.MatchStart, line.MatchEnd+1, spans),
		Right:   pieces(line, line.MatchEnd+1, len(line.Tokens), spans),
	}
	if len(row.Left) > 0 && gapBefore(line, line.MatchStart) == newLine {
		row.Left = append(row.Left, Piece{Text: " " + lineEnd})
	}
	if len(row.Right) > 0 && gapBefore(line, line.MatchEnd+1) == newLine {
		row.Right = slices.Insert(row.Right, 0, Piece{Text: lineEnd + " "})
	}
	if path := attribute(line, "path"); path != "" {
		row.Place = strings.TrimSuffix(path+":"+attribute(line, "line"), ":")
	}
	if IsStale(line) {
		row.Place += " [stale]"
	}
	var scores []string
	for _, score := range scoresOf(view, id) {
		scores = append(scores, fmt.Sprintf(" %5s", number(score)))
	}
	row.Scores = strings.Join(scores, "")
	// A match deep inside a comment or a string must not be what is cut off.
	word := line.Tokens[line.MatchStart].Word
	if at, _ := strconv.Atoi(attribute(line, "match_at")); 0 < at && at < len(word) && (len(word) > widestKeyword/2 || strings.Contains(word, "\n")) {
		row.Keyword[0].Text = ellipsis + oneLine(word[at:], false)
	}
	return row
}

// pieces returns a line's tokens from one up to another, spaced as in the source.
func pieces(line *concordance.Line, from, to int, spans []concordance.TokenSpan) []Piece {
	var run []Piece
	for i := from; i < to; i++ {
		piece := Piece{Text: oneLine(line.Tokens[i].Word, i < line.MatchStart)}
		if i > from {
			piece.Text = separator(line, i) + piece.Text
		}
		if j := slices.IndexFunc(spans, func(s concordance.TokenSpan) bool { return s.Start <= i && i <= s.End }); j >= 0 {
			piece.Category = spans[j].Category
		}
		if last := len(run) - 1; last >= 0 && run[last].Category == piece.Category {
			run[last].Text += piece.Text
		} else {
			run = append(run, piece)
		}
	}
	return run
}

func separator(line *concordance.Line, token int) string {
	switch gapBefore(line, token) {
	case joined:
		return ""
	case newLine:
		return " " + lineEnd + " "
	}
	return " "
}

// oneLine cuts a token to its first line, or to its last.
func oneLine(word string, last bool) string {
	if len(word) <= longestToken && !strings.Contains(word, "\n") {
		return word
	}
	if last {
		word = word[max(0, strings.LastIndexByte(word, '\n')+1, len(word)-longestToken):]
		return ellipsis + strings.ToValidUTF8(strings.TrimLeft(word, " \t"), "")
	}
	word, _, _ = strings.Cut(word[:min(len(word), longestToken)], "\n")
	return strings.ToValidUTF8(word, "") + ellipsis
}

func blank(width int) string { return strings.Repeat(" ", max(0, width)) }

func widthOf(run []Piece) (width int) {
	for _, piece := range run {
		width += terminal.Width(piece.Text)
	}
	return width
}

// head cuts the end off a run that is wider than width.
func head(run []Piece, width int) []Piece {
	if widthOf(run) <= width {
		return run
	}
	i, room := 0, max(0, width-1)
	for ; terminal.Width(run[i].Text) <= room; i++ {
		room -= terminal.Width(run[i].Text)
	}
	run[i].Text = terminal.Head(run[i].Text, room) + ellipsis
	return run[:i+1]
}

// tail cuts the start off a run that is wider than width.
func tail(run []Piece, width int) []Piece {
	if widthOf(run) <= width {
		return run
	}
	i, room := len(run)-1, max(0, width-1)
	for ; terminal.Width(run[i].Text) <= room; i-- {
		room -= terminal.Width(run[i].Text)
	}
	run[i].Text = ellipsis + terminal.Tail(run[i].Text, room)
	return run[i:]
}
