package skilldoc

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEditingASectionLeavesTheRestAsWritten(t *testing.T) {
	const head = "---\nname:   deploy   # mine\ndescription: >\n  Deploy it.\nmetadata: {openclaw: {requires: {bins: [kubectl]}}}\n---\n"
	const steps = "# Deploy\n\n```sh\n## Pitfalls\n```\n"
	doc := Parse(head + steps + "\n## Verification\nLook.")
	assert.Equal(t, "Deploy it.", doc.Description)
	assert.Empty(t, doc.Problems("deploy"))
	assert.Equal(t, head+steps+"\n## Verification\nLook.", doc.String())

	doc.AddItems(Pitfalls, "One.", "Two.", "One.")
	assert.Equal(t, head+steps+"\n## Pitfalls\n\n- One.\n- Two.\n\n## Verification\nLook.", doc.String())

	doc.SetAutoTrigger(false)
	again := Parse(doc.String())
	assert.False(t, again.AutoTrigger())
	assert.Equal(t, doc.Metadata["openclaw"], again.Metadata["openclaw"])
}

func TestConformMovesOtherKeysIntoMetadata(t *testing.T) {
	doc := Parse("---\nname: x\ndescription: d\ntriggers: [ship it, 部署]\nversion: 1.0\n---\nBody\n")
	doc.Conform()
	assert.Equal(t, "---\nname: x\ndescription: d\nmetadata:\n  triggers: ship it; 部署\n  version: \"1.0\"\n---\nBody\n", doc.String())

	assert.Equal(t, "x", Parse("\n--- \nname:\u00a0x \n--- \nBody\n").Name)
	loose := Parse("---\nname: x\nsource: auto: pattern a.b\ndescription: Use: now\n---\nBody\n")
	assert.Equal(t, "Use: now", loose.Description)
}

func TestProblemsAndSlugs(t *testing.T) {
	assert.Equal(t, "No front matter.\n", Parse("No front matter.\n").String())
	assert.Len(t, Parse("No front matter.\n").Problems("x"), 2)
	assert.Len(t, Parse("---\nname: My--Skill\ndescription: d\n---").Problems("My--Skill"), 1)
	assert.Equal(t, "deploy-api", Slug(" ../Deploy  部署 API! "))
	assert.Len(t, Slug(strings.Repeat("abc ", 40)), MaxName-1)
}
