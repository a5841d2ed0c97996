package export

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"hone/internal/external/legacy"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/text/textfile"
)

// BackupFiles gives, for each member of a backup but the trail, the workspace's file that fills it.
func BackupFiles(view *review.View) map[string]string {
	files := map[string]string{}
	for _, glob := range append([]string{
		"memory/*.md", "memory/sessions/*.md", "memory/skills/*.md", "memory/preferences.json",
	}, change.GuidanceFiles...) {
		names, _ := fs.Glob(os.DirFS(view.W.Dir), glob) // It fails only on a malformed pattern.
		for _, name := range names {
			files[name] = name
		}
	}
	for _, s := range view.Active() {
		if s.Kind == change.Skill {
			files["memory/skills/"+path.Base(path.Dir(s.Target))+".md"] = s.Target
		}
	}
	return files
}

func renderZip(view *review.View, records []*entry.Record) ([]byte, error) {
	members := map[string][]byte{}
	trail, err := trailOf(view, records)
	if err == nil {
		members["memory/"+legacy.TrailName], err = indented(trail)
	}
	if err != nil {
		return nil, err
	}
	for member, name := range BackupFiles(view) {
		content, err := view.W.Editor.OnDisk(name)
		if err != nil {
			view.W.Warn("left " + name + " out of the backup: " + err.Error())
		} else if content != nil {
			members[member] = []byte(view.W.Secrets.Redact(textfile.Decode(content)))
		}
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: view.W.Now})
		if err == nil {
			_, err = member.Write(members[name])
		}
		if err != nil {
			return nil, err
		}
	}
	// The older system's own backups have the same members, and must not be replaced.
	if err := archive.SetComment(exportMark); err != nil {
		return nil, err
	}
	err = archive.Close()
	return packed.Bytes(), err
}
