package procedure

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichStepsAreHazardous(t *testing.T) {
	for text, want := range map[string]Hazard{
		"rm -rf uploads":                             Deletes,
		"rsync -a --delete site/ web:/srv/site":      Deletes,
		"ssh web 'docker compose down -v'":           Deletes,
		"gh pr merge 12 --squash --delete-branch":    Deletes,
		"Delete the old bucket in the console":       Deletes,
		"git commit --no-verify -m wip":              Bypasses,
		"`wrap git push -f origin main`":             Bypasses,
		"Commit with `--no-verify`":                  Bypasses,
		"npm publish --access public":                Deploys,
		"npm run deploy:prod":                        Deploys,
		"./scripts/deploy-site.sh":                   Deploys,
		"kubectl apply -f shop.yaml":                 Deploys,
		"scp site.tar web:/srv":                      Deploys,
		"Push the tag: `git push origin v<version>`": Deploys,
		"Then run `gh release create <tag>`":         Deploys,
		"部署到生产环境":                                    Deploys,
		"npm publish --dry-run":                      "",
		"gh release list":                            "",
		"kubectl rollout status deployment/shop":     "",
		"git push origin vendor-update":              "",
		`git commit -m "delete the deploy script"`:   "",
		"cargo build --release":                      "",
		"grep -r deploy docs":                        "",
		"Add the release to `CHANGELOG.md`":          "",
	} {
		assert.Equal(t, want, StepOf(text).Hazard(), text)
	}
}

func TestWhichNumberedListsAreProcedures(t *testing.T) {
	const prose = "1. Open the panel\n2. Pick the site\n3. Renew it\n"
	for text, want := range map[string]int{
		"## How to renew\n" + prose: 1,
		"## 部署步骤\n" + prose:         1,
		"## Findings\n" + prose:     0,
		"## Next steps\n" + prose:   0,
		"## Backup\n1. Run `pg_dump shop`\n2. Run `gzip shop.sql`\n3. Tell the team\n":                           1,
		"## Site\n### 1. Build\n```sh\n# quick\nmake site\n```\n### 2. Copy\n```sh\nmake copy\n```\n### 3. Look": 1,
		"## Steps\n1. One\n2. Two\n":      0,
		"## Steps\n```\n" + prose + "```": 0,
	} {
		assert.Len(t, ListedIn(text), want, text)
	}
}
