package overview

// This file tells the product's own code from what goes with it.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/lazy"
)

// An Apart is a kind of file that is no part of the product's code.
type Apart struct {
	Kind  string `json:"kind"`
	Files int    `json:"files"`
	// Folders are the largest that hold such files and none of that code. There
	// are none if most of the files lie beside the code.
	Folders []string `json:"folders"`
	// Beside counts those of the files that lie in folders of that code.
	Beside int `json:"beside"`
}

// The kinds that are set apart. Settings and data are not reported.
const (
	tests     = "tests"
	examples  = "examples"
	documents = "documents"
	tooling   = "tooling"
	others    = "others"
)

var (
	toolingPath = lazy.Regexp(`(?i)^(scripts?|tools?|tooling|hack|helpers|ci|build|build-\w+|buildsrc|contrib|(internal/)?dev(tools)?|bench\w*|misc|packaging|fastlane|m4|cmake)/` +
		`|(^|/)\.[^/]+(/|$)|\.config\.[cm]?[jt]s$|^(gulpfile|gruntfile|noxfile|build)\.\w+$` +
		`|^(phpstan|rector|ecs)[\w.-]*\.php$|assemblyinfo\.cs$`)
	// A placeholder only keeps an empty folder in git.
	placeholderPath = lazy.Regexp(`(^|/)\.(git)?keep$`)
	sitePath        = lazy.Regexp(`(?i)^(docs?|documentation|guides?|www|website)/|(^|/)src/(site|(main/)?javadoc)/`)
	vendoredPath    = lazy.Regexp(`(?i)(^|/)(third[-_]?party|vendor|deps)/`)
)

// setApart judges a file by its path from the place, so that an example has
// its own code and tests. A place with no code of its own is described by the
// code that it has, or else by all its files.
func (s *survey) setApart() {
	for _, f := range s.files {
		f.apart = kindOf(s.relative(f.Path), f.Language)
	}
	isOwn := func(f *file) bool { return f.apart == "" }
	isCode := func(f *file) bool { return query.IsCode(f.Path, f.Language) }
	isOwnOrTool := func(f *file) bool { return isOwn(f) || f.apart == tooling && isCode(f) }
	s.setStrayTextApart(filter(s.files, isOwn))
	own := filter(s.files, isOwn)
	// A repository may be a collection of scripts or tools.
	if withTools := filter(s.files, isOwnOrTool); 3*len(own) < len(withTools) && len(withTools) > 10 {
		own = withTools
	}
	if len(own) == 0 {
		own = filter(s.files, isCode)
	}
	if len(own) == 0 {
		own = slices.Clone(s.files)
	}
	s.product = own
	for _, f := range s.product {
		f.apart = ""
	}
}

// setStrayTextApart takes out the few pages and other texts, such as a licence in HTML,
// that lie directly in a place whose program text is all in subfolders.
func (s *survey) setStrayTextApart(own []*file) {
	top := filter(own, func(f *file) bool { return record.FolderOf(f.Path) == s.place.Path })
	if 10*len(top) > len(own) || slices.ContainsFunc(top, (*file).isProgramText) {
		return
	}
	for _, f := range top {
		f.apart = others
	}
}

func kindOf(relative, language string) string {
	part := role.Of(relative)
	switch {
	case part == role.Test:
		return tests
	case sitePath().MatchString(relative):
		return documents
	case role.Of(path.Join(path.Dir(relative), "code.c")) == role.Test:
		return tests // A document among tests is their input.
	case part == role.Example:
		return examples
	case placeholderPath().MatchString(relative):
		return others
	case toolingPath().MatchString(relative):
		return tooling
	case part == role.Document:
		return documents
	case part != role.Source || !query.IsCode(relative, language) || vendoredPath().MatchString(relative):
		return others
	}
	return ""
}

// apart counts all the files of a folder that is set apart under the kind that most of them have.
func (s *survey) apart() []Apart {
	const mostFolders, manyFiles = 3, 50
	kindsByFolder := map[string]map[string]int{}
	for _, f := range s.files {
		if f.apart == "" || f.apart == others {
			continue
		}
		folder := s.outermostApart(f.Path)
		if kindsByFolder[folder] == nil {
			kindsByFolder[folder] = map[string]int{}
		}
		kindsByFolder[folder][f.apart]++
	}
	list := []Apart{}
	for _, kind := range []string{tests, examples, documents, tooling} {
		beside := kindsByFolder[""][kind]
		total := beside
		sizes := map[string]int{}
		for folder, kinds := range kindsByFolder {
			if folder != "" && ranked(kinds)[0] == kind {
				for _, n := range kinds {
					sizes[folder] += n
					total += n
				}
			}
		}
		// A folder with less than a tenth of them is not where they are, unless it has many all the same.
		isMinor := func(folder string) bool { return 10*sizes[folder] < total && sizes[folder] < manyFiles }
		folders := slices.DeleteFunc(ranked(sizes), func(folder string) bool { return isMinor(folder) || 2*beside > total })
		if total > 0 {
			list = append(list, Apart{Kind: kind, Files: total, Folders: first(folders, mostFolders), Beside: beside})
		}
	}
	return list
}

// outermostApart returns the outermost folder of a file that has none of the product's code, or "".
func (s *survey) outermostApart(file string) (outermost string) {
	for folder := record.FolderOf(file); s.shares[folder] == 0; folder = record.FolderOf(folder) {
		outermost = folder
	}
	return outermost
}

func filter(files []*file, keep func(*file) bool) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !keep(f) })
}

// subject returns what a file is named for: its stem, or its folder if any module might have that stem.
func subject(file string) string {
	if !isIndex(file) {
		return stem(file)
	}
	return path.Base(strings.TrimSuffix(path.Dir(file), "/src"))
}

func isIndex(file string) bool {
	return slices.Contains([]string{"index", "mod", "lib", "__init__", "doc", "package-info", "module-info"}, stem(file))
}

// stem returns a file's name without its folder and its extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
