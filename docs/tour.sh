#!/bin/sh
# Shows hone's main job in a scratch folder, which it then removes. Needs Go and git.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
binary=${HONE_BINARY:-$scratch/hone}
[ -x "$binary" ] || (cd "$(dirname "$0")/.." && go build -o "$binary" ./cmd/hone)

# Nothing outside the scratch folder is touched.
export HOME="$scratch" XDG_CONFIG_HOME="$scratch/.config"
unset HONE_WORKSPACE
mkdir "$scratch/agent" && cd "$scratch/agent"

hone() { printf '\n$ hone %s\n' "$*"; "$binary" "$@"; }

hone init
printf '# Agent instructions\n' >AGENTS.md

for session in monday tuesday wednesday; do
	hone log error "npm cannot install workspace packages" --command "npm install" --fix "pnpm install" --session "$session"
done

hone cycle
hone proposals
hone approve 1
hone why "AGENTS.md:$(grep -n pnpm AGENTS.md | cut -d: -f1)"
hone revert 1 --yes
hone cycle

printf '\n$ git log --oneline\n'
git --no-pager log --oneline
