// Package fleet scans many repositories on many machines, with Temporal.
//
//	a schedule                  starts each night               schedule.go
//	the night's workflow        holds the window and the budget night.go, budget.go
//	a repository's workflow     retries its job, and reports    repository.go
//	the job, on a worker        fetches, scans and publishes    job.go, scan.go, account.go
//
// Temporal's history holds only ids, digests, counts, amounts and the fixed words of this
// package. No error's text enters it: that goes to the worker's log, and masked to
// the repository's run record in the storage.
package fleet

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"irisd/internal/config"
	"irisd/internal/serve/fleet/storage"
)

// A Fleet is the repositories of a configuration file, and their storage.
type Fleet struct {
	settings *config.Fleet
	env      config.Environment
	bucket   storage.Bucket
	byID     map[string]*config.FleetRepository
	// list is the listDigest of the repositories.
	list string
}

// New returns the fleet of some settings. It calls no server.
func New(settings *config.Fleet, env config.Environment) (*Fleet, error) {
	f := &Fleet{settings: settings, env: env, bucket: storage.Folder(settings.Storage), byID: map[string]*config.FleetRepository{}}
	f.list = listDigest(settings.Repositories)
	for i, r := range settings.Repositories {
		f.byID[idOf(r.Root)] = &settings.Repositories[i]
	}
	if !settings.UsesS3() {
		return f, nil
	}
	options := storage.S3Options{
		Location: settings.Storage, Endpoint: settings.Endpoint, Region: settings.Region,
		KeyID:        env.Get(config.StorageIDVariable),
		Secret:       env.Get(config.StorageSecretVariable),
		SessionToken: env.Get(config.StorageTokenVariable),
	}
	if options.KeyID == "" || options.Secret == "" {
		return nil, fmt.Errorf("%s needs a key; set %s and %s", settings.Storage, config.StorageIDVariable, config.StorageSecretVariable)
	}
	var err error
	f.bucket, err = storage.NewS3(options)
	if err != nil {
		return nil, fmt.Errorf("%w; check endpoint in [fleet]", err)
	}
	return f, nil
}

// idOf returns what stands for a repository in Temporal and in the storage.
// It does not change with the repository's name or credentials.
func idOf(root string) string {
	digest := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%x", digest[:8])
}

func (f *Fleet) shelf(id string) storage.Shelf {
	return storage.Shelf{Bucket: f.bucket, Repository: id}
}

func (f *Fleet) checkStorage(ctx context.Context) error {
	err := f.bucket.Check(ctx)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no folder %s; make or mount it, or set storage in [fleet] to another", f.settings.Storage)
	case err != nil:
		return &storage.Error{Err: err}
	}
	return nil
}
