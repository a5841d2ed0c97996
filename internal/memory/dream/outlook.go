package dream

import (
	"time"

	"hone/internal/loop/usercmd"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// enoughBytes of unread logs from finished days are worth a model's time.
const enoughBytes = 1000

// Outlook is where dreaming stands.
type Outlook struct {
	// Unread counts the sections of recent daily logs that no model has been shown.
	Unread int `json:"unread"`
	// Due means that enough of them are from days that are over.
	Due bool `json:"due"`
	// Blocked is why the last dream could not propose what it found or got no answer from its command, or "".
	Blocked string `json:"blocked"`
}

// sectionSize is what a count needs to know of a section.
type sectionSize struct {
	Key, Day string
	Bytes    int
}

func lastOutlookKey() index.Key { return index.NewKey("dream.outlook") }
func blockedKey() index.Key     { return index.NewKey("dream.blocked") }
func noAnswerKey() index.Key    { return index.NewKey("dream.no-answer") }

// OutlookOf opens the logs only if they have changed, so that `status` stays quick.
func OutlookOf(w *workspace.Workspace) (Outlook, error) {
	var outlook Outlook
	win, err := windowOf(w, Request{})
	if err != nil {
		outlook.Blocked = problem.Explain(err)
		return outlook, nil
	}
	if len(win.logs) > 0 {
		files := stampFiles(w, win.names())
		outlook, err = index.Cached(w.Index, index.NewKey("dream.unread", files, today(w), w.Index.Counter()), func() (Outlook, error) {
			return countUnread(w, win, files)
		})
	}
	outlook.Blocked, _ = index.Load[string](w.Index, blockedKey())
	if outlook.Blocked == "" && outlook.Unread > 0 {
		outlook.Blocked = whyNoAnswer(w)
	}
	if err == nil && outlook != LastOutlook(w) && !w.IsDryRun() {
		index.Store(w.Index, lastOutlookKey(), outlook)
	}
	return outlook, err
}

// LastOutlook is what OutlookOf last found, for a hook that cannot wait for it.
func LastOutlook(w *workspace.Workspace) Outlook {
	outlook, _ := index.Load[Outlook](w.Index, lastOutlookKey())
	return outlook
}

func countUnread(w *workspace.Workspace, win window, files string) (outlook Outlook, err error) {
	sizes, err := index.Cached(w.Index, index.NewKey("dream.sections", files), func() (sizes []sectionSize, _ error) {
		for _, s := range sectionsOf(w, win.logs) {
			sizes = append(sizes, sectionSize{s.key, s.log.day, len(s.Text())})
		}
		return sizes, nil
	})
	if err != nil {
		return outlook, err
	}
	known, err := loadProgress(w)
	finishedBytes := 0
	for _, s := range sizes {
		if !known.isNew(s.Key) {
			continue
		}
		outlook.Unread++
		if s.Day < today(w) {
			finishedBytes += s.Bytes
		}
	}
	outlook.Due = finishedBytes >= enoughBytes
	return outlook, err
}

// noteOutcome keeps for `status` why a dream was blocked, or that it was not.
func noteOutcome(w *workspace.Workspace, blocked string) Outlook {
	if !w.IsDryRun() {
		index.Store(w.Index, blockedKey(), blocked)
	}
	outlook, _ := OutlookOf(w) // The dream is made by now, and a count is no reason to fail it.
	return outlook
}

// noteNoAnswer keeps for `status` why the user's command gave no answer, or "" once there is one.
func noteNoAnswer(w *workspace.Workspace, reason string) {
	if !w.IsDryRun() {
		index.Store(w.Index, noAnswerKey(), reason)
	}
}

func whyNoAnswer(w *workspace.Workspace) string {
	reason, _ := index.Load[string](w.Index, noAnswerKey())
	if reason != "" && (usercmd.IsSet(w, usercmd.Dream) || usercmd.IsSet(w, usercmd.Model)) {
		return reason
	}
	return ""
}

func today(w *workspace.Workspace) string { return w.Now.Format(time.DateOnly) }
