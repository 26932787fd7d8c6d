package web_test

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/tests/rig"
)

const pageWeightLimit = 150_000

// confirmLink waits for the mail that asks an address to confirm, and returns its link's path.
func confirmLink(t *testing.T, email string) (path string) {
	rig.Eventually(t, func(t *assert.CollectT) {
		files, _ := filepath.Glob(filepath.Join(demo.Data, "mail", "*.eml"))
		for _, file := range files {
			mail, _ := os.ReadFile(file)
			if head, body, _ := strings.Cut(string(mail), "\r\n\r\n"); strings.Contains(head, email) {
				text, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
				path = regexp.MustCompile(`/alerts/confirm/\w+`).FindString(string(text))
			}
		}
		assert.NotEmpty(t, path)
	})
	return path
}

func newAddress() string { return strings.ToLower(rand.Text()[:10]) + "@shoppers.example" }

func TestAShopperFindsADealReadsItsChartAndSetsAnAlert(t *testing.T) {
	t.Parallel()
	p, email := newPerson(t, site()), newAddress()
	p.finds("/", ".shelf h2", "Today’s biggest drops")
	p.audit()
	p.fill("q", "esprsso machine")
	p.press("\r")
	p.sees(".card h3", "Espresso Machine")
	p.fill("max_price", "300")
	p.follow("Apply filters")
	p.follow("Lowest price")
	prices := read[[]float64](p, p, `[...document.querySelectorAll(".card .price b")].map(b => Number(b.innerText.slice(1)))`)
	require.NotEmpty(t, prices)
	assert.IsNonDecreasing(t, prices)
	assert.LessOrEqual(t, prices[len(prices)-1], 300.0)
	p.audit()

	p.follow("Espresso Machine")
	p.finds(read[string](p, p, `location.pathname`), ".legend", "demo-")
	assert.Regexp(t, `price`, p.text(t, ".verdict h2"))
	assert.True(t, read[bool](p, p, `document.querySelector(".product img").decode().then(() => true)`))
	assert.Less(t, read[int](p, p, `performance.getEntries().filter(e => e.initiatorType !== "img").reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)`), pageWeightLimit)
	p.audit()
	x, y := p.point(".canvas", "")
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	p.sees(".readout", "$")
	read[bool](p, p, `document.querySelector(".plot").focus(), true`)
	middle := p.text(t, ".readout")
	p.do(chromedp.KeyEvent(kb.Home))
	assert.NotEqual(t, middle, p.text(t, ".readout"))
	p.follow("Week")
	p.finds(read[string](p, p, `location.pathname + location.search`), ".legend", "demo-")
	assert.Equal(t, 7, read[int](p, p, `(d => Math.round((d.to - d.from) / 864e5))(document.querySelector(".chart").dataset)`))

	p.fill("target_price", "12,50")
	p.fill("email", email)
	p.follow("Alert me by email")
	p.sees(".notice", "open the link")
	p.open(confirmLink(t, email))
	p.audit()
	p.follow("Confirm")
	p.follow("My alerts")
	p.sees(".alerts", "On When it is at or below $12.50")
	p.audit()
	p.follow("Pause")
	p.sees(".alerts", "Paused")
}

func TestAShopperNeedsNoJavaScript(t *testing.T) {
	t.Parallel()
	shop, barcode, email := demo.Shop(t, "US"), rig.Barcode(), newAddress()
	shop.Push("id,title,link,price,gtin\na,Oak Mallet,LINK/a,20.00 USD," + barcode + "\n")
	p := newPerson(t, site())
	p.withoutScripts()
	for _, typed := range []string{barcode[1:], shop.Link("a") + "?utm_source=mail", strings.TrimPrefix(shop.Link("a"), "https://")} {
		p.open("/")
		p.fill("q", typed)
		p.press("\r")
		assert.Equal(t, "Oak Mallet", p.text(t, "h1"), typed)
	}
	p.finds(read[string](p, p, `location.pathname`), ".legend", shop.ID)
	assert.Zero(t, p.count(".readout"), "no script has run")
	assert.Equal(t, "$20.00 plus shipping, cost unknown", strings.Join(strings.Fields(p.text(t, ".total")), " "))
	p.fill("email", email)
	p.follow("Alert me by email")
	p.open(confirmLink(t, email))
	p.follow("Confirm")
	p.sees(".notice", "Confirmed.")
	p.finds("/live", ".ticker", "$")
	p.open("/search?q=" + url.QueryEscape(shop.Link("unknown")))
	p.sees("h1", "We do not follow that page yet")
}

func subscription(t *testing.T, endpoint string) string {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	return fmt.Sprintf(`{"endpoint": %q, "keys": {"p256dh": %q, "auth": %q}}`, endpoint, encode(key.PublicKey().Bytes()), encode([]byte(rand.Text()[:16])))
}

// Chromium cannot subscribe without its maker's service, so that one call is replaced. The target is
// never reached, so nothing is sent.
func TestAShopperSetsAnAlertByPush(t *testing.T) {
	t.Parallel()
	shop := demo.Shop(t, "US")
	shop.Push("id,title,link,price\na,Elm Spokeshave,LINK/a,30.00 USD\n")
	path := fmt.Sprint("/p/", shop.Compare(t, "a").Product.ID)
	p := newPerson(t, site())
	p.open(path)
	read[bool](p, p, `Notification.requestPermission = async () => "granted";
		PushManager.prototype.subscribe = async options => { sessionStorage.signer = options.applicationServerKey; return JSON.parse(%s) }; true`,
		subscription(t, "https://fcm.googleapis.com/fcm/send/test"))
	p.fill("target_price", "1")
	p.follow("Alert me in this browser")
	p.sees(".notice", "Your alert is on")
	assert.Equal(t, rig.Call[api.PushKey](t, demo, "GET /alerts/push-key", nil).PublicKey, read[string](p, p, `sessionStorage.signer`))
	assert.True(t, read[bool](p, p, `navigator.serviceWorker.getRegistrations().then(all => Boolean(all[0].active))`))
	p.follow("My alerts")
	p.sees(".alerts", "Elm Spokeshave")
	p.follow("Delete")
	p.sees(".alerts", "You have no alerts")

	stranger := newScript(t, site()).ask("POST "+path, url.Values{"target_price": {"1"}, "push": {subscription(t, "https://fcm.googleapis.com.shop.example/")}})
	assert.Equal(t, http.StatusBadRequest, stranger.status)
	assert.Contains(t, stranger.body, "push service is not one that we send to")
}
