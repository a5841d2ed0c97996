package failure

import (
	"strings"
	"sync"
)

const (
	unclassified    = "runtime.error"
	nothingToCommit = "nothing to commit|no changes added to commit|nothing added to commit"
)

// symptoms gives the label for a phrase. The first match wins.
var symptoms = [...]struct{ label, phrases string }{
	{"auth.key-rejected", "permission denied (publickey|host key verification failed"},
	{"auth.token-expired", "token expired|token has expired|expired token"},
	{"auth.missing-scope", "insufficient scope|missing scope|required scope"},
	{"auth.unauthorized", "unauthorized|authentication failed|bad credentials|invalid api key|error: 401|could not read username"},
	{"auth.forbidden", "403 forbidden|403: forbidden|error: 403"},
	{"api.rate-limit", "rate limit|too many requests|error: 429"},
	{"api.missing-endpoint", "404 not found|404: not found|error: 404"},
	{"api.server-error", "internal server error|bad gateway|service unavailable|returned error: 5"},
	{"net.address-in-use", "address already in use|eaddrinuse|port is already allocated"},
	{"net.connection-refused", "connection refused|econnrefused|couldn't connect to server|could not connect to server"},
	{"net.connection-reset", "connection reset|econnreset|empty reply from server"},
	{"net.dns-failure", "could not resolve host|name or service not known| enotfound|name resolution|no such host"},
	{"net.tls-error", "certificate verify failed|ssl certificate problem|self-signed certificate|x509:"},
	{"net.timeout", "timed out|etimedout|deadline exceeded"},
	{"vcs.not-a-repository", "not a git repository"},
	{"vcs.no-upstream", "has no upstream branch|no tracking information"},
	{"vcs.merge-conflict", "conflict (|unmerged files|resolve your current index"},
	{"vcs.diverged", "unrelated histories|divergent branches|not possible to fast-forward"},
	{"vcs.unknown-ref", "did not match any file|unknown revision|invalid reference|src refspec|couldn't find remote ref"},
	{"vcs.nothing-to-commit", nothingToCommit},
	{"vcs.locked", "index.lock"},
	{"vcs.dirty-tree", "would be overwritten by|you have unstaged changes"},
	{"vcs.ignored-path", "paths are ignored by"},
	{"fs.permission-denied", "permission denied|eacces|operation not permitted|read-only file system"},
	{"fs.no-such-file", "no such file|enoent|file does not exist|filenotfound|nosuchfile"},
	{"fs.already-exists", "file exists|eexist|directory not empty"},
	{"fs.wrong-type", "is a directory|not a directory|eisdir"},
	{"fs.disk-full", "no space left|enospc|quota exceeded"},
	{"fs.bad-archive", "not in gzip format|unexpected eof in archive|not look like a tar|end-of-central-directory"},
	{"deps.version-conflict", "eresolve|conflicting dependencies|resolutionimpossible|version solving failed"},
	{"deps.unsupported-protocol", "eunsupportedprotocol"},
	{"deps.externally-managed", "externally-managed-environment"},
	{"deps.import-error", "importerror|classnotfound|noclassdeffound"},
	{"config.invalid-json", "jsondecodeerror|not valid json|in json at|of json input|ejsonparse|invalid json"},
	{"config.invalid-yaml", "mapping values are not allowed|scannererror|yamlexception|while scanning"},
	{"config.missing-env", "environment variable not|missing environment variable|environment variable is not"},
	{"config.missing-manifest", "go.mod file not found|no makefile found|could not find `cargo.toml`|no pom in this"},
	{"build.missing-target", "no rule to make target"},
	{"build.syntax-error", "missing separator"},
	{"build.type-error", "mismatched types|incompatible types|is not assignable to|cannot use "},
	{"shell.invalid-option", "unknown option|unrecognized option|invalid option|illegal option|unknown flag|unrecognized arguments"},
	{"runtime.out-of-memory", "out of memory|memoryerror|cannot allocate memory"},
	{"runtime.crash", "segmentation fault|core dumped"},
}

type symptom struct {
	phrase, label string
	pairs         pairs
}

// symptomPhrases is split once, because most lines of output are checked against it.
var symptomPhrases = sync.OnceValue(func() []symptom {
	var all []symptom
	for _, s := range symptoms {
		for phrase := range strings.SplitSeq(s.phrases, "|") {
			all = append(all, symptom{phrase, s.label, pairsOf(phrase)})
		}
	}
	return all
})

func symptomOf(folded string) string {
	present := pairsOf(folded)
	for _, s := range symptomPhrases() {
		if present.hasAll(s.pairs) && strings.Contains(folded, s.phrase) {
			return s.label
		}
	}
	return ""
}

func labelOf(d diagnostic) string {
	symptom := symptomOf(lower(d.reporter) + " " + d.folded)
	switch {
	case d.reporter == "SyntaxError" && symptom != "config.invalid-json", d.reporter == "IndentationError":
		return "runtime.syntax-error"
	case symptom != "":
		return symptom
	case d.reporter == "TypeError":
		return "runtime.type-error"
	case d.reporter == "NameError", d.reporter == "ReferenceError":
		return "runtime.undefined-name"
	case isAssertion(d):
		return "runtime.test-failure"
	case d.reporter == shellReporter && strings.Contains(d.folded, "syntax error"):
		return "shell.syntax-error"
	case strings.HasPrefix(d.shown, "fatal: "):
		return "vcs.fatal-error"
	case d.located && d.reporter == "" && d.rank == rankReported, strings.HasPrefix(d.shown, "error[E"):
		return "build.compile-error"
	}
	return unclassified
}

// isSystemError reports whether s is just an operating system's error string.
func isSystemError(s string) bool {
	return equalsAny(s, "no such file or directory|permission denied|is a directory|not a directory|file exists|"+
		"operation not permitted|connection refused|no space left on device|timed out")
}

// GenericKey reports whether a pattern key only means "unclassified", so that
// entries which share it have nothing in common.
func GenericKey(key string) bool {
	key = strings.ReplaceAll(strings.Trim(strings.ToLower(key), " \t`'\"()[]<>-—?.*"), "_", "-")
	return key == "" || (among(key[strings.LastIndexByte(key, '.')+1:],
		"error errors failure failed fail exception unknown unclassified uncategorized generic general misc other none null nil "+
			"n/a na tbd todo symptom nonzero-exit non-zero-exit exit-code command-failed npm-error fatal-error python-exception") &&
		strings.Count(key, ".") <= 1)
}
