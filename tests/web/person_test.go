package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/browser"
	"lowtide/tests/rig"
)

// person has a Chromium of their own, which reaches loopback alone. An error in its console fails the test.
type person struct {
	*testing.T
	tab  context.Context
	site string

	mutex  sync.Mutex
	errors []string
	// excused is text of the console errors that the test means to cause.
	excused string
}

func newPerson(t *testing.T, address string) *person {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	tab, stop, err := browser.Start(ctx, browser.Options{More: []chromedp.ExecAllocatorOption{
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WindowSize(1280, 900), chromedp.StartTimeout(2 * time.Minute),
	}})
	require.NoError(t, err)
	p := &person{T: t, tab: tab, site: address}
	console := chromedp.Console(tab)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			p.mutex.Lock()
			if (message.Type == chromedp.ConsoleError || message.IsException()) && (p.excused == "" || !strings.Contains(message.Text+message.URL, p.excused)) {
				p.errors = append(p.errors, message.Text+" "+message.URL)
			}
			p.mutex.Unlock()
		}
	})
	t.Cleanup(func() {
		stop()
		listening.Wait()
		assert.Empty(t, p.errors, "console errors")
	})
	return p
}

func (p *person) excuse(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.excused = text
}

func (p *person) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	require.NoError(p, chromedp.Do(p.tab, steps...))
}

// read evaluates JavaScript, in which each %s stands for the next argument as a string.
func read[T any](t require.TestingT, p *person, code string, args ...string) T {
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	if len(args) > 0 {
		code = fmt.Sprintf(code, quoted...)
	}
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[T](code, chromedp.EvalAwaitPromise))
	require.NoError(t, err, code[:min(len(code), 300)])
	return value
}

func (p *person) open(path string) {
	p.Helper()
	p.do(chromedp.Navigate(p.site + path))
}

func (p *person) text(t require.TestingT, selector string) string {
	return read[string](t, p, `[...document.querySelectorAll(%s)].map(e => e.innerText).join("\n")`, selector)
}

func (p *person) count(selector string) int {
	return read[int](p, p, `document.querySelectorAll(%s).length`, selector)
}

// sees waits until the parts of the page that a selector chooses have some text.
func (p *person) sees(selector, text string) {
	p.Helper()
	rig.Eventually(p.T, func(t *assert.CollectT) { assert.Contains(t, p.text(t, selector), text) })
}

// finds opens a page until it has some text.
func (p *person) finds(path, selector, text string) {
	p.Helper()
	rig.Eventually(p.T, func(t *assert.CollectT) {
		require.NoError(t, chromedp.Do(p.tab, chromedp.Navigate(p.site+path)))
		assert.Contains(t, p.text(t, selector), text)
	})
}

// point returns the middle of the first element that a selector chooses and that has some text.
func (p *person) point(selector, text string) (x, y float64) {
	p.Helper()
	at := read[[]float64](p, p, `(() => {
		const found = [...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s));
		found.scrollIntoView({block: "center"});
		const box = found.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`, selector, text)
	return at[0], at[1]
}

func (p *person) click(selector, text string) {
	p.Helper()
	p.do(chromedp.MouseClickXY(p.point(selector, text)))
}

// follow clicks a link or a button, and waits for the page that it leads to.
func (p *person) follow(text string) {
	p.Helper()
	p.leave(func() { p.click("a, button", text) })
}

// press types a key that leads to another page.
func (p *person) press(key string) {
	p.Helper()
	p.leave(func() { p.do(chromedp.KeyEvent(key)) })
}

func (p *person) leave(action func()) {
	p.Helper()
	read[bool](p, p, `window.left = true`)
	action()
	rig.Eventually(p.T, func(t *assert.CollectT) {
		assert.True(t, read[bool](t, p, `!window.left && document.readyState === "complete"`))
	})
}

func (p *person) fill(name, text string) {
	p.Helper()
	read[bool](p, p, `(field => { field.value = ""; field.focus(); return true })(document.querySelector(%s))`, "[name="+name+"]:not([type=hidden])")
	p.do(chromedp.KeyEvent(text))
}

func (p *person) signIn(secret string) {
	p.open("/operator")
	p.audit()
	p.fill("secret", secret)
	p.press("\r")
}

// audit has axe-core look at the page in light on a desktop and in dark on a phone, where it must also fit.
func (p *person) audit() {
	p.Helper()
	for _, look := range []struct {
		scheme string
		width  int64
	}{{"dark", 360}, {"light", 1280}} {
		_, err := chromedp.Call(p.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: look.scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		require.NoError(p, err)
		p.do(chromedp.EmulateViewport(look.width, 900))
		where := read[string](p, p, `location.pathname`) + " in " + look.scheme
		assert.Empty(p, p.findings(), where)
		assert.LessOrEqual(p, read[int64](p, p, `document.documentElement.scrollWidth`), look.width, where)
	}
}

// findings are axe-core's serious ones.
func (p *person) findings() []string {
	if !read[bool](p, p, `"axe" in window`) {
		source, err := axe()
		require.NoError(p, err)
		read[bool](p, p, string(source)+";true")
	}
	return read[[]string](p, p, `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
		.filter(v => ["serious", "critical"].includes(v.impact)).flatMap(v => v.nodes.map(n => v.id + ": " + n.html + n.failureSummary)))`)
}

func (p *person) withoutScripts() {
	_, err := chromedp.Call(p.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(p, err)
}

func TestTheAuditAndTheConsoleSeeAFault(t *testing.T) {
	t.Parallel()
	p := newPerson(t, site())
	p.open("/sign-in")
	read[bool](p, p, `document.querySelector("h1").style.color = "#eee"; document.body.setAttribute("style", "color: #eee"); true`)
	assert.Contains(t, strings.Join(p.findings(), ""), "color-contrast")
	rig.Eventually(t, func(t *assert.CollectT) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		require.Contains(t, strings.Join(p.errors, ""), "Content Security Policy")
		p.errors = nil
	})
}
