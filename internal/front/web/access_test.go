package web

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLaunchLinkLeadsToThePageOnce(t *testing.T) {
	s, err := Listen(0, nil)
	require.NoError(t, err)
	defer s.listener.Close()
	get := func(address string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		s.checkAccess(s.routes()).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		return answer
	}
	assert.NotContains(t, s.LaunchURL(), s.token)
	assert.Equal(t, s.link(), get(s.LaunchURL()).Header().Get("Location"))
	again := get(s.LaunchURL())
	assert.Equal(t, http.StatusForbidden, again.Code)
	assert.Empty(t, again.Header().Get("Location"))

	style := get(s.URL() + "assets/page.css")
	assert.Equal(t, http.StatusOK, style.Code)
	assert.Contains(t, style.Header().Get("Content-Security-Policy"), "default-src 'none'")
}
