package guards

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/guard"
	"hone/internal/store/fsutil"
	"hone/internal/store/index/packed"
	"hone/internal/store/workspace"
)

const (
	maxFileBytes = 64 << 10
	// settleTime is the coarsest clock of a common file system. A younger file could change again and keep its time.
	settleTime = 2 * time.Second
)

// Set is the guards that are on disk.
type Set struct {
	Guards  []Guard
	Damaged []Damage
}

// Damage is a guard's file that cannot be used, and so stops nothing.
type Damage struct{ File, Reason string }

type fileStamp struct {
	Name           string
	Size, Modified int64
}

// cache spares a hook from parsing every file. It is not in the index, since guards must work while that is rebuilt.
type cache struct {
	Stamps []fileStamp
	Set    Set
}

// Load reads a workspace's guards. It opens no git object and takes no lock.
func Load(w *workspace.Workspace) Set {
	folder, err := os.OpenRoot(filepath.Join(w.Dir, change.GuardsFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return Set{}
	}
	var stamps []fileStamp
	if err == nil {
		defer folder.Close()
		stamps, err = stampsIn(folder)
	}
	if err != nil {
		return Set{Damaged: []Damage{{change.GuardsFolder, err.Error()}}}
	}
	cachePath := filepath.Join(w.Repo.PrivateDir(), "guards-"+event.SourceID(w.Dir))
	stored, _ := os.ReadFile(cachePath)
	if cached, err := packed.Decode[cache](string(stored)); err == nil && slices.Equal(cached.Stamps, stamps) {
		return cached.Set
	}
	set, cacheable := readFiles(folder, stamps)
	if cacheable && !w.IsDryRun() {
		// The data has a checksum, so a failed or half-finished write only costs the next reader time.
		_ = os.WriteFile(cachePath, packed.Encode(cache{stamps, set}), 0o666)
	}
	return set
}

func stampsIn(folder *os.Root) ([]fileStamp, error) {
	listing, err := folder.Open(".")
	if err != nil {
		return nil, err
	}
	defer listing.Close()
	files, err := listing.Readdir(-1)
	stamps := make([]fileStamp, 0, len(files))
	for _, file := range files {
		if name := file.Name(); strings.HasSuffix(name, ".yaml") && !strings.HasPrefix(name, ".") {
			stamps = append(stamps, fileStamp{name, file.Size(), file.ModTime().UnixNano()})
		}
	}
	slices.SortFunc(stamps, func(a, b fileStamp) int { return strings.Compare(a.Name, b.Name) })
	return stamps, err
}

func readFiles(folder *os.Root, stamps []fileStamp) (set Set, cacheable bool) {
	cacheable = true
	for _, stamp := range stamps {
		if time.Since(time.Unix(0, stamp.Modified)).Abs() < settleTime {
			cacheable = false
		}
		id := strings.TrimSuffix(stamp.Name, ".yaml")
		var g Guard
		content, err := readFile(folder, stamp.Name)
		if err == nil {
			g, err = decode(id, content)
		} else {
			cacheable = false // Mending a file's permissions does not change its stamp.
		}
		if err != nil {
			set.Damaged = append(set.Damaged, Damage{change.GuardFile(id), err.Error()})
			continue
		}
		set.Guards = append(set.Guards, g)
	}
	return set, cacheable
}

func readFile(folder *os.Root, name string) ([]byte, error) {
	info, err := folder.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it must be an ordinary file of at most %d KB", maxFileBytes>>10)
	}
	return folder.ReadFile(name)
}

// Find returns the guard with an id.
func (s Set) Find(id string) (Guard, bool) {
	at := slices.IndexFunc(s.Guards, func(g Guard) bool { return g.ID == id })
	if at < 0 {
		return Guard{}, false
	}
	return s.Guards[at], true
}

// Enforcing returns the guard of an instruction, given its file on this machine and its present words.
func (s Set) Enforcing(w *workspace.Workspace, file string, rule guard.Rule) (Guard, bool) {
	for _, g := range s.Guards {
		isItsWording := sameWords(g.Rule.Text, rule.Text) || sameWords(g.Rule.Text, wordingOf(rule))
		if isItsWording && fsutil.SameFile(g.Rule.path(w), file) {
			return g, true
		}
	}
	return Guard{}, false
}
