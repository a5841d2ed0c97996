package guard

import "strings"

// This file holds what is known of particular programs. A name is a program with its subcommand, such as "git push".

// longFlag returns the one spelling that a flag is compared in.
func longFlag(name, spelling string) string {
	for pair := range strings.FieldsSeq(flagSpellings(name)) {
		if short, long, _ := strings.Cut(pair, "="); short == spelling {
			return long
		}
	}
	return spelling
}

func flagSpellings(name string) string {
	switch name {
	case "git commit":
		return "-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff -S=--gpg-sign"
	case "git push":
		return "-f=--force -u=--set-upstream -d=--delete -n=--dry-run"
	case "git add":
		return "-A=--all -u=--update -f=--force -p=--patch -i=--interactive -n=--dry-run"
	case "git clean", "git rm", "git checkout", "git worktree":
		return "-f=--force -n=--dry-run"
	case "git rebase":
		return "-i=--interactive"
	case "git tag", "git merge", "git stash":
		return "-m=--message -f=--force -l=--list"
	case "git branch", "git config":
		return "-d=--delete -f=--force -l=--list"
	case "git pull":
		return "-r=--rebase"
	case "gh pr", "gh issue", "gh release":
		return "-t=--title -b=--body -F=--body-file -d=--draft -l=--label -B=--base -a=--assignee -R=--repo -n=--notes"
	case "docker compose":
		return "-v=--volumes -d=--detach"
	}
	switch program, _, _ := strings.Cut(name, " "); program {
	case "rm":
		return "-r=--recursive -R=--recursive -f=--force"
	case "sed":
		return "-i=--in-place -e=--expression -f=--file"
	case "npm", "pnpm", "yarn", "bun":
		return "-g=--global -D=--save-dev"
	case "cargo":
		return "-r=--release -p=--package"
	case "jest", "vitest":
		return "-u=--update --updateSnapshot=--update"
	case "curl":
		return "-k=--insecure -X=--request"
	case "kubectl", "helm":
		return "-n=--namespace"
	}
	return ""
}

// takesValue reports whether the word after a flag is certainly its value.
func takesValue(name, spelling string) bool {
	program, sub, _ := strings.Cut(name, " ")
	return among(spelling, "--message --title --body --grep --search --filter --author") || among(spelling, valueFlags(program, sub))
}

func valueFlags(program, sub string) string {
	switch program {
	case "git":
		return gitValueFlags(sub)
	case "gh", "glab":
		return "-t -b -F -l -B -H -a -R -n -q -S --body-file --label --base --head --repo --notes --jq --json --description"
	case "grep", "rg":
		return "-e --regexp -g --glob"
	case "sed":
		return "-e -f --expression --file"
	case "perl":
		return "-e -E"
	case "npm", "pnpm", "yarn", "bun":
		return "-C -F --prefix --dir --cwd --workspace"
	case "docker", "docker-compose", "podman":
		if among(sub, "rm rmi system volume image container logs") {
			return ""
		}
		return "-f --file -p --project-name --env-file --profile -e --name"
	case "kubectl", "helm":
		return "-n --namespace --context"
	case "cargo":
		return "-p --package --bin --features --profile --manifest-path"
	case "make":
		return "-C -f"
	case "pytest":
		return "-k -m"
	case "truncate":
		return "-s"
	}
	return ""
}

func gitValueFlags(sub string) string {
	switch sub {
	case "commit", "tag", "merge", "stash":
		return "-m -F -C -c --file --trailer --date --fixup"
	case "checkout", "switch", "worktree":
		return "-b -B -c -C"
	case "push":
		return "-o --push-option"
	case "log":
		return "-S -G"
	}
	return ""
}

// folderFlags lists the flags that make a program work in another folder.
func folderFlags(program string) string {
	if among(program, "npm pnpm yarn bun make go uv poetry") {
		return "-C --prefix --dir --cwd --directory"
	}
	return ""
}

func hasLongFlagsWithOneDash(program string) bool {
	return among(program, "go find java terraform tofu xcodebuild swift ffmpeg openssl pwsh powershell")
}

// passesFlagsOn reports whether what follows "--" is still flags, for the script that the program runs.
func passesFlagsOn(program string) bool {
	return among(program, "npm pnpm yarn bun cargo mise task just")
}

func hasSecondSubcommand(name string) bool {
	program, sub, _ := strings.Cut(name, " ")
	switch program {
	case "gh", "glab":
		return sub != "api"
	case "git":
		return among(sub, "stash worktree remote submodule")
	case "docker", "podman":
		return among(sub, "compose system volume image container network")
	case "npm", "bun":
		return sub == "run"
	}
	return false
}
