package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// servedPage is a running `hone ui`.
type servedPage struct {
	t           *testing.T
	url, origin string
}

func (s *sandbox) servePage() servedPage {
	s.t.Helper()
	server := s.command(binary, "ui", "--json")
	stdout, err := server.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, server.Start())
	s.t.Cleanup(func() {
		if server.Process.Signal(os.Interrupt) != nil {
			_ = server.Process.Kill() // Windows has no Ctrl-C to send.
			return
		}
		assert.NoError(s.t, server.Wait(), "Ctrl-C must end the page cleanly")
	})
	var started struct{ URL string }
	require.NoError(s.t, json.NewDecoder(stdout).Decode(&started))
	address, err := url.Parse(started.URL)
	require.NoError(s.t, err)
	require.Equal(s.t, "127.0.0.1", address.Hostname())
	return servedPage{s.t, started.URL, "http://" + address.Host}
}

// send gets an address or, given a form, posts it as the page would. alter may change the request first.
func (p servedPage) send(address string, form url.Values, alter func(*http.Request)) (status int, body string) {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, address, strings.NewReader(form.Encode()))
	require.NoError(p.t, err)
	if form != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Origin", p.origin)
	}
	if alter != nil {
		alter(request)
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	require.NoError(p.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	return response.StatusCode, string(content)
}

// get returns a page, which must be there.
func (p servedPage) get(path string) string {
	p.t.Helper()
	status, body := p.send(p.url+path, nil, nil)
	require.Equal(p.t, http.StatusOK, status, "%s: %s", path, body)
	return body
}

// browserTab drives headless Chromium.
type browserTab struct {
	t   *testing.T
	ctx context.Context
}

// openBrowser starts a browser that can reach only loopback, or skips the test.
func openBrowser(t *testing.T) browserTab {
	t.Helper()
	program := os.Getenv("HONE_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		found, _ := exec.LookPath(name)
		program = cmp.Or(program, found)
	}
	if program == "" {
		t.Skip("the page is not tested in a browser: install Chromium, or set HONE_BROWSER to its path")
	}
	// The defaults turn background networking and sync off, and the sandbox too if this is root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("hide-scrollbars", true),
		chromedp.Env("HOME="+t.TempDir()), chromedp.WSURLReadTimeout(2*time.Minute))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		closeTab()
		stopBrowser()
	})
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1200, 800)), "start %s", program)
	return browserTab{t, ctx}
}

func inTab[T any](b browserTab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return value
}

// load takes a step that leads to another page, waits for that, and returns its status.
func (b browserTab) load(step chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, step)
	require.NoError(b.t, err)
	return int(response.Status)
}

func (b browserTab) visit(address string) int {
	b.t.Helper()
	return b.load(chromedp.Navigate(address))
}

func (b browserTab) follow(selector string) int {
	b.t.Helper()
	b.skipWait()
	return b.load(chromedp.Click(chromedp.CSS(selector)))
}

// click clicks on something that stays on the page.
func (b browserTab) click(selector string) {
	b.t.Helper()
	b.skipWait()
	inTab(b, chromedp.Click(chromedp.CSS(selector)))
}

// skipWait ends the moment for which a new page's buttons take no click.
func (b browserTab) skipWait() {
	b.t.Helper()
	require.True(b.t, b.holds(`document.getAnimations().forEach(animation => animation.finish()) ?? true`))
}

// fill replaces the content of a field.
func (b browserTab) fill(selector, value string) {
	b.t.Helper()
	inTab(b, chromedp.SetValue(chromedp.CSS(selector), value))
}

// press types as a keyboard does. chromedp.KeyEvent would enter a character even if the page had used its key.
func (b browserTab) press(keys string) {
	b.t.Helper()
	for _, key := range strings.Split(keys, "") {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})
		require.NoError(b.t, err)
	}
}

// text is what a person sees in an element.
func (b browserTab) text(selector string) string {
	b.t.Helper()
	return inTab(b, chromedp.Evaluate[string]("document.querySelector(`"+selector+"`)?.innerText ?? ''"))
}

func (b browserTab) holds(condition string) bool {
	b.t.Helper()
	return inTab(b, chromedp.Evaluate[bool](condition))
}
