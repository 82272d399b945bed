package fleet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"irisd/internal/config"
	"irisd/internal/record"
	"irisd/internal/serve/fleet/storage"
	"irisd/internal/source/rules"
	"irisd/internal/source/secret"
	"irisd/llm"
)

// The kinds of file on a repository's shelf, beside its report.
const (
	databaseKind storage.Kind = "db"
	recordKind   storage.Kind = "json"
	commitsKind  storage.Kind = "commits"
)

// reportKind returns "html" or "md", or "" if the repository has no report.
func reportKind(r *config.FleetRepository) storage.Kind {
	return storage.Kind(strings.TrimPrefix(filepath.Ext(r.Report), "."))
}

// A runRecord tells of a repository's last run, so that its database need not be fetched to ask.
type runRecord struct {
	Night   string    `json:"night"`
	Ended   time.Time `json:"ended"`
	Outcome Outcome   `json:"outcome"`
	// Reason is a failure's, masked.
	Reason string `json:"reason,omitempty"`
	// FailedStep is set for a failure of which Scan does not tell.
	FailedStep record.Step `json:"failed_step,omitempty"`

	// The rest is of the last run that recorded a scan, which may be an earlier one.
	Scan *record.Scan `json:"scan,omitempty"`
	// Database is the name under which that run stored it.
	Database string `json:"database,omitempty"`
	// Settings is the digest of that run's, and is set only if it left nothing to do.
	Settings string `json:"settings,omitempty"`
}

func readRecord(ctx context.Context, shelf storage.Shelf) (runRecord, error) {
	return readJSON[runRecord](ctx, shelf, recordKind)
}

// readJSON returns the zero value if there is no such file, or it is damaged. For a
// record that costs only a scan, and for a log only the older commits.
func readJSON[T any](ctx context.Context, shelf storage.Shelf, kind storage.Kind) (T, error) {
	var text []byte
	err := shelf.Read(ctx, kind, func(r io.Reader) (err error) {
		text, err = io.ReadAll(r)
		return err
	})
	var value, none T
	if err != nil && !errors.Is(err, storage.ErrNoFile) {
		return none, err
	}
	if isSound := json.Unmarshal(text, &value) == nil; !isSound {
		return none, nil
	}
	return value, nil
}

func writeJSON(ctx context.Context, writer *storage.Writer, kind storage.Kind, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = writer.Write(ctx, kind, bytes.NewReader(text), int64(len(text)))
	return err
}

// settingsDigest covers all that a run's results depend on but the commit. It names what
// to leave out and not what to cover, so that a new option can only cause a needless scan.
func settingsDigest(r *config.FleetRepository, build string) string {
	options := r.Options
	options.Model = llm.Config{Model: options.Model.Model}
	options.MaxTokens, options.MaxCost, options.Prices = nil, nil, nil
	options.Secrets = nil
	options.Jobs = 0
	options.CacheDir, options.Trace = "", ""
	options.Rules = rules.Settings{} // They are every repository's, and Patterns has this one's.
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %#v %q %v %q", build, options, r.Patterns, r.Keep, reportKind(r)))
	return fmt.Sprintf("%x", digest[:16])
}

// listDigest covers which repositories there are, with their settings and caps. It holds no credential.
func listDigest(repositories []config.FleetRepository) string {
	lines := make([]string, len(repositories))
	for i, r := range repositories {
		caps := Caps{r.Options.MaxTokens, r.Options.MaxCost}
		lines[i] = fmt.Sprintln(idOf(r.Root), settingsDigest(&r, ""), caps.left(Amount{}), describeRequests(&r))
	}
	slices.Sort(lines)
	return record.KeyOf(lines...).String()
}

// describeRequests gives the settings that change how a model is asked, though not which results are kept.
func describeRequests(r *config.FleetRepository) string {
	model := r.Options.Model
	model.BaseURL = secret.Mask(model.BaseURL, r.Options.Secrets...)
	model.APIKey, model.Environ = "", nil
	model.Command = nil // Its path may differ between machines.
	model.Warn, model.Billing = nil, nil
	return fmt.Sprintf("%#v %q %d", model, r.Options.Prices, r.Options.Jobs)
}
