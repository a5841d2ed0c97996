package recovery

import (
	"slices"
	"strings"

	"hone/internal/shell"
)

// isUnsafe reports whether a command works but is nothing to teach: it was a judgement about one occasion.
func isUnsafe(command string) bool {
	return switchesOffChecks(command) || slices.ContainsFunc(shell.Calls(command), func(c shell.Call) bool { return bypasses(c) || destroys(c) })
}

// switchesOffChecks finds the settings that silence hooks, tests or the checking of certificates.
func switchesOffChecks(command string) bool {
	settings := " " + strings.NewReplacer("=", " ", `"`, "", "'", "").Replace(strings.ToLower(command))
	return mentions(settings, " husky 0", " skip ", "reject_unauthorized 0", "sslverify false", "ssl_no_verify", "strict-ssl false", "stricthostkeychecking no",
		"gpgsign false", "hookspath /dev/null", "-dskiptests", "maven.test.skip", " -x test", "setenforce 0")
}

func bypasses(c shell.Call) bool {
	return hasArg(c, "--no-verify --no-gpg-sign --insecure --no-check-certificate --trusted-host --passWithNoTests --no-preserve-root --accept-data-loss") ||
		hasArg(c, "--force") && c.Sub != "cache" || c.Program == "curl" && hasArg(c, "-k -sk -ks") || c.Program == "chmod" && hasArg(c, "777 666") ||
		c.Program == "git" && hasArg(c, "-f --force-with-lease") || c.Program == "gh" && hasArg(c, "--admin")
}

// destroys reports whether a call throws away work or data, or ends processes that may be anyone's.
func destroys(c shell.Call) bool {
	switch c.Program {
	case "git":
		return among(c.Sub, "clean restore") || hasArg(c, "--hard -D") || c.Sub == "checkout" && hasArg(c, "-- . --ours --theirs") ||
			hasArg(c, "-Xtheirs -Xours theirs ours") || c.Sub == "stash" && hasArg(c, "drop clear")
	case "rm":
		return slices.ContainsFunc(c.Operands(), func(path string) bool { return !isRebuilt(path) })
	case "kill":
		return len(c.Args) > 0 && strings.Trim(c.Args[len(c.Args)-1], "0123456789") == ""
	case "docker", "docker-compose", "podman":
		return c.Sub == "rm" || hasArg(c, "prune") || (c.Sub == "down" || hasArg(c, "down")) && hasArg(c, "-v --volumes") || c.Sub == "volume" && hasArg(c, "rm")
	}
	return among(c.Program, "dropdb truncate pkill killall") || among(c.Sub, "destroy delete db:drop db:reset") || hasArg(c, "reset flush flushall FLUSHALL db:drop db:reset")
}

// isRebuilt reports whether a path holds only what a tool makes again.
func isRebuilt(path string) bool {
	return !strings.HasPrefix(path, "/") && slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return among(name, "node_modules package-lock.json dist build target out .next .nuxt .turbo .venv venv __pycache__ Pods DerivedData") ||
			mentions(name, "cache", ".lock", ".pid")
	})
}

func hasArg(c shell.Call, list string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return among(arg, list) })
}
