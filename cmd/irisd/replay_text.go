package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"irisd/internal/query/replay"
	"irisd/internal/render/terminal"
	"irisd/internal/text/phrase"
)

const (
	narrowestColumn = 36
	columnGap       = " │ "
)

// A panelLine is text whose control characters are already spelt out, so that its
// width is known. Its style may be nil.
type panelLine struct {
	text  string
	style func(string) terminal.Styled
}

// A panel is an answer's heading, verdict and text. Side by side, each of the
// three starts on the same row for all.
type panel [3][]panelLine

func (a *app) printReplay(report replayReport, recordedModel string) {
	answers := append([]replay.Answer{report.Recorded}, report.Answers...)
	column := (a.out.Width - terminal.Width(columnGap)*(len(answers)-1)) / len(answers)
	stacked := column < narrowestColumn
	if stacked {
		column = max(a.out.Width, narrowestColumn/2)
	}
	panels := []panel{answerPanel(report.Recorded, recordedModel, column)}
	for _, answer := range report.Answers {
		panels = append(panels, answerPanel(answer, report.Model, column))
	}
	if !stacked {
		a.printPanels(panels, column)
		return
	}
	for i := range panels {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.printPanels(panels[i:i+1], column)
	}
}

func answerPanel(answer replay.Answer, model string, column int) (p panel) {
	const heading, verdict, text = 0, 1, 2
	add := func(section int, style func(string) terminal.Styled, line string) {
		for _, part := range foldLine(terminal.Safe(line), column) {
			p[section] = append(p[section], panelLine{part, style})
		}
	}
	add(heading, terminal.Accent, answer.Variant)
	if answer.Form != "" {
		model += ", " + answer.Form + " form"
	}
	add(heading, terminal.Dim, model)
	add(heading, terminal.Dim, fmt.Sprintf("%s in, %s out, %.1f s",
		phrase.Count(answer.Usage.Input, "token"), phrase.Number(answer.Usage.Output), answer.Seconds))

	switch {
	case answer.Error != "":
		add(verdict, terminal.Warning, "Failed: "+answer.Error)
	case answer.Valid == nil:
		add(verdict, terminal.Bold, "Not validated")
	case *answer.Valid:
		add(verdict, terminal.Bold, "Valid")
	default:
		add(verdict, terminal.Warning, "Invalid: "+phrase.Count(len(answer.Problems), "problem"))
	}
	for _, problem := range answer.Problems {
		add(verdict, terminal.Warning, cmp.Or(problem.Pointer, "answer")+": "+problem.Message)
	}
	for _, warning := range answer.Warnings {
		add(verdict, terminal.Dim, "schema"+warning.Pointer+": "+warning.Message)
	}

	add(text, terminal.Dim, strings.Repeat("─", column))
	for _, line := range indentedLines(answer.Text) {
		add(text, nil, line)
	}
	return p
}

func (a *app) printPanels(panels []panel, column int) {
	for section := range len(panel{}) {
		rows := 0
		for _, p := range panels {
			rows = max(rows, len(p[section]))
		}
		for row := range rows {
			for i, p := range panels {
				var line panelLine
				if row < len(p[section]) {
					line = p[section][row]
				}
				if line.style == nil {
					a.out.Printf("%s", line.text)
				} else {
					a.out.Printf("%s", line.style(line.text))
				}
				if i < len(panels)-1 {
					a.out.Printf("%s%s", strings.Repeat(" ", max(column-terminal.Width(line.text), 0)), terminal.Dim(columnGap))
				}
			}
			a.out.Printf("\n")
		}
	}
}

// indentedLines lays text out if it is JSON, and splits it.
func indentedLines(text string) []string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// foldLine breaks a line to fit a column, at a space if the column's second half
// has one. The later parts are indented further than the first.
func foldLine(line string, column int) (parts []string) {
	indent := min(len(line)-len(strings.TrimLeft(line, " "))+2, column/2)
	for margin := ""; ; margin = strings.Repeat(" ", indent) {
		end := len(terminal.Head(line, column-len(margin)))
		if end < len(line) {
			space := strings.LastIndexByte(line[:end+1], ' ')
			if space > 0 && terminal.Width(margin+line[:space]) > column/2 {
				end = space
			}
		}
		parts = append(parts, margin+line[:end])
		line = strings.TrimLeft(line[end:], " ")
		if line == "" {
			return parts
		}
	}
}
