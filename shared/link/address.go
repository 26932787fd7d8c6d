package link

import (
	"net/url"
	"regexp"
	"strings"

	"lowtide/shared/offer"
	"lowtide/shared/polite"
)

var (
	networkHost = regexp.MustCompile(`(?i)(^|\.)(` + strings.ReplaceAll(strings.Join(strings.Fields(`
		awin1.com tidd.ly zenaps.com linksynergy.com anrdoezrs.net dpbolvw.net jdoqocy.com kqzyfj.com tkqlhce.com qksrv.net
		shareasale.com shrsl.com sjv.io pxf.io evyy.net ojrq.net 7eer.net prf.hn tradedoubler.com webgains.com tradetracker.net
		avantlink.com pntra.com pntrs.com pntrac.com gopjn.com pjtra.com pjatr.com admitad.com adcell.com belboon.de cfjump.com
		skimresources.com redirectingat.com viglink.com flexlinkspro.com go2cloud.org doubleclick.net googleadservices.com
		amzn.to ebay.us rover.ebay.com goto.walmart.com goto.target.com`), "|"), ".", `\.`) + `)$|^(click|clicks|clk|track|tracking|aff)\.[^.]+\.`)
	clickPath      = regexp.MustCompile(`(?i)^/(([a-z]?click|deeplink|redirect|out|aff_c)(\.[a-z]+)?(/|$)|click-\d|c/\d{4,}/\d+/\d+)`)
	clickParameter = regexp.MustCompile(`(?i)^(aff(iliate)?_?id|awinaffid|campid|mkevt|camref|click_?(id|ref)|irclickid|cjevent|awc|ransiteid|linkcode|ascsubtag)$`)
)

// isClick reports whether fetching an address could count as a shopper's click for an affiliate.
func isClick(address *url.URL) bool {
	host := address.Hostname()
	for name, values := range address.Query() {
		// An address within an address is where a click goes next.
		if clickParameter.MatchString(name) || offer.IsWebAddress(values[0]) || name == "tag" && strings.Contains("."+host, ".amazon.") {
			return true
		}
	}
	return networkHost.MatchString(host) || clickPath.MatchString(address.Path)
}

// Checkable returns the address to fetch for a link, unless that is an affiliate's or has a reserved name.
func Checkable(link string) (*url.URL, bool) {
	address, err := url.Parse(link)
	if err != nil || !offer.IsWebAddress(link) || polite.CheckAddress(address) != nil || isClick(address) {
		return nil, false
	}
	return offer.Untracked(*address), true
}
