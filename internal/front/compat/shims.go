package compat

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/text/shell"
)

const shimMark = "Written by `hone compat install`."

// moduleShim is the file that `python -m self_improving_agent` runs.
const moduleShim = "self_improving_agent.py"

// The old scripts are run as `python3 learn.py`, so their shims have to be Python.
const pythonShim = `#!/usr/bin/env python3
# %s It hands its arguments to hone.
import os, subprocess, sys

hone, workspace = %s, %s
if not os.path.exists(hone):
    hone = "hone"
if workspace and not os.environ.get("OPENCLAW_WORKSPACE"):
    os.environ.setdefault("HONE_WORKSPACE", workspace)
try:
    sys.exit(subprocess.call([hone, "compat", %s] + sys.argv[1:]))
except OSError as error:
    sys.exit("cannot run hone: %%s; put it on PATH" %% error)
`

const shellShim = `#!/bin/sh
# %s It hands its arguments to hone.
hone=%s
[ -x "$hone" ] || hone=hone
exec "$hone" compat %s "$@"
`

// Shims says where to put the shims, and what they run.
type Shims struct {
	Dir, Binary string
	// Workspace is used unless the environment names one, since cron starts in the home folder.
	Workspace string
	DryRun    bool
}

// Shim is one file of an install.
type Shim struct {
	Path string `json:"path"`
	// Status is written, current or skipped.
	Status string `json:"status"`
	// Original is where the script of that name was moved to.
	Original string `json:"original,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Hint says what else it takes to run it.
	Hint string `json:"hint,omitempty"`
}

// Install writes a shim for each old script. A script that is in the way is kept under another name.
func (s Shims) Install() (shims []Shim, err error) {
	names := []string{moduleShim, "self-improve-claw", "main.py"}
	for _, old := range scripts() {
		if filepath.Ext(old.name) != "" {
			names = append(names, old.name)
		}
	}
	for _, name := range names {
		shim, err := s.write(name)
		if err != nil {
			return shims, problem.Failed("cannot write %s: %w", shim.Path, err).
				Next("choose a folder that you can write to, and run it again")
		}
		if name == moduleShim {
			shim.Hint = s.ModuleHint()
		}
		shims = append(shims, shim)
	}
	return shims, nil
}

// ModuleHint says how to have Python find the module's shim. hone changes no Python installation.
func (s Shims) ModuleHint() string {
	dir, _ := filepath.Abs(s.Dir) // The shims could not have been written without a current folder.
	return "`python -m self_improving_agent` works in that folder. For any other, put this in your shell's profile or the script that runs it:\n" +
		"  export PYTHONPATH=" + shell.Quote(dir) + `"${PYTHONPATH:+:$PYTHONPATH}"`
}

func (s Shims) content(name string) []byte {
	if filepath.Ext(name) == ".sh" {
		return fmt.Appendf(nil, shellShim, shimMark, shell.Quote(s.Binary), name)
	}
	return fmt.Appendf(nil, pythonShim, shimMark, strconv.QuoteToASCII(s.Binary), strconv.QuoteToASCII(s.Workspace),
		strconv.Quote(name))
}

func (s Shims) write(name string) (Shim, error) {
	shim := Shim{Path: filepath.Join(s.Dir, name), Status: "written"}
	content := s.content(name)
	old, err := os.ReadFile(shim.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return shim, err
	case bytes.Equal(old, content):
		shim.Status = "current"
		return shim, nil
	case bytes.Contains(old, []byte(shimMark)):
	case name == "main.py" && !bytes.Contains(bytes.ToLower(old), []byte("improv")):
		shim.Status = "skipped"
		shim.Reason = "it belongs to another program"
		return shim, nil
	default:
		shim.Original = unusedName(shim.Path + ".orig")
	}
	if s.DryRun {
		return shim, nil
	}
	if err = os.MkdirAll(s.Dir, 0o777); err == nil && shim.Original != "" {
		err = fsutil.Rename(shim.Path, shim.Original)
	}
	if err != nil {
		return shim, err
	}
	return shim, fsutil.Replace(shim.Path, content, 0o755)
}

func unusedName(wanted string) string {
	name := wanted
	for number := 2; fsutil.Exists(name); number++ {
		name = wanted + strconv.Itoa(number)
	}
	return name
}
