package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"hone/internal/capture"
	"hone/internal/problem"
	"hone/internal/workspace"
)

func ingestCommand() command {
	return command{name: "ingest", args: "PATH...", summary: "read runs, user turns and entries from event lines; - is standard input", example: "ingest events.jsonl", run: runIngest}
}

// eventFiles expands each folder to the .jsonl files below it.
func eventFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); path != "-" && err != nil {
			return nil, problem.Failed("cannot ingest: %w", err).Next("check the path; nothing was read")
		} else if path == "-" || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err = filepath.WalkDir(path, func(name string, item fs.DirEntry, err error) error {
			if err == nil && !item.IsDir() && filepath.Ext(name) == ".jsonl" {
				files = append(files, name)
			}
			return err
		})
		if err != nil || len(files) == before {
			return nil, cmp.Or(err, error(problem.Failed("%s holds no .jsonl file", path).Next("a .learnings folder goes to `hone import`")))
		}
	}
	return files, nil
}

func (c *call) ingestFile(w *workspace.Workspace, path string, intake *capture.Intake) error {
	if path == "-" {
		return capture.Ingest(w, "stdin", c.App.Reader, intake)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return capture.Ingest(w, path, file, intake)
}

func runIngest(c *call) error {
	files, err := eventFiles(c.Args().Slice())
	if err != nil {
		return err
	}
	return c.use(func(w *workspace.Workspace) error {
		intake := capture.Intake{Skipped: []capture.Skip{}}
		for _, path := range files {
			if err := c.ingestFile(w, path, &intake); err != nil {
				return err
			}
		}
		return cmp.Or(c.result(intake, func() { c.printIntake(intake, "") }), intake.Err())
	})
}
