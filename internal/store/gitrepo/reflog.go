package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hone/internal/store/fsutil"
)

// RenameInReflogs points the reflogs of HEAD and a branch at the commits that took others' places,
// so that the old ones can be pruned and no entry is lost.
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

// writeReflog is best effort: the move has happened whether or not it is noted.
func (r *Repo) writeReflog(move Move) {
	now := time.Now()
	line := fmt.Sprintf("%s %s %s %d %s\t%s\n",
		move.From.binary(), move.To, Hone, now.Unix(), now.Format("-0700"), move.Reason)
	for _, path := range []string{r.refPath("logs/" + move.Ref), filepath.Join(r.GitDir, "logs", "HEAD")} {
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		if log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
			_, _ = log.WriteString(line)
			_ = log.Close()
		}
	}
}

// DropReflog forgets where a ref used to point.
func (r *Repo) DropReflog(name string) error { return fsutil.Remove(r.refPath("logs/" + name)) }
