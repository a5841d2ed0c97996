package e2e

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
)

func (s *sandbox) writeProgram(name, script string) {
	s.write(name, "#!/bin/sh\n"+script+"\n")
	require.NoError(s.t, os.Chmod(s.path(name), 0o755))
}

// filesUnder reads every file and link in a folder.
func (s *sandbox) filesUnder(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(s.path(dir), func(path string, item fs.DirEntry, err error) error {
		if target, notLink := os.Readlink(path); notLink == nil {
			files[path] = "-> " + target
		} else if err == nil && !item.IsDir() {
			files[path] = s.read(path)
		}
		return nil
	})
	return files
}

// workFiles reads every file outside .git, by its name in the folder.
func (s *sandbox) workFiles() map[string]string {
	files := map[string]string{}
	require.NoError(s.t, filepath.WalkDir(s.dir, func(path string, item fs.DirEntry, err error) error {
		if err == nil && item.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && !item.IsDir() {
			files[path[len(s.dir)+1:]] = s.read(path)
		}
		return err
	}))
	return files
}

// footprint is everything that a refusal or a dry run must leave alone.
func (s *sandbox) footprint() map[string]string {
	s.t.Helper()
	all := map[string]string{"refs": s.git("for-each-ref"), "index": s.git("ls-files", "--stage"), "objects": s.git("count-objects")}
	for name, content := range s.workFiles() {
		all[s.path(name)] = content
	}
	return all
}
