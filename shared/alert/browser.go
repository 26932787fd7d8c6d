package alert

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"lowtide/shared/problem"
)

// pushServices are those of Chrome and its relatives, Firefox, Edge and Safari.
var pushServices = []string{".fcm.googleapis.com", ".push.services.mozilla.com", ".notify.windows.com", ".push.apple.com"}

// BrowserShopper returns the shopper who is known only by a push subscription. Nobody confirms such
// a one, so it must lead to a browser's push service, and not to a server of a stranger's choosing.
func BrowserShopper(push Channel) (Shopper, error) {
	known := slices.ContainsFunc(pushServices, func(service string) bool { return strings.HasSuffix("."+push.Host, service) })
	if !known || !strings.HasPrefix(push.Address, "https://") {
		return Shopper{}, problem.Invalid.Errorf("this browser's push service is not one that we send to; use email instead")
	}
	return Shopper{UserID: fmt.Sprintf("browser:%.16x", sha256.Sum256([]byte(push.Secret+push.Address)))}, nil
}
