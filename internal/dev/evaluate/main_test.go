package main

import (
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/record"
)

// run evaluates four cases, and returns each row's columns by its name.
func run(t *testing.T, args ...string) (rows map[string][]string, log string, err error) {
	t.Helper()
	s, err := parseFlags(slices.Concat([]string{"-cases", "4"}, args, []string{writeCorpus(t)}), io.Discard)
	if err != nil {
		return nil, "", err
	}
	s.scan.Model.APIKey = fakellm.Key
	var out, logged strings.Builder
	err = evaluate(t.Context(), s, &out, &logged)
	rows = map[string][]string{}
	for line := range strings.Lines(out.String()) {
		if fields := strings.Fields(line); len(fields) == 8 && fields[0] != "score" {
			rows[fields[0]] = fields[1:]
		}
	}
	return rows, logged.String(), err
}

// The columns of a row.
const (
	scoreColumn = iota
	errorColumn
	failedColumn
	_
	inputColumn
	outputColumn
)

func modelFlags(server *fakellm.Server, more ...string) []string {
	return append([]string{"-model", "openai:fake", "-base-url", server.URL, "-request-files", "1"}, more...)
}

// oracle groups declarations by the topics in their names, which is right.
func oracle(call fakellm.Call) fakellm.Response {
	response := fakellm.Analyst(call)
	if call.SchemaName == "iris_analysis" {
		file := call.Files()[0]
		// Topics and numbers come in the same order in every strategy's view.
		byTopic, next := map[string][]int{}, 0
		seen := map[string]bool{}
		for _, name := range namePattern.FindAllStringSubmatch(file.View, -1) {
			if !seen[name[0]] {
				seen[name[0]], next = true, next+1
				byTopic[name[1]] = append(byTopic[name[1]], next)
			}
		}
		var blocks []record.Group
		for _, topic := range slices.Sorted(maps.Keys(byTopic)) {
			blocks = append(blocks, record.Group{Label: topic + " counts", Description: "Counts them.", Units: byTopic[topic]})
		}
		answer := map[string]any{"file": file.Number, "intent": "Counts plants.", "blocks": blocks, "read": []int{}}
		text, _ := json.Marshal(map[string]any{"files": []any{answer}}) // plain values cannot fail
		response.Text = string(text)
	}
	response.Input, response.Output = 100, 10
	return response
}

var namePattern = regexp.MustCompile(`(` + strings.Join(topics, "|") + `)\d+\(`)

func TestAModelThatKnowsScoresOne(t *testing.T) {
	server := fakellm.New(t, oracle)
	rows, log, err := run(t, modelFlags(server)...)
	if err != nil || log != "" || len(rows) != 5 {
		t.Fatalf("got the rows %v, the log %q and the error %v", rows, log, err)
	}
	var input, output int
	for _, strategy := range []string{"adaptive", "two-stage", "full"} {
		row := rows[strategy]
		if row[scoreColumn] != "1.000" || row[errorColumn] != "0.000" || row[failedColumn] != "0" {
			t.Errorf("%s: got %v, want a score of 1 in every case", strategy, row)
		}
		input, output = input+number(t, row[inputColumn]), output+number(t, row[outputColumn])
	}
	if calls := len(server.Calls()); input != 100*calls || output != 10*calls {
		t.Errorf("the rows hold %d tokens in and %d out, want those of %d calls", input, output, calls)
	}
}

func number(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAFailedCaseScoresZero(t *testing.T) {
	server := fakellm.New(t, func(call fakellm.Call) fakellm.Response {
		if call.SchemaName == "iris_analysis" && strings.HasPrefix(call.Files()[0].Path, "case002") {
			return fakellm.Response{Fault: fakellm.Refused, Text: "No."}
		}
		return oracle(call)
	})
	rows, log, err := run(t, modelFlags(server, "-strategies", "full")...)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := rows["full"][:failedColumn+1], []string{"0.750", "0.250", "1"}; !slices.Equal(got, want) || !strings.HasPrefix(log, "full: case002") {
		t.Errorf("got %v and the log %q, want %v and the failure", got, log, want)
	}
}

func TestACapHoldsOverAllStrategies(t *testing.T) {
	const limit, perCall = 30_000, 1500
	server := fakellm.New(t, func(call fakellm.Call) fakellm.Response {
		response := oracle(call)
		response.Input, response.Output = perCall/2, perCall/2
		return response
	})
	rows, _, err := run(t, modelFlags(server, "-cases", "20", "-max-tokens", strconv.Itoa(limit))...)
	if err == nil || !strings.Contains(err.Error(), "full stopped early") {
		t.Errorf("got the error %v, want a stop", err)
	}
	if spent := perCall * len(server.Calls()); spent > limit || rows["full"][inputColumn] == "0" {
		t.Errorf("spent %d of %d tokens, and the last row is %v", spent, limit, rows["full"])
	}
}

func TestWithoutAModelOnlyTheLocalAnalystRuns(t *testing.T) {
	rows, _, err := run(t)
	if err != nil || len(rows) != 2 || rows["contiguous"] == nil || rows["local"][failedColumn] != "0" {
		t.Errorf("got the rows %v and the error %v", rows, err)
	}
}

func TestMistakesCostNoRequest(t *testing.T) {
	server := fakellm.New(t, oracle)
	for want, args := range map[string][]string{
		"at least one case": {"-cases", "0"},
		"raise -case-lines": {"-case-lines", "10"},
		"no strategy":       {"-strategies", "full,fast"},
		"name each once":    {"-strategies", "full,full"},
		"is unknown":        {"-max-cost", "1"},
		"a new folder":      {"-keep", t.TempDir()},
	} {
		if _, _, err := run(t, modelFlags(server, args...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got the error %v, want %q", args, err, want)
		}
	}
	if calls := len(server.Calls()); calls != 0 {
		t.Errorf("made %d requests", calls)
	}
}
