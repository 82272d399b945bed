package config

// This file reads the settings of the digest: what it expects, and where it goes.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/render/digesttext"
	"irisd/internal/serve/nightly"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
)

const webhookKey = "webhook"

// Scheduled returns the name, root, revision and schedule of each [[repository]].
// Unlike Repositories, it needs no model's key, and no path to exist.
func (c *Config) Scheduled() ([]nightly.Status, error) {
	var top Settings
	flags := newFlagSet()
	top.Bind(flags)
	if err := apply(flags, []string{"schedule"}, c.source.Env, c.file); err != nil {
		return nil, err
	}
	named := newServedList()
	byFleet := c.file.sections[fleetKey] != nil
	var scheduled []nightly.Status
	for _, t := range c.file.tables["repository"] {
		r, err := c.repositoryOf(top, t)
		if err != nil {
			return nil, err
		}
		if _, err := nightly.ParseSchedule(r.Schedule); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		root := walk.ResolveRoot(r.target)
		if named.hasRoot(root) {
			continue
		}
		name := cmp.Or(r.name, named.newName(root))
		named.append(nightly.Repository{Name: name, Root: root})
		scheduled = append(scheduled, nightly.Status{Name: name, Root: root, Rev: r.Scan.Rev, Schedule: r.Schedule, ByFleet: byFleet})
	}
	return scheduled, nil
}

// WebhookSetting returns the URL that the environment or the user's file names, or "".
func (c *Config) WebhookSetting() string {
	return strings.TrimSpace(cmp.Or(c.source.Env.setting(webhookKey), strings.Join(c.file.values[webhookKey], "")))
}

// checkWebhookSource refuses a webhook in a repository's file, even if the user has
// named that file as their own. Whoever can commit could otherwise read every digest.
func (c *Config) checkWebhookSource() error {
	if c.file.values[webhookKey] != nil && strings.EqualFold(filepath.Base(c.Path), rules.FileName) {
		return fmt.Errorf("%s is a repository's file, which cannot name a webhook; put that in a settings file of your own", c.Path)
	}
	return nil
}

// Digest returns the settings of a server's digest, or nil if it would go nowhere.
func (c *Config) Digest(s ServerSettings, served []nightly.Repository) (_ *nightly.DigestSettings, err error) {
	settings := &nightly.DigestSettings{AllRoots: s.api.AllRoots, CacheDir: c.source.Env.CacheFolder()}
	schedule := s.Schedule
	for _, r := range served {
		if schedule == "never" {
			schedule = r.Schedule.String()
		}
	}
	settings.Schedule, err = nightly.ParseSchedule(cmp.Or(s.digestSchedule, schedule))
	if err != nil {
		return nil, fmt.Errorf("digest_%w", err)
	}
	if s.webhook != "" {
		settings.Webhook, err = nightly.NewWebhook(s.webhook)
		if err != nil {
			return nil, err
		}
	}
	settings.File, err = c.digestPath(s.digest, served)
	if err != nil || len(served) == 0 || settings.File == "" && settings.Webhook == nil {
		return nil, err
	}
	return settings, nil
}

// digestPath returns the file for a server's digest, or "" for none.
func (c *Config) digestPath(setting string, served []nightly.Repository) (string, error) {
	path, _ := c.reportPath("", "digest") // The usual place is never refused.
	isReport := func(r nightly.Repository) bool { return strings.EqualFold(r.Report, path) }
	isInside := func(r nightly.Repository) bool { return record.Within(path, r.Root) }
	switch {
	case setting == "none":
		return "", nil
	case setting == "" && slices.ContainsFunc(served, isInside):
		return "", nil
	case setting == "" && slices.ContainsFunc(served, isReport):
		return c.reportPath("", "digest+all") // No repository's name has a plus.
	case setting == "":
		return path, nil
	case !digesttext.IsFileName(setting):
		return "", fmt.Errorf(`digest cannot be %q; give a file that ends in .html or .md, or "none"`, setting)
	case c.isExplicit("digest"):
		path = walk.RealPath(setting)
	default:
		path = walk.RealPath(c.resolve(setting))
	}
	if slices.ContainsFunc(served, isInside) || slices.ContainsFunc(served, isReport) {
		return "", fmt.Errorf(`the digest would be %s, which is a report or lies in a repository that irisd scans; set digest to a file elsewhere or to "none"`, path)
	}
	return path, nil
}
