package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RenameInReflogs points the reflogs of HEAD and a branch at the commits that took others' places,
// so that the old ones can be pruned and no entry is lost. The caller holds Lock.
func (r *Repo) RenameInReflogs(ref string, renamed map[Hash]Hash) error {
	var pairs []string
	for from, to := range renamed {
		pairs = append(pairs, string(from), string(to))
	}
	lock, err := r.lockFile(r.refPath(ref), nil)
	if err != nil {
		return err
	}
	defer lock.release()
	for _, path := range []string{r.refPath("logs/" + ref), filepath.Join(r.GitDir, "logs", "HEAD")} {
		log, err := os.ReadFile(path)
		if err == nil {
			err = r.Replace(path, []byte(strings.NewReplacer(pairs...).Replace(string(log))), 0o666)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
