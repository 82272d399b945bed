package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"irisd/internal/fakellm"
)

func TestDeepFoldersAreSummarisedBeforeTheLastFile(t *testing.T) {
	f := newFixture(t, 20)
	for _, folder := range []string{"mail", "stock", "tax"} {
		f.write("src/"+folder+"/a.py", functions(folder, 1))
		f.write("src/"+folder+"/b.py", functions(folder+"_refund", 1))
	}
	f.options.Jobs, f.options.RequestFiles = 1, 1
	server := f.serve(fakellm.Analyst)
	f.finish()

	var order []string
	for _, call := range server.Calls() {
		order = append(order, call.Files()[0].Path)
	}
	if at := slices.Index(order, "src/mail/"); at < 0 || at > slices.Index(order, "f19.py") {
		t.Errorf("asked in the order %q", order)
	}
	if distinct := strings.Fields(asked(server.Calls())); len(distinct) != len(order) {
		t.Errorf("asked about something twice: %q", order)
	}
}

func TestFoldersThatWaitForOneFileShareARequest(t *testing.T) {
	for _, batch := range []bool{false, true} {
		f := newFixture(t, 0)
		for i := range 12 {
			f.write(fmt.Sprintf("app%d/main.py", i), functions(fmt.Sprint("app", i), 1))
			// The copies need both stages, and so are done last.
			f.write(fmt.Sprintf("app%d/util.py", i), functions("parcel", 11)+"def do(x):\n    y = x * 2\n    return y\n")
		}
		f.options.Batch = batch
		server := f.serve(fakellm.Analyst)
		f.finish()
		if n := len(server.Calls()) - len(aboutFiles(server.Calls())); n != 2 {
			t.Errorf("batch=%t: %d requests for summaries, want one for the folders and one for the root", batch, n)
		}
	}
}

func TestFailedEarlySummariesCostNoFileAndAreNotRepeated(t *testing.T) {
	f := newFixture(t, 50)
	for i := range maxFailures + 8 {
		f.write(fmt.Sprintf("app%d/a.py", i), functions(fmt.Sprint("app", i), 1))
		f.write(fmt.Sprintf("app%d/b.py", i), functions(fmt.Sprint("refund", i), 1))
	}
	f.options.Jobs = 1
	server := f.serve(func(c fakellm.Call) fakellm.Response {
		if c.SchemaName == "iris_summary" {
			return fakellm.Response{Fault: fakellm.Refused}
		}
		return fakellm.Analyst(c)
	})
	report, _ := f.try(t.Context())
	if report.Files.Analyzed != len(report.Entries) {
		t.Errorf("counts are %+v", report.Files)
	}
	wantText(t, strings.Join(report.Warnings, "\n"), "the summary of ./app", "refused")

	alone := map[string]bool{}
	for _, call := range server.Calls() {
		if files := call.Files(); len(files) == 1 {
			if alone[files[0].Path] {
				t.Errorf("%s was refused, and sent again", files[0].Path)
			}
			alone[files[0].Path] = true
		}
	}
}
