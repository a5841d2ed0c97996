package skills_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/store/guidance"
)

const deployFile = "skills/deploy-shop/SKILL.md"

func deploy() skills.Request {
	return skills.Request{
		Name:        "Deploy shop",
		Description: "Deploys the shop to production.",
		Steps:       []string{"docker push shop", "kubectl apply -f shop.yaml"},
	}
}

func propose(e *testreview.Env, request skills.Request) (record *change.Record, err error) {
	err = review.Update(e.W, func(tx *review.Tx) error {
		record, err = skills.New(tx, request)
		return err
	})
	return record, err
}

func install(t *testing.T, e *testreview.Env, request skills.Request) {
	t.Helper()
	record, err := propose(e, request)
	require.NoError(t, err)
	e.Approve(record.ID)
}

func TestASkillIsWrittenOnlyWhenApproved(t *testing.T) {
	e := testreview.New(t)
	record, err := propose(e, deploy())
	require.NoError(t, err)
	_, err = skills.Show(e.View(), "deploy-shop")
	assert.ErrorContains(t, err, "is only proposed")

	e.Approve(record.ID)
	skill, err := skills.Show(e.View(), "dep")
	require.NoError(t, err)
	assert.Empty(t, skill.Problems)
	assert.Contains(t, skill.Text, "1. `docker push shop`\n2. `kubectl apply -f shop.yaml`")
	assert.Contains(t, e.Read("skills/deploy-shop/scripts/run.sh"), "\ndocker push shop\nkubectl apply -f shop.yaml\n")

	_, err = propose(e, deploy())
	assert.ErrorIs(t, err, guidance.ErrNoChange)
}

func TestASimilarSkillIsUpdatedUnlessBothAreWanted(t *testing.T) {
	e := testreview.New(t)
	install(t, e, deploy())
	for keepBoth, want := range map[bool]string{false: deployFile, true: "skills/ship/SKILL.md"} {
		request := deploy()
		request.Name = "ship"
		request.Pitfalls = []string{"Log in to the registry first"}
		request.KeepBoth = keepBoth
		record, err := propose(e, request)
		require.NoError(t, err)
		assert.Equal(t, want, record.Target, "keep both: %v", keepBoth)
	}
}

func TestAnUpdateKeepsTheAuthorsTextAndLineEndings(t *testing.T) {
	e := testreview.New(t)
	const own = "\ufeff---\r\nname: deploy-shop # mine\r\ndescription: Deploys.\r\n---\r\n\r\nAsk first.\r\n"
	e.Commit(deployFile, own)
	install(t, e, skills.Request{Name: "deploy-shop", Pitfalls: []string{"Log in first"}})
	assert.Equal(t, own+"\r\n## Pitfalls\r\n\r\n- Log in first.\r\n", e.Read(deployFile))
}

func TestRequestsThatAreRefused(t *testing.T) {
	e := testreview.New(t)
	for want, request := range map[string]skills.Request{
		"in Latin letters":    {Name: "部署", Steps: []string{"make deploy"}},
		"a name of its own":   {Name: "hone-lessons", Steps: []string{"make deploy"}},
		"has no steps":        {Name: "deploy", Description: "Deploys."},
		"has no description":  {Name: "deploy", Steps: []string{"make deploy"}},
		"has one source":      {Name: "deploy", From: "LRN-1", Session: "chat"},
		"has no instructions": {Document: "---\nname: deploy\ndescription: Deploys.\n---\n"},
	} {
		_, err := propose(e, request)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, e.View().Waiting())
}

func TestUsesAddToTheHighestImportedCount(t *testing.T) {
	e := testreview.New(t)
	install(t, e, deploy())
	var skill *skills.Skill
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		for _, successes := range []int{5, 3, 5} {
			require.NoError(t, skills.CarryOver(tx.W, "deploy-shop", successes, testenv.Now))
		}
		skill, err = skills.Used(tx, "deploy-shop", "chat", true)
		return err
	}))
	assert.Equal(t, "worked 5 of 6 times", skill.Record())
}

func TestRecommend(t *testing.T) {
	all := []*skills.Skill{
		{Name: "backup", Description: "Copies the shop database.", AutoTrigger: true, Usage: skills.Usage{Uses: 2, Successes: 2}},
		{Name: "deploy-shop", Description: "Ships it.", AutoTrigger: true, Triggers: []string{"cut a new release"}},
		{Name: "wipe", Description: "Is used only on request.", Usage: skills.Usage{Uses: 9, Successes: 9}},
		{Name: "migrate", Description: "Mostly fails.", AutoTrigger: true, Usage: skills.Usage{Uses: 4, Successes: 1}},
	}
	for topic, want := range map[string][]string{
		"":                   {"backup"},
		"deploying the shop": {"deploy-shop", "backup"},
		"cut the release":    {"deploy-shop"},
		"release notes":      nil,
		"wipe and migrate":   nil,
	} {
		found := func(s *skills.Skill) bool {
			return strings.Contains(topic, "shop") && strings.Contains(s.Description, "shop")
		}
		var got []string
		for _, skill := range skills.Recommend(all, topic, found) {
			got = append(got, skill.Name)
		}
		assert.Equal(t, want, got, "topic %q", topic)
	}
}
