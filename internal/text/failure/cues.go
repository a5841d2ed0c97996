package failure

import (
	"slices"
	"strings"
)

func isWarning(folded string) bool {
	if !containsAny(folded, "warn|deprecat") {
		return false
	}
	warning := strings.Index(folded, "warn")
	if err := strings.Index(folded, "error"); err >= 0 && (warning < 0 || err < warning) {
		return false
	}
	return containsAny(folded, "warning:|warning]|warn]|warn:|warn |deprecation:") || strings.HasPrefix(folded, "warning")
}

// isSummary matches what a wrapper prints after the real error, or ahead of it.
func isSummary(folded string) bool {
	return folded == "fail" || startsAny(folded, "command failed|command exited|exit status|exit code|process exited|process completed|lifecycle script|"+
		"elifecycle|code elifecycle|code 1|code 2|errno |syscall |path /|location /|workspace |command sh|a complete log|"+
		"compilation error|compilation terminated|build failure|could not compile|aborting due|failed to push some|"+
		"could not read from remote|subprocess-exited|child returned status|error is not recoverable|exiting with failure|"+
		"test failed|failed (|failed to import test module|fail\t|not ok |--- fail|ld returned|linker command failed|"+
		"linking with|automatic merge failed|could not apply|unhandled 'error' event") ||
		containsAny(folded, "returned non-zero exit|did not complete successfully|] error ") ||
		(strings.HasPrefix(folded, "test") && strings.HasSuffix(folded, ")") && strings.Count(folded, " ") == 1) // unittest's heading
}

// hasFailureWord skips paths: a folder may well be named errors.
func hasFailureWord(folded string) bool {
	if strings.Contains(folded, "/") {
		words := slices.DeleteFunc(strings.Split(folded, " "), func(word string) bool { return strings.Contains(word, "/") })
		folded = strings.Join(words, " ") + " "
	}
	return containsAny(folded, "error|fail|cannot|can't|could not|couldn't|unable|invalid|not |n't |no |unknown|unrecogni|"+
		"missing|denied|refus|unexpected|unterminated|unmatched|illegal|bad |undefined|unsupported|expected|required|"+
		"requires|must |too many|too long|abort|corrupt|exceed|already|ambiguous|omitting|unbound|错误|失败|无法|找不到")
}

// isSentence tells a person's account of a failure from a program's message.
func isSentence(folded string) bool {
	return containsAny(" "+folded, " i | we | my | because | when | was | were | so | seems | kept | again")
}

// errorCode returns the first word like ENOENT or ERR_PNPM_NO_LOCKFILE.
func errorCode(message string) string {
	for field := range strings.FieldsSeq(message) {
		word := trimPunctuation(field)
		if len(word) < 4 || word[0] != 'E' || !consistsOf(word, capitals+digits+"_") {
			continue
		}
		if consistsOf(word[1:], digits) || startsAny(word, "ERR_|EAI_|ENO|EACCES|EPERM|EEXIST|EADDR|ECONN|ETIMEDOUT|EISDIR|EMFILE|EPIPE|EBUSY|"+
			"EROFS|EINVAL|EHOST|ENET|ERESOLVE|ETARGET|EUNSUPPORTED|EJSON|EINTEGRITY|EBAD|EUSAGE|ENEEDAUTH|EOTP|EOVERRIDE") {
			return word
		}
	}
	return ""
}
