package capture

import (
	"fmt"
	"slices"
	"time"

	"hone/internal/loop/usercmd"
	"hone/internal/model/entry"
)

const (
	// recentEnough is how recent a thing must be for the user's hooks to hear of it, unless a hook or `run` saw it.
	recentEnough = 10 * time.Minute
	// mostNotices bounds the commands that one reading can start.
	mostNotices = 20
)

func (f *Feed) notifyOf(e *entry.Entry) {
	switch e.Kind {
	case entry.Error:
		f.notice(usercmd.OnError, e, e.At)
	case entry.Recovery:
		f.notice(usercmd.OnRecovery, e, e.At)
	}
}

func (f *Feed) notify(fresh []*reading, recoveries []recovered) {
	for _, r := range fresh {
		if r.entry != nil && !slices.Contains(r.entry.Tags, entry.TagWork) {
			f.notifyOf(r.entry)
		}
	}
	for _, r := range recoveries {
		f.notice(usercmd.OnRecovery, r.entry, r.at)
	}
}

func (f *Feed) notice(hook usercmd.Name, e *entry.Entry, at time.Time) {
	if !f.live && f.W.Now.Sub(at) >= recentEnough {
		return
	}
	if f.notices == nil {
		f.notices = map[usercmd.Name]int{}
	}
	f.notices[hook]++
	switch {
	case f.notices[hook] <= mostNotices:
		usercmd.Notify(f.W, hook, e)
	case f.notices[hook] == mostNotices+1 && usercmd.IsSet(f.W, hook):
		f.W.Warn(fmt.Sprintf("%s runs for the first %d only; `hone list` has them all", hook, mostNotices))
	}
}
