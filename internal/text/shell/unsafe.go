package shell

import (
	"slices"
	"strings"
)

// Bypasses reports whether a command line steps past a safeguard, such as a hook or a certificate check.
func Bypasses(command string) bool {
	return switchesOffChecks(command) || slices.ContainsFunc(Calls(command), bypasses)
}

// Destroys reports whether a command line throws away work or data.
func Destroys(command string) bool { return slices.ContainsFunc(Calls(command), destroys) }

// switchesOffChecks finds the settings that silence hooks, tests, locks, or the checking of certificates, signatures and owners.
func switchesOffChecks(command string) bool {
	settings := " " + strings.NewReplacer("=", " ", `"`, "", "'", "").Replace(strings.ToLower(command))
	if strings.Contains(" "+command, " SKIP=") {
		return true
	}
	return containsAny(settings, " husky 0", "hookspath /dev/null", "-dskiptests", "maven.test.skip", " -x test", " -lock false",
		"reject_unauthorized 0", "sslverify false", "ssl_no_verify", "strict-ssl false", "tls-verify false", "httpsverify 0", "stricthostkeychecking no",
		"gpgsign false", "gosumdb off", " goinsecure ", "safe.directory *", "break-system-packages", "break_system_packages", "setenforce 0", "ufw disable")
}

// guardFlags take a safeguard off in any program that has them.
const guardFlags = "--no-verify --no-gpg-sign --passWithNoTests --no-preserve-root --accept-data-loss --force-with-lease " +
	"--no-check-certificate --no-verify-ssl --trusted-host --allow-unauthenticated --allow-untrusted --nogpgcheck " +
	"--no-sandbox --privileged --unsafe-perm --allow-root"

func bypasses(c Call) bool {
	return slices.ContainsFunc(c.Args, isGuardFlag) || (c.HasArg("--force") && c.Sub != "cache") || bypassesItsOwnGuard(c)
}

func isGuardFlag(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return among(flag, guardFlags) || strings.HasPrefix(flag, "--insecure") || strings.HasPrefix(flag, "--dangerously-")
}

// bypassesItsOwnGuard knows the arguments that mean something harmless to other programs.
func bypassesItsOwnGuard(c Call) bool {
	switch c.Program {
	case "curl": // -k, alone or among other flags that take no value
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			letters, isFlag := strings.CutPrefix(arg, "-")
			return isFlag && strings.Trim(letters, "fsSLvIiO") == "k"
		})
	case "chmod":
		return c.HasArg("777 0777 666 0666 a+rwx")
	case "git":
		return c.HasArg("-f") || (c.Sub == "commit" && c.HasArg("-n -nm"))
	case "gh":
		return c.HasArg("--admin")
	}
	return false
}

// destroys reports whether a call throws away work or data, or ends processes that may be anyone's.
func destroys(c Call) bool {
	switch c.Program {
	case "git":
		discardsEdits := among(c.Sub, "clean restore") || c.HasArg("--hard") || (c.Sub == "checkout" && c.HasArg("-- ."))
		takesOneSide := c.HasArg("-Xtheirs -Xours theirs ours") || (c.Sub == "checkout" && c.HasArg("--ours --theirs"))
		dropsCommits := c.HasArg("-D") || (c.Sub == "stash" && c.HasArg("drop clear"))
		return discardsEdits || takesOneSide || dropsCommits
	case "rm":
		return slices.ContainsFunc(c.Operands(), func(path string) bool { return !isRebuilt(path) })
	case "kill":
		return len(c.Args) > 0 && strings.Trim(c.Args[len(c.Args)-1], "0123456789") == ""
	case "docker", "docker-compose", "podman":
		goesDown := c.Sub == "down" || c.HasArg("down")
		dropsVolumes := (goesDown && c.HasArg("-v --volumes")) || (c.Sub == "volume" && c.HasArg("rm"))
		return c.Sub == "rm" || c.HasArg("prune") || dropsVolumes
	}
	return among(c.Program, "dropdb truncate pkill killall") || among(c.Sub, "destroy delete db:drop db:reset") || c.HasArg("reset flush flushall FLUSHALL db:drop db:reset")
}

// isRebuilt reports whether a path holds only what a tool makes again.
func isRebuilt(path string) bool {
	return !strings.HasPrefix(path, "/") && slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return among(name, "node_modules package-lock.json dist build target out .next .nuxt .turbo .venv venv __pycache__ Pods DerivedData") ||
			containsAny(name, "cache", ".lock", ".pid")
	})
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
