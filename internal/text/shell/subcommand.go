package shell

import "strings"

const toolsWithSubcommands = "git gh glab hg svn jj npm pnpm yarn bun deno corepack nvm pip pipx uv poetry pipenv pdm " +
	"conda mamba micromamba go cargo rustup gem bundle rails composer dotnet swift flutter dart mix " +
	"docker podman docker-compose kubectl helm terraform tofu pulumi aws gcloud az vercel wrangler " +
	"apt apt-get apt-cache apk dnf yum brew snap winget choco systemctl launchctl openssl tmux bazel openclaw hone"

// subcommandIndex returns the position of the subcommand in args, or -1.
func subcommandIndex(program string, args []string) int {
	if !among(program, toolsWithSubcommands) {
		return -1
	}
	i := skipFlags(args, globalValueFlags(program))
	if i < len(args) && strings.HasPrefix(args[i], "+") { // cargo +nightly
		i++
	}
	if i < len(args) && IsPlainWord(args[i]) {
		return i
	}
	return -1
}

// skipFlags returns the position of the first argument that is neither a flag
// nor the value of one of valueFlags.
func skipFlags(args []string, valueFlags string) int {
	i := 0
	for i < len(args) && strings.HasPrefix(args[i], "-") {
		if args[i] == "--" {
			return i + 1
		}
		if among(args[i], valueFlags) {
			i++
		}
		i++
	}
	return min(i, len(args))
}

// globalValueFlags lists the flags that take a value and may precede the subcommand.
func globalValueFlags(program string) string {
	switch program {
	case "git":
		return "-C -c --git-dir --work-tree --namespace"
	case "npm":
		return "--prefix -C -w --workspace --registry --loglevel --cache"
	case "pnpm", "yarn", "bun":
		return "-C --dir --cwd --filter -F"
	case "docker", "podman":
		return "-H --host -c --context --config -l --log-level"
	case "docker-compose":
		return "-f --file -p --project-name --env-file --profile"
	case "kubectl", "helm":
		return "-n --namespace --context --kube-context --kubeconfig"
	case "aws", "gcloud", "az":
		return "--profile --region --output --endpoint-url --project"
	case "go", "cargo":
		return "-C -Z --config --color"
	case "pip", "uv", "poetry":
		return "-C --python --directory --project --cache-dir --proxy"
	case "apt", "apt-get":
		return "-o -c -t"
	case "gh", "glab", "hg":
		return "-R --repo"
	case "tmux":
		return "-L -S -f"
	}
	return ""
}

func canonicalSub(program, sub string) string {
	switch {
	case among(program, "npm pnpm bun") && sub == "i", program == "npm" && sub == "add":
		return "install"
	case among(program, "npm pnpm") && sub == "run-script", program == "cargo" && sub == "r":
		return "run"
	case among(program, "npm pnpm cargo") && sub == "t":
		return "test"
	case program == "npm" && among(sub, "un rm remove"):
		return "uninstall"
	case program == "cargo" && sub == "b":
		return "build"
	case program == "cargo" && sub == "c":
		return "check"
	}
	return sub
}

// IsPlainWord tells a subcommand from a file name, a variable or prose.
func IsPlainWord(s string) bool {
	return s != "" && s[0] >= 'a' && s[0] <= 'z' && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
}
