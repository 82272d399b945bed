package links

// This file finds the headers that a file of C or C++ includes. The build's search path
// is not known, so a header is the nearest file whose path ends as the include does.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

// cSystemHeaders are those of the C library and of POSIX, and their folders. A file of
// such a name in a repository is a stand-in for some platform, or something else.
var cSystemHeaders = strings.Fields(`assert.h complex.h ctype.h dirent.h dlfcn.h endian.h err.h errno.h error.h fcntl.h fenv.h float.h getopt.h
	glob.h grp.h inttypes.h io.h limits.h locale.h malloc.h math.h memory.h netdb.h poll.h process.h pthread.h pwd.h regex.h sched.h
	search.h semaphore.h setjmp.h signal.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h
	termios.h threads.h time.h unistd.h utime.h wchar.h wctype.h windows.h arpa netinet sys`)

func cHeader(r *resolver, from symbol, include string) value {
	folder := from.file.folder()
	isQuoted, header := include[0] == '"', include[1:]
	if found := remember(r, "c header from "+folder, include, func() string { return findCHeader(r, folder, header, isQuoted) }); found != "" {
		return r.fileAt(found)
	}
	library, _, hasFolder := strings.Cut(header, "/")
	if isQuoted && !slices.Contains(cSystemHeaders, library) && (!hasFolder || strings.HasPrefix(library, ".") || r.hasFolder(library)) {
		return missingValue(header)
	}
	return outsideValue(library)
}

func findCHeader(r *resolver, folder, header string, isQuoted bool) string {
	if beside := join(folder, header); isQuoted && r.hasFile(beside) {
		return beside
	}
	library, _, _ := strings.Cut(header, "/")
	// A repository that has a system's headers keeps them in an include folder at its top.
	if !isQuoted && (slices.Contains(cSystemHeaders, library) || !strings.ContainsAny(header, "./")) {
		if own := join("include", header); r.hasFile(own) {
			return own
		}
		return ""
	}
	suffix := "/" + join("/", header)[1:]
	best, bestRank, isTied := "", -1, false
	for _, candidate := range r.pathsNamed(path.Base(header)) {
		root, ok := strings.CutSuffix("/"+candidate, suffix)
		if !ok {
			continue
		}
		if rank := cSearchRank(folder, strings.TrimPrefix(root, "/")); rank > bestRank {
			best = candidate
			bestRank = rank
			isTied = false
		} else if rank == bestRank {
			isTied = true
		}
	}
	if isTied {
		return ""
	}
	return best
}

// cSearchRank says how likely a root is on the search path of a folder. It is the more
// likely the nearer they part, and then the less deep it lies.
func cSearchRank(folder, root string) int {
	const maxFolders = 1 << 10
	for around := range record.Upward(folder) {
		if record.Within(root, around) {
			below := strings.Count(strings.TrimSuffix("/"+root, "/include"), "/")
			return (len(around)+1)*maxFolders - min(below, maxFolders-1)
		}
	}
	return 0
}

// cIncluded returns a file and all that it includes, through other headers too.
func cIncluded(r *resolver, f *file) map[*file]bool {
	if included, ok := r.included[f]; ok {
		return included
	}
	included := map[*file]bool{f: true}
	for queue := []*file{f}; len(queue) > 0; queue = queue[1:] {
		for _, list := range queue[0].members[memberKey{xrefs.Top, xrefs.CIncludes}] {
			r.noteSymbol(list)
			for _, base := range list.info().Bases {
				for _, header := range r.evaluate(list.file, base).symbols {
					if !included[header.file] {
						included[header.file] = true
						queue = append(queue, header.file)
					}
				}
			}
		}
	}
	if r.included == nil {
		r.included = map[*file]map[*file]bool{}
	}
	r.included[f] = included
	return included
}
