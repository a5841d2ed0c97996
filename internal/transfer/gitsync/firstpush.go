package gitsync

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// checkConsent keeps the ledger from going anywhere new unless the user named the place.
func (s *session) checkConsent() error {
	tips, err := s.w.Ledger.Tips()
	if err != nil {
		return err
	}
	if len(tips) == 0 && s.theirLedger() == "" {
		return s.w.Ledger.Missing()
	}
	ours := s.w.Ledger.Base(tips)
	shared, err := s.sharesLedger(ours)
	if err != nil {
		return err
	}
	s.report.FirstPush = !shared || (s.remote.PushURL != s.remote.URL && !hasSentTo(s.w, s.remote))
	if !s.report.FirstPush || s.Remote != "" || s.w.IsDryRun() {
		return nil
	}
	var counts TransferCounts
	if err := s.w.Ledger.Between(s.theirLedger(), ours, counts.count); err != nil {
		return err
	}
	return problem.Refused("%s (%s) does not have this ledger, and would get %s",
		s.remote, gitrepo.WithoutCredentials(s.remote.PushURL), counts.Disclosure()).
		Next("nothing was sent; if everyone who can read it may read that, name it: hone sync %s", s.remote)
}

// sharesLedger reports whether the remote's ledger is a copy of ours, and not one that began apart.
func (s *session) sharesLedger(ours gitrepo.Hash) (bool, error) {
	if ours == "" || s.theirLedger() == "" || hasSentTo(s.w, s.remote) {
		return s.theirLedger() != "", nil
	}
	// A ledger that was cloned while it was empty shares only its first commit.
	if tracked, _ := s.w.Repo.Ref(s.remote.Tracking(s.w.Config.Ledger)); tracked != "" {
		if base, err := s.w.Repo.MergeBase(ours, s.theirLedger()); base != "" || err != nil {
			return base != "", err
		}
	}
	return s.w.Ledger.ShareAWriter(ours, s.w.Ledger, s.theirLedger())
}

// pushHistory records where this clone has sent a ledger. It is never synced.
type pushHistory struct {
	// Last is the name or address of the remote that it last synced with.
	Last string `json:"last,omitempty"`
	// SentTo holds the addresses that it has pushed to.
	SentTo []string `json:"sent_to"`
	// Shared holds, by address and branch, the last commit that both this clone and the remote had.
	Shared map[string]gitrepo.Hash `json:"shared,omitempty"`
}

func pushHistoryPath(w *workspace.Workspace) string {
	return filepath.Join(w.Repo.PrivateDir(), "remotes.json")
}

// readPushHistory returns the history of each ledger. If the file is lost, the user only has to name the remote again.
func readPushHistory(w *workspace.Workspace) map[string]pushHistory {
	var all map[string]pushHistory
	if content, err := os.ReadFile(pushHistoryPath(w)); err != nil || json.Unmarshal(content, &all) != nil || all == nil {
		return map[string]pushHistory{}
	}
	return all
}

func hasSentTo(w *workspace.Workspace, remote gitrepo.Remote) bool {
	return slices.Contains(readPushHistory(w)[w.Config.Ledger].SentTo, remote.PushURL)
}

// SentUntracked names an address that the workspace was pushed to and of which git keeps no remote-tracking branches, or is "".
func SentUntracked(w *workspace.Workspace) string {
	remotes, _ := w.Repo.Remotes() // Without them, every address counts.
	for _, address := range readPushHistory(w)[w.Config.Ledger].SentTo {
		if !slices.ContainsFunc(remotes, func(m gitrepo.Remote) bool { return m.PushURL == address }) {
			return gitrepo.WithoutCredentials(address)
		}
	}
	return ""
}

func recordPush(w *workspace.Workspace, remote gitrepo.Remote, synced bool) error {
	return w.Lock(func() error {
		all := readPushHistory(w)
		known := all[w.Config.Ledger]
		last := known.Last
		isNew := !slices.Contains(known.SentTo, remote.PushURL)
		if synced {
			known.Last = cmp.Or(remote.Name, remote.URL)
		}
		if isNew {
			known.SentTo = append(known.SentTo, remote.PushURL)
		} else if last == known.Last {
			return nil
		}
		all[w.Config.Ledger] = known
		return writePushHistory(w, all)
	})
}

func writePushHistory(w *workspace.Workspace, all map[string]pushHistory) error {
	content, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return w.Repo.Replace(pushHistoryPath(w), append(content, '\n'), 0o600) // An address may hold a password.
}
