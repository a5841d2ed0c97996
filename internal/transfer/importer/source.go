package importer

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/legacy"
	"hone/internal/loop/capture"
	"hone/internal/problem"
)

// Limits on what is read. A trail of 100,000 entries has about 50 MB.
const (
	maxFileBytes    = 64 << 20
	maxNoteBytes    = 8 << 20
	maxArchiveBytes = 256 << 20
)

// source is a folder, a single file or a zip. Its paths have forward slashes.
type source struct {
	// files gives the format of each path that has one, and others lists the rest that may matter.
	files  []file
	others []string
	open   func(path string) (io.ReadCloser, int64, error)
	// archive is the zip's own path, or "".
	archive string
	// isMemory means that the folder is a memory/ folder, whatever its name.
	isMemory bool
	// budget is how much more may be unpacked.
	budget int64
}

type file struct {
	path   string
	format legacy.Format
}

// besideMemory is the path of a name at the top of the workspace whose memory/ folder holds f.
func (f file) besideMemory(name string) string { return path.Join(path.Dir(path.Dir(f.path)), name) }

func (s *source) add(path string, anyFolder bool) {
	if format := legacy.FormatAt(path, anyFolder); format != "" {
		s.files = append(s.files, file{path, format})
	} else if s.archive != "" || s.isMemory || strings.Contains(path, "/memory/") || strings.HasSuffix(path, ".zip") {
		s.others = append(s.others, path)
	}
}

// place is where a path is on this machine; for a member, as if the zip were a folder.
func (s *source) place(path string) string { return filepath.Join(s.archive, filepath.FromSlash(path)) }

func (s *source) read(name string) ([]byte, error) {
	limit := int64(maxFileBytes)
	if strings.EqualFold(path.Ext(name), ".md") {
		limit = maxNoteBytes
	}
	reader, size, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if size < 0 || size > limit {
		return nil, problem.Refused("too large: over the limit of %d MB", limit>>20).Next("split the file")
	}
	if s.budget -= size; s.archive != "" && s.budget < 0 {
		return nil, problem.Refused("too large: the zip unpacks to more than the limit of %d MB", maxArchiveBytes>>20).
			Next("unpack it yourself, and import the folder")
	}
	// archive/zip fails a member that is longer than it says.
	return io.ReadAll(io.LimitReader(reader, limit+1))
}

func openFile(slashed string) (io.ReadCloser, int64, error) {
	info, err := os.Stat(filepath.FromSlash(slashed))
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, problem.Failed("not an ordinary file")
	}
	opened, err := os.Open(filepath.FromSlash(slashed))
	return opened, info.Size(), err
}

func folderSource(root string, depth int) *source {
	s := &source{open: openFile}
	_, noTrail := os.Stat(filepath.Join(root, legacy.TrailName))
	s.isMemory = noTrail == nil
	_ = filepath.WalkDir(root, func(place string, item fs.DirEntry, _ error) error {
		switch {
		case item == nil || place == root:
		case !item.IsDir():
			s.add(filepath.ToSlash(place), filepath.Dir(place) == root && (s.isMemory || fitsItsName(place)))
		case capture.BeyondSearch(root, place, depth):
			return fs.SkipDir
		}
		return nil
	})
	return s
}

// fitsItsName reports whether a file outside its usual folder holds what its name suggests: any project may have an errors.json.
func fitsItsName(place string) bool {
	format := legacy.FormatAt(filepath.ToSlash(place), true)
	return format != "" && format == legacy.FormatOf(head(place))
}

// head returns how a file starts, or nothing if it cannot be read.
func head(place string) []byte {
	reader, _, err := openFile(filepath.ToSlash(place))
	if err != nil {
		return nil
	}
	defer reader.Close()
	const headBytes = 256 << 10
	content, _ := io.ReadAll(io.LimitReader(reader, headBytes))
	return content
}

// fileSource is empty for a file that is none of the older systems', and so may be a Markdown log.
func fileSource(place string) *source {
	slashed := filepath.ToSlash(place)
	format := legacy.FormatAt(slashed, true)
	if format == "" && !strings.Contains(slashed, "/.learnings/") {
		format = legacy.FormatOf(head(place))
	}
	if format == "" {
		return &source{}
	}
	return &source{open: openFile, files: []file{{slashed, format}}}
}

// IsTaskSummary reports whether a file holds simplify-and-harden's candidates.
func IsTaskSummary(place string) bool {
	// A transcript may quote a summary.
	return !strings.Contains(filepath.Base(place), ".jsonl") && legacy.FormatOf(head(place)) == legacy.Candidates
}

func inputSource(input io.Reader) (*source, error) {
	content, err := io.ReadAll(io.LimitReader(input, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	const name = "standard input"
	format := legacy.FormatOf(content)
	if format == "" {
		return nil, problem.Failed("%s holds no task summary, and no file of an older system", name).
			Next("give a summary that has learning_loop.candidates")
	}
	return &source{files: []file{{name, format}}, open: func(path string) (io.ReadCloser, int64, error) {
		if path != name {
			return nil, 0, fs.ErrNotExist
		}
		return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
	}}, nil
}

func isFolder(place string) bool {
	info, err := os.Stat(place)
	return err == nil && info.IsDir()
}

func isZip(place string) bool {
	return strings.EqualFold(filepath.Ext(place), ".zip") || strings.HasPrefix(string(head(place)), "PK\x03\x04")
}

// zipSource reads members in memory. None is ever unpacked under the name that the zip gives it.
func zipSource(place string, archive *zip.Reader, result *capture.Imported) *source {
	members := map[string]*zip.File{}
	s := &source{archive: place, budget: maxArchiveBytes, open: func(name string) (io.ReadCloser, int64, error) {
		if members[name] == nil {
			return nil, 0, fs.ErrNotExist
		}
		reader, err := members[name].Open()
		return reader, int64(members[name].UncompressedSize64), err
	}}
	for _, member := range archive.File {
		name := strings.ReplaceAll(member.Name, `\`, "/") // as some Windows programs write it
		shown := filepath.Base(place) + ": " + member.Name
		switch clean := path.Clean(name); {
		case path.IsAbs(name) || strings.ContainsAny(name, ":\x00") || slices.Contains(strings.Split(name, "/"), ".."):
			result.Reject(shown, problem.Refused("refused an unsafe path, which could lead out of the workspace"))
		case member.Mode().IsDir() || strings.HasPrefix(clean, "__MACOSX/") || path.Base(clean) == ".DS_Store":
		case !member.Mode().IsRegular():
			result.Reject(shown, problem.Refused("refused an unsafe member: a link or a device"))
		case member.UncompressedSize64 > maxFileBytes:
			result.Reject(shown, problem.Refused("refused a member that is too large: over the limit of %d MB", maxFileBytes>>20))
		case members[clean] != nil:
			result.Pass(shown, "a second member of that name")
		default:
			members[clean] = member
			s.add(clean, false)
		}
	}
	return s
}
