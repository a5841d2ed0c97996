package preference_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/change"
)

func set(e *testreview.Env, request preference.Request) (update preference.Update, err error) {
	err = review.Update(e.W, func(tx *review.Tx) error {
		update, err = preference.Set(tx, request)
		return err
	})
	return update, err
}

func TestEachUpdateIsACommitThatARevertUndoes(t *testing.T) {
	e := testreview.New(t)
	_, err := set(e, preference.Request{Key: "package_manager", Value: "npm"})
	require.NoError(t, err)
	second, err := set(e, preference.Request{Key: "Package Manager", Value: "yarn"})
	require.NoError(t, err)
	assert.Equal(t, "package_manager", second.Key, "a key keeps its first spelling")
	assert.Equal(t, "npm", second.Previous)
	assert.NotContains(t, e.Read("USER.md"), "npm")

	head := e.Git("rev-parse", "HEAD")
	same, err := set(e, preference.Request{Key: "package_manager", Value: "yarn"})
	require.NoError(t, err)
	assert.True(t, same.Unchanged)
	assert.Equal(t, head, e.Git("rev-parse", "HEAD"))

	e.Revert(second.ID)
	current, err := preference.Get(e.View(), "package_manager", "")
	require.NoError(t, err)
	assert.Equal(t, "npm", current.Value)
	assert.JSONEq(t, `{"package_manager": "npm"}`, e.Read("memory/preferences.json"))
}

func TestEachPersonHasTheirOwnValue(t *testing.T) {
	e := testreview.New(t)
	values := map[string]string{"": "French", "guest": "German"}
	for person, value := range values {
		_, err := set(e, preference.Request{Key: "language", Value: value, Person: person})
		require.NoError(t, err)
	}
	for person, value := range values {
		got, err := preference.Get(e.View(), "language", person)
		require.NoError(t, err)
		assert.Equal(t, value, got.Value, "person %q", person)
	}
	unset := func(tx *review.Tx) error {
		_, err := preference.Unset(tx, preference.Request{Key: "language"})
		return err
	}
	require.NoError(t, review.Update(e.W, unset))
	assert.ErrorContains(t, review.Update(e.W, unset), "language is a preference of guest")
}

func TestValuesThatAreRefused(t *testing.T) {
	e := testreview.New(t)
	for want, request := range map[string]preference.Request{
		"cannot be a key":     {Key: "<!-- hone:end -->", Value: "x"},
		"the value is empty":  {Key: "tone", Value: " \n"},
		"over 500 characters": {Key: "tone", Value: strings.Repeat("x", 501)},
		"looks like a secret": {Key: "password", Value: "hunter2x9"},
	} {
		_, err := set(e, request)
		assert.ErrorContains(t, err, want)
	}
	assert.NoFileExists(t, e.Path("USER.md"))
}

func TestARejectedValueIsProposedAgainOnlyOnNewEvidence(t *testing.T) {
	e := testreview.New(t)
	propose := func(evidence string) (record *change.Record, skipReason string) {
		require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
			request := preference.Request{Key: "units", Value: "metric", Evidence: []string{evidence}}
			record, skipReason, err = preference.Propose(tx, request)
			return err
		}))
		return record, skipReason
	}
	first, _ := propose("LRN-1")
	_, reason := propose("LRN-1")
	assert.Contains(t, reason, "is waiting for review")

	e.Reject(first.ID)
	_, reason = propose("LRN-1")
	assert.Contains(t, reason, "it was decided already")

	second, _ := propose("LRN-2")
	require.NotNil(t, second)
	e.Approve(second.ID)
	_, reason = propose("LRN-3")
	assert.Equal(t, "USER.md says it already", reason)
}
