package record

// This file defines what a scan leaves behind: its record, its entries and its folders' summaries.

import (
	"iter"
	"strings"
	"time"
)

// A Scan is the record of one run over one root.
type Scan struct {
	ID string `json:"scan"`
	// Root is an absolute path, or a git URL without credentials.
	Root string `json:"root"`
	Identity
	// SingleFile says that Root is a file, whose one entry has its base name.
	SingleFile bool `json:"single_file,omitempty"`
	// Commit is the git commit that was checked out or asked for, if any.
	Commit string `json:"commit,omitempty"`
	// Rev is the revision that was asked for. It is empty for a work tree, and
	// for the default revision of a URL or a bare repository.
	Rev string `json:"rev,omitempty"`
	// Uncommitted says that the work tree differed from Commit.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Automatic says that nobody asked for the scan: it brought the work tree up
	// to date for a query. Comparisons and retention pass over such scans.
	Automatic bool `json:"automatic,omitempty"`
	// Comparison says that the scan was made as one side of a comparison. It is
	// kept in a Series apart, and is never the root's current scan.
	Comparison bool `json:"comparison,omitempty"`
	// EarlierSide says which side of the comparison it was.
	EarlierSide bool `json:"earlier_side,omitempty"`
	// Selection holds the patterns that were given for this scan alone.
	Selection Selection `json:"selection,omitzero"`

	Analyst  string    `json:"analyst"`
	Strategy string    `json:"strategy,omitempty"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
	// Stopped says why the scan ended before it had tried every file.
	Stopped string `json:"stopped,omitempty"`
	// StopCause is set if the cause is one that a schedule may retry.
	StopCause StopCause `json:"stop_cause,omitempty"`

	Files    FileCounts `json:"files"`
	Requests int        `json:"requests"`
	Tokens   Tokens     `json:"tokens"`
	// Cost is nil when the model's price is unknown.
	Cost *float64 `json:"cost_usd"`

	// Snapshot names the stored list of entries. Scans that found the same
	// share one.
	Snapshot Key `json:"snapshot,omitzero"`
}

// An Identity says which folder of which git repository a root is, wherever it is
// checked out. It is zero outside a work tree.
type Identity struct {
	// RootCommit is the repository's first commit. A shallow clone does not know it.
	RootCommit string `json:"root_commit,omitempty"`
	// Remote is the host and path of its origin, if it has one on another machine.
	Remote string `json:"remote,omitempty"`
	// Subfolder is the root's path from the top of the work tree.
	Subfolder string `json:"subfolder,omitempty"`
}

// Matches reports whether two identities agree in all that both know, and that is something.
// So a fork is another repository, though it has the same first commit.
func (i Identity) Matches(other Identity) bool {
	bothHaveCommit := i.RootCommit != "" && other.RootCommit != ""
	bothHaveRemote := i.Remote != "" && other.Remote != ""
	if bothHaveCommit && i.RootCommit != other.RootCommit || bothHaveRemote && i.Remote != other.Remote {
		return false
	}
	return i.Subfolder == other.Subfolder && (bothHaveCommit || bothHaveRemote)
}

// Series names the list that the scan is stored in, which has its own stat digests
// and graph. It is the root, except for the side of a comparison.
func (s *Scan) Series() string {
	switch {
	case !s.Comparison:
		return s.Root
	case s.EarlierSide:
		return ComparisonSeries(s.Root)[0]
	}
	return ComparisonSeries(s.Root)[1]
}

// ComparisonSeries names the series of a root's earlier sides, and that of its later ones.
// They are two, so that both sides of the last comparison have a stored graph. No root has
// such a name, since no path holds a NUL.
func ComparisonSeries(root string) []string {
	return []string{root + "\x00earlier sides", root + "\x00later sides"}
}

// A StopCause is a reason for a scan to stop that may be gone by the next try.
type StopCause string

// The causes that are told apart.
const (
	Interrupted      StopCause = "interrupted"
	ModelUnavailable StopCause = "model_unavailable"
)

// A Selection narrows or widens the files of one scan. Its patterns start from
// the scanned folder.
type Selection struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Generated has generated, minified and vendored code analysed too.
	Generated bool `json:"generated,omitempty"`
}

// FileCounts sorts the files of a scan by outcome. The first five add up to
// the number of files walked.
type FileCounts struct {
	Analyzed int `json:"analyzed"`
	Reused   int `json:"reused"`
	Cached   int `json:"cached"`
	Skipped  int `json:"skipped"`
	Failed   int `json:"failed"`
	// Partial counts the files with a result that may lack declarations.
	Partial int `json:"partial"`
	// Pending counts the failed files that a stopped scan never got to.
	Pending int `json:"pending"`
}

// Tokens counts what a scan sent and received. Source is the size of the files
// that a model was asked about, and Input includes CachedInput.
type Tokens struct {
	Source      int `json:"source"`
	Input       int `json:"input"`
	CachedInput int `json:"cached_input"`
	Output      int `json:"output"`
}

// An Entry is one file of a snapshot.
type Entry struct {
	// Path is relative to the root, with forward slashes. It need not be UTF-8.
	Path     string `json:"path"`
	Language string `json:"language,omitempty"`

	// Hash is the key of the source. Outline and Result are the recipes in the
	// keys of those records. All three are zero for a file without a result.
	Hash    Hash `json:"hash,omitzero"`
	Outline Key  `json:"outline,omitzero"`
	Result  Key  `json:"result,omitzero"`

	// Skipped or Failed says why the file, as it is now, has no result. A
	// failed file keeps the result of the scan before, if there is one.
	Skipped string `json:"skipped,omitempty"`
	Failed  string `json:"failed,omitempty"`
	// Pending says that the file failed only because the scan stopped before it.
	Pending bool `json:"pending,omitempty"`
	// FromModel says that the result is from a scan with a model.
	FromModel bool `json:"paid,omitempty"`
}

// A Skip is the error for a file that is left out, through no fault of irisd's.
// It holds the reason.
type Skip string

func (s Skip) Error() string { return string(s) }

// HasResult reports whether the entry points to a result.
func (e *Entry) HasResult() bool { return !e.Result.IsZero() }

// ResultKey returns the key of the entry's result.
func (e *Entry) ResultKey() FileKey { return FileKey{e.Hash, e.Result} }

// OutlineKey returns the key of the entry's outline.
func (e *Entry) OutlineKey() FileKey { return FileKey{e.Hash, e.Outline} }

// A Summary says what a folder of a snapshot is for.
type Summary struct {
	// Path is relative to the root, and empty for the root itself.
	Path    string `json:"-"`
	Text    string `json:"text"`
	Analyst string `json:"analyst"`
	// Inputs is the digest of what its analyst goes by, as that is in this snapshot.
	Inputs Key `json:"inputs"`
	// Stale says that a model wrote Text before the children last changed, and
	// Failed that the request for a new text failed.
	Stale  bool `json:"stale,omitempty"`
	Failed bool `json:"failed,omitempty"`
}

// A Child is a file or a subfolder, as the summary of its folder sees it.
type Child struct {
	// Name ends in a slash for a subfolder, whose Intent is its summary.
	Name, Intent string
	// Statement is what a file says of the folder itself, as a README does.
	Statement string
	// Weight grows with centrality, or with size where there are no links. It is 0 for a file that gives only its Statement.
	Weight int
	// IsList says that Intent only lists a subfolder's own children.
	IsList bool
}

// FolderOf returns the folder of a relative path, which is "" at the top.
func FolderOf(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

// Upward yields a folder and those above it, up to the top.
func Upward(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != "" {
			folder = FolderOf(folder)
		}
	}
}

// ShortCommit returns as much of a commit's id as people are shown.
func ShortCommit(id string) string { return id[:min(len(id), 10)] }
