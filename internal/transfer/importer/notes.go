package importer

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/legacy"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/text/textfile"
)

// memoryOf returns the memory folder of an older workspace that a path lies in, and the path from there.
func (run *importRun) memoryOf(member string) (folder, rest string, found bool) {
	for _, f := range run.source.files {
		if rest, inside := strings.CutPrefix(member, path.Dir(f.path)+"/"); inside && f.format == legacy.Trail {
			return path.Dir(f.path), rest, true
		}
	}
	// A backup need not have a trail.
	rest, found = strings.CutPrefix(member, "memory/")
	return "memory", rest, found && run.source.archive != ""
}

// copyNotes copies daily logs and session summaries, and accounts for the other files beside them.
func (run *importRun) copyNotes() {
	derived := map[string]bool{}
	for _, member := range run.source.others {
		folder, rest, inMemory := run.memoryOf(member)
		switch inner := path.Dir(rest); {
		case strings.HasPrefix(path.Base(member), "self-improvement-backup") || strings.HasPrefix(rest, legacy.TrailName+"."):
			run.report.Pass(run.nameOf(member), "a backup; to read it, import it by name")
		case !inMemory:
			if run.source.archive != "" && !slices.Contains(change.GuidanceFiles, member) {
				run.report.Pass(run.nameOf(member), "not part of a backup; unpack the zip, and import the folder")
			}
		case run.source.place(folder) == filepath.Join(run.w.Dir, "memory"), path.Base(rest) == "meta.json":
		case strings.EqualFold(path.Ext(rest), ".md") && (inner == "." || inner == "sessions"):
			if err := run.copyNote(member, "memory/"+rest); err != nil {
				run.report.Reject(run.nameOf(member), err)
			}
		case inner == ".dreams" || inner == "agents":
			derived[folder+"/"+inner] = true
		case slices.Contains([]string{".memory-index.json", ".hook-context.txt", "heartbeat-state.json"}, rest):
			derived[member] = true
		default:
			run.report.Pass(run.nameOf(member), "not a file that hone reads")
		}
	}
	run.skipGuidanceFiles()
	for _, member := range slices.Sorted(maps.Keys(derived)) {
		run.report.PassBoilerplate(run.nameOf(member), "the older system's own bookkeeping, which hone does not need")
	}
}

// skipGuidanceFiles reports the source's guidance files that differ from ours. The user merges those by hand.
func (run *importRun) skipGuidanceFiles() {
	for _, f := range run.source.files {
		if f.format != legacy.Trail || path.Base(path.Dir(f.path)) != "memory" {
			continue
		}
		for _, name := range change.GuidanceFiles {
			member := f.besideMemory(name)
			ours, _ := run.w.Editor.OnDisk(name)
			if theirs, err := run.source.read(member); err == nil && !bytes.Equal(ours, theirs) {
				run.report.Pass(run.nameOf(member),
					"only the rules that the trail names are proposed; copy the rest by hand if you want it")
			}
		}
	}
}

func (run *importRun) copyNote(member, name string) error {
	if info, err := os.Lstat(run.source.place(member)); err == nil && !info.Mode().IsRegular() {
		run.report.Pass(run.nameOf(member), "a link, which could lead to any file of yours")
		return nil
	}
	// Hosts load these from any folder, so they would steer the agent unapproved.
	if base := path.Base(name); strings.EqualFold(base, change.Agents) || strings.HasPrefix(strings.ToUpper(base), "CLAUDE.") {
		run.report.Pass(run.nameOf(member), "a guidance file, not a log")
		return nil
	}
	content, err := run.source.read(member)
	if err != nil {
		return err
	}
	// It follows links, and refuses one that leads out of the workspace.
	if name, err = run.w.Editor.Resolve(name); err != nil {
		return err
	}
	if !strings.HasPrefix(name, "memory/") {
		return problem.Refused("its place is a link to %s", name)
	}
	place := filepath.Join(run.w.Dir, filepath.FromSlash(name))
	text := run.w.Secrets.Redact(textfile.Decode(content))
	switch existing, err := os.ReadFile(place); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case strings.Contains(run.w.Secrets.Redact(textfile.Decode(existing)), strings.TrimSpace(text)):
		run.report.Notes.Known++
		return nil
	case !run.Overwrite:
		run.report.Pass(run.nameOf(member), "the workspace has another "+name+"; --overwrite replaces it")
		return nil
	}
	if !run.w.IsDryRun() {
		if err := os.MkdirAll(filepath.Dir(place), 0o777); err != nil {
			return err
		}
		if err := fsutil.Replace(place, []byte(text), 0o666); err != nil {
			return err
		}
	}
	run.report.Notes.Added++
	return nil
}
