// Package release builds an archive of hone and its manual for each platform, and a list of their checksums.
package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Platforms are those that a release covers.
const Platforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

// Options say what to build.
type Options struct{ Version, Out, Platforms string }

type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// Build writes the archives, and names each as it is done. One commit always gives the same bytes.
func Build(options Options, progress io.Writer) error {
	described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
	committed, dateErr := output(nil, "git", "log", "-1", "--format=%cI")
	manual, manualErr := readManual()
	if err := cmp.Or(err, dateErr, manualErr); err != nil {
		return fmt.Errorf("%w\nrun this from the top of a git checkout of hone", err)
	}
	version := cmp.Or(options.Version, described)
	date, err := time.Parse(time.RFC3339, committed)
	if err := cmp.Or(err, os.MkdirAll(options.Out, 0o777)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for platform := range strings.SplitSeq(options.Platforms, ",") {
		system, architecture, _ := strings.Cut(platform, "/")
		binary, err := compile(system, architecture, version)
		if err != nil {
			return err
		}
		folder := strings.Join([]string{"hone", version, system, architecture}, "_")
		name := folder + ".tar.gz"
		pack := packTar
		if system == "windows" {
			name = folder + ".zip"
			pack = packZip
			binary.name = "hone.exe"
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, append([]member{binary}, manual...), date.UTC()); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(options.Out, name), archive.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Fprintln(progress, filepath.Join(options.Out, name))
	}
	return os.WriteFile(filepath.Join(options.Out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

func output(env []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), env...)
	printed, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, args[0], err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}

func compile(system, architecture, version string) (member, error) {
	dir, err := os.MkdirTemp("", "hone-release-")
	if err != nil {
		return member{}, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "hone")
	if _, err := output([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + architecture},
		"go", "build", "-buildvcs=true", "-trimpath", "-ldflags", "-s -w -X hone/internal/front/cli.releaseVersion="+version, "-o", path, "./cmd/hone"); err != nil {
		return member{}, err
	}
	content, err := os.ReadFile(path)
	return member{"hone", 0o755, content}, err
}

func readManual() (members []member, err error) {
	pages, _ := fs.Glob(os.DirFS("."), "docs/*.*") // It fails only on a malformed pattern.
	for _, name := range append([]string{"README.md", "CHANGELOG.md", "LICENSE"}, pages...) {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		members = append(members, member{name, 0o644, content})
	}
	return members, nil
}

func packTar(out io.Writer, folder string, members []member, date time.Time) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		if err := archive.WriteHeader(&tar.Header{Name: folder + "/" + m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: date}); err != nil {
			return err
		}
		if _, err := archive.Write(m.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(out io.Writer, folder string, members []member, date time.Time) error {
	archive := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: folder + "/" + m.name, Method: zip.Deflate, Modified: date}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(m.content)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
