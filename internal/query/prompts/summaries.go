package prompts

// This file keeps a folder's summary from speaking of files that have left it.

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/stages/local"
	"irisd/store"
)

// Summaries returns the masked summaries of the scope's own folder and then of
// those below it. A model's summary from before a file was deleted or excluded may
// describe that file, so the local analyst words one in its place.
func (s *Scope) Summaries() ([]query.Summary, error) {
	_, all, err := s.place.Contents()
	if err != nil {
		return nil, err
	}
	foreign, err := s.foreignSummaries()
	if err != nil {
		return nil, err
	}
	children, staleBelow, err := s.filesOf(foreign)
	if err != nil {
		return nil, err
	}
	// A folder sorts after its parent, so going backward summarizes children first.
	for i := range slices.Backward(all) {
		summary := &all[i]
		name := secret.Mask(strings.TrimSuffix(path.Base(path.Join(s.scan.Root, summary.Path)), ".git"))
		if foreign[summary.Path] {
			summary.Text = local.Summarize(name, children[summary.Path])
			summary.Analyst = record.LocalAnalyst
			summary.Stale = staleBelow[summary.Path]
		}
		summary.Text = secret.MaskText(summary.Text)
		if parent := record.FolderOf(summary.Path); i > 0 && foreign[parent] {
			child := record.Child{Name: name + "/", Intent: summary.Text}
			for _, e := range s.entries {
				if record.Within(e.Path, summary.Path) {
					child.Files++
				}
			}
			children[parent] = append(children[parent], child)
			staleBelow[parent] = staleBelow[parent] || summary.Stale
		}
	}
	return all, nil
}

// filesOf returns the files directly in each of some folders, and whether the
// result of any is stale.
func (s *Scope) filesOf(folders map[string]bool) (children map[string][]record.Child, stale map[string]bool, err error) {
	children = map[string][]record.Child{}
	stale = map[string]bool{}
	entries := slices.DeleteFunc(slices.Clone(s.entries), func(e record.Entry) bool { return !folders[record.FolderOf(e.Path)] })
	for f, err := range s.place.Files(entries) {
		if err != nil {
			return nil, nil, err
		}
		if folder := record.FolderOf(f.Path); f.Result != nil {
			children[folder] = append(children[folder], record.Child{Name: secret.Mask(path.Base(f.Path)), Intent: f.Intent, Files: 1})
			stale[folder] = stale[folder] || f.Stale
		}
	}
	return children, stale, nil
}

// foreignSummaries returns the folders whose summaries may describe files that the
// scope lacks, and the folders above those. It looks for the scan that made each
// stale summary. If that scan is no longer stored, the summary counts as foreign.
func (s *Scope) foreignSummaries() (map[string]bool, error) {
	untraced := maps.Clone(s.summaries)
	maps.DeleteFunc(untraced, func(_ string, summary record.Summary) bool { return !summary.Stale })
	if len(untraced) == 0 {
		return nil, nil
	}
	scans, err := s.db.Scans(s.scan.Root)
	if err != nil {
		return nil, err
	}
	var folders []string
	read := map[record.Key]bool{}
	for _, scan := range slices.Backward(scans) {
		if len(untraced) == 0 || read[scan.Snapshot] {
			continue
		}
		read[scan.Snapshot] = true
		entries, summaries, err := s.db.Contents(scan.Snapshot, s.path)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		lost := slices.DeleteFunc(entries, func(e record.Entry) bool { return !e.HasResult() || s.Has(e.Path) || s.byHash[e.Hash] != nil })
		for folder, summary := range untraced {
			if then := summaries[folder]; then.Stale || then.Text != summary.Text {
				continue
			}
			delete(untraced, folder)
			if slices.ContainsFunc(lost, func(e record.Entry) bool { return record.Within(e.Path, folder) }) {
				folders = append(folders, folder)
			}
		}
	}
	foreign := map[string]bool{}
	for _, folder := range slices.AppendSeq(folders, maps.Keys(untraced)) {
		for ; !foreign[folder] && s.Covers(folder); folder = record.FolderOf(folder) {
			foreign[folder] = true
		}
	}
	return foreign, nil
}
