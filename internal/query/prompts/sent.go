package prompts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/irindex"
	"irisd/stages/question"
)

// A Sighting is a request that held a line, or some of it.
type Sighting struct {
	Request string    `json:"request"`
	Sent    time.Time `json:"sent"`
	Model   string    `json:"model"`
	Server  string    `json:"server,omitempty"`
	Stage   string    `json:"stage"`
	// Error is why the request failed, and Unfinished says that its outcome was
	// never recorded. It may have arrived in either case.
	Error      string `json:"error,omitempty"`
	Unfinished bool   `json:"unfinished,omitempty"`

	// Path, which is a full one, Hash and Line say where the line then was.
	Path string      `json:"path"`
	Hash record.Hash `json:"hash"`
	Line int         `json:"line"`
	// Was is the line as it then read, if it has been edited since.
	Was string `json:"was,omitempty"`

	// Whole says that all of the line as it now reads was sent, but for white
	// space. Text is the line, or else the values that were taken from it.
	Whole bool   `json:"whole"`
	Text  string `json:"text"`
}

// sightings also returns the line's text, which is unknown for a file that was
// never read.
func (l *lineage) sightings(line int) (text string, found []Sighting, err error) {
	found = []Sighting{}
	if l.current == (record.Hash{}) {
		return "", found, nil
	}
	versions := map[record.Hash]*version{}
	now, err := l.version(l.current, l.path, versions)
	if err != nil {
		return "", nil, err
	}
	if line < 1 || line > len(now.lines) {
		return "", nil, fmt.Errorf("%s has no line %d as it was last scanned; give one from 1 to %d, or scan again", l.path, line, len(now.lines))
	}
	text = now.lines[line-1]
	for _, q := range l.questions {
		f := q.file()
		if f.Hash == (record.Hash{}) || q.request.NotSent {
			continue
		}
		then, err := l.version(f.Hash, f.Path, versions)
		if err != nil {
			return "", nil, requestlog.Damaged(q.request.ID, err)
		}
		spans, err := l.spans(q)
		if err != nil {
			return "", nil, err
		}
		for _, n := range then.counterparts(now, line) {
			if sent, whole := then.sentOf(n, spans); sent != "" {
				s := q.sighting(q.request.FullPath(f), f.Hash, n, sent)
				if s.Whole = whole; squeeze(then.lines[n-1]) != squeeze(text) {
					s.Was, s.Whole = then.lines[n-1], false
				}
				found = append(found, s)
				break
			}
		}
	}
	inSummaries, err := l.inSummaries(line, text)
	if err != nil {
		return "", nil, err
	}
	inTraces, err := l.inTraces(line, text)
	found = append(append(found, inSummaries...), inTraces...)
	slices.SortStableFunc(found, func(a, b Sighting) int { return cmp.Or(b.Sent.Compare(a.Sent), cmp.Compare(a.Request, b.Request)) })
	return text, found, err
}

func (q askedQuestion) sighting(path string, hash record.Hash, line int, text string) Sighting {
	r := q.request
	return Sighting{
		Request: r.ID, Sent: r.Sent, Model: r.Model, Server: r.Server, Stage: r.Stage, Error: r.Error, Unfinished: !r.Ended(),
		Path: path, Hash: hash, Line: line, Text: text,
	}
}

func (l *lineage) version(hash record.Hash, path string, loaded map[record.Hash]*version) (*version, error) {
	if loaded[hash] == nil {
		source, err := l.db.Source(hash)
		if err != nil {
			return nil, err
		}
		loaded[hash] = newVersion(path, source)
	}
	return loaded[hash], nil
}

// spans returns those of a question's view alone.
func (l *lineage) spans(q askedQuestion) ([]irindex.Span, error) {
	views, err := requestlog.LoadViews(l.db, []record.Key{q.file().View})
	if err != nil {
		return nil, requestlog.Damaged(q.request.ID, err)
	}
	return irindex.Render(q.request.ID, views[0]).Spans(), nil
}

// inSummaries finds a line in the intents that were sent for the summary of a
// folder. They have no origin, so it goes by their words: the local analyst
// words an intent from a file's comments, and a model may repeat one.
func (l *lineage) inSummaries(line int, text string) ([]Sighting, error) {
	var subjects []record.Key
	for _, intent := range l.localIntents {
		subjects = append(subjects, record.IntentSubject(intent))
	}
	folders := map[string]bool{}
	for folder := l.path; strings.Contains(folder, "/"); {
		folder = record.FolderOf(folder)
		folders[folder], subjects = true, append(subjects, record.PathSubject(folder))
	}
	var found []Sighting
	seen := map[string]bool{}
	for _, subject := range subjects {
		requests, err := l.db.RequestsAbout(subject)
		if err != nil {
			return nil, err
		}
		for i := range requests {
			r := &requests[i]
			for n := 0; n < len(r.Files) && !seen[r.ID] && !r.NotSent; n++ {
				q, above := askedQuestion{r, n}, folders[r.FullPath(&r.Files[n])]
				if !above && len(l.localIntents) == 0 {
					continue
				}
				spans, err := l.spans(q)
				if err != nil {
					return nil, err
				}
				if at := slices.IndexFunc(spans, func(s irindex.Span) bool {
					own := slices.ContainsFunc(l.localIntents, func(intent string) bool {
						return s.Text == intent || s.Text == secret.MaskText(intent)
					})
					return s.Key == "intent" && (own || above) && echoes(s.Text, text, own)
				}); at >= 0 {
					seen[r.ID], found = true, append(found, q.sighting(l.path, l.current, line, spans[at].Text))
				}
			}
		}
	}
	return found, nil
}

// inTraces finds a line in the replayed calls that no scan made. Nothing says
// where their text is from, so it goes by the whole of a line of several words.
func (l *lineage) inTraces(line int, text string) (found []Sighting, err error) {
	if len(question.Words(text)) < 2 {
		return nil, nil
	}
	requests, err := l.db.RequestsAbout(requestlog.TraceSubject)
	if err != nil {
		return nil, err
	}
	for _, r := range requests {
		p, err := requestlog.Load(l.db, r.ID)
		if err != nil {
			return nil, err
		}
		// A replay masks more than the stored line shows.
		replayed := squeeze(strings.Join(p.IR.Texts(), ""))
		for _, sent := range []string{text, secret.MaskText(text)} {
			if !r.NotSent && strings.Contains(replayed, squeeze(sent)) {
				s := askedQuestion{request: &r}.sighting(l.path, l.current, line, strings.TrimSpace(sent))
				s.Whole = sent == text
				found = append(found, s)
				break
			}
		}
	}
	return found, nil
}
