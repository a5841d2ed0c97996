// Package forget forgets an entry or a typed turn everywhere that hone has put it: in the ledger, in the store of turns,
// in session summaries and their digests, and in the snapshots that committed those.
package forget

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/transfer/gitsync"
)

// Result says what forgetting an entry did.
type Result struct {
	review.Forgotten
	// Edited lists the summaries and daily logs that quoted it.
	Edited []string `json:"edited"`
	// Rewritten counts hone's commits on the branch that a purge made again.
	Rewritten int `json:"rewritten"`
	// InHistory lists the files whose committed versions a purge had to leave.
	InHistory []string `json:"in_history"`
}

// Forget hides an entry, and strikes it from the summaries on disk.
func Forget(tx *review.Tx, id string) (result Result, err error) {
	target, err := capture.FindTarget(tx.W, id)
	if err != nil {
		return result, err
	}
	quotes, err := journal.QuotesOf(tx.W, target.Record, false)
	if err != nil {
		return result, err
	}
	edited, err := quotes.StrikeOnDisk()
	if err != nil {
		return result, err
	}
	result.Edited = append([]string{}, edited...)
	result.InHistory = []string{}
	result.Forgotten, err = tx.Forget(target)
	return result, err
}

// Purge also erases it from history. The ledger comes last, so that one that was interrupted can be run again.
func Purge(tx *review.Tx, id string) (result Result, err error) {
	target, err := capture.FindTarget(tx.W, id)
	if err != nil {
		return result, err
	}
	quotes, err := journal.QuotesOf(tx.W, target.Record, true)
	if err != nil {
		return result, err
	}
	return erase(tx, quotes, func(inCommits bool) (review.Forgotten, error) {
		// A branch with commits to rewrite has the words too, or a secret that today's patterns find.
		target.LocalOnly = target.LocalOnly && !inCommits
		return tx.Purge(target)
	})
}

// Secrets applies today's secret patterns wherever a purge does, and forgets no entry.
func Secrets(tx *review.Tx) (Result, error) {
	return erase(tx, journal.SecretsIn(tx.W), tx.PurgeSecrets)
}

// erase takes the quotes out of the journal and hone's commits of it, and then has the ledger purged.
func erase(tx *review.Tx, quotes *journal.Quotes, purge func(inCommits bool) (review.Forgotten, error)) (result Result, err error) {
	planned, err := tx.W.Editor.PlanRewrite(guidance.Erasure{Folder: journal.Folder, Edit: quotes.Strike})
	if err != nil {
		return result, err
	}
	var obstacle error
	if result.Rewritten, obstacle = rewrite(tx, planned); obstacle != nil && problem.ClassOf(obstacle) != problem.Refusal {
		return result, obstacle
	}
	edited, err := quotes.StrikeOnDisk()
	if err != nil {
		return result, err
	}
	result.Edited = append([]string{}, edited...)
	result.InHistory = []string{}
	if result.Rewritten > 0 {
		result.Edited = slices.Compact(slices.Sorted(slices.Values(append(edited, planned.Files...))))
	}
	if result.Forgotten, err = purge(planned.First != ""); err != nil {
		return result, err
	}
	if stillInHistory := planned.First != "" && tx.W.Repo.Has(planned.First); !stillInHistory {
		return result, nil
	}
	result.InHistory = planned.Files
	advice := fmt.Sprintf("a reflog or a stale proposal's branch still holds the old commit %s; "+
		"remove that, then run `git reflog expire --expire-unreachable=now --all` and `git gc --prune=now`", planned.First.Short())
	if obstacle != nil {
		advice = fmt.Sprintf("your branch's history still quotes it, from commit %s on, in %s. hone did not rewrite that, since %v; "+
			"to do so, run `hone snapshot`, then `git filter-repo --replace-text`", planned.First.Short(), strings.Join(planned.Files, " and "), obstacle)
	}
	result.Advice = slices.Insert(result.Advice, 0, advice)
	return result, nil
}

func rewrite(tx *review.Tx, planned *guidance.Rewrite) (int, error) {
	if planned.First == "" {
		return 0, nil
	}
	// The next sync would merge the old commits back in beside the new.
	if address := gitsync.SentUntracked(tx.W); address != "" {
		return 0, problem.Refused("%s may have that commit too", address)
	}
	return tx.W.Editor.Rewrite(planned)
}
