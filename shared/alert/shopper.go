package alert

import (
	"crypto/sha256"
	"net/mail"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"lowtide/shared/problem"
)

const (
	// MaxAlerts is how many confirmed alerts one shopper can have.
	MaxAlerts = 10_000
	// ConfirmWithin is how long an unconfirmed alert is kept.
	ConfirmWithin = 7 * 24 * time.Hour

	maxAddressLength = 254
	maxUserIDLength  = 255
)

// ConfirmationPace limits the mail that strangers can cause. Confirming restores the allowance.
var ConfirmationPace = Pace{Burst: 3, Gap: 8 * time.Hour}

// Shopper is who owns alerts: an address, or an account of the team that runs Lowtide. One field is set.
type Shopper struct {
	Email  string `json:"email,omitempty"`
	UserID string `json:"user_id,omitempty"`
}

// Identify returns the shopper with that user ID or, if there is none, with that address.
func Identify(email, userID string) (shopper Shopper, err error) {
	switch {
	case len(userID) > maxUserIDLength || strings.ContainsFunc(userID, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		return shopper, problem.Invalid.Errorf("user_id: give at most %d bytes of printable text", maxUserIDLength)
	case userID != "":
		return Shopper{UserID: userID}, nil
	case email == "":
		return shopper, problem.Invalid.Errorf("give the shopper's email or, with the admin token, a user_id")
	}
	shopper.Email, err = parseEmail(email)
	return shopper, err
}

// plainAddress leaves out names, quotes, lists and the % and ! by which one address routes to another.
var plainAddress = regexp.MustCompile(`^[a-z0-9.#$&'*+/=?^_{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)*$`)

func parseEmail(text string) (string, error) {
	name, domain, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "@")
	domain, domainErr := idna.Lookup.ToASCII(domain)
	address := name + "@" + domain
	if _, err := mail.ParseAddress(address); err != nil || domainErr != nil || len(address) > maxAddressLength || !plainAddress.MatchString(address) {
		return "", problem.Invalid.Errorf("email: %.80q is not one address such as name@example.com", text)
	}
	return address, nil
}

// Mailbox is a digest that the spellings of one inbox share, such as ann@ and ann+deals@.
func Mailbox(email string) []byte {
	name, domain, _ := strings.Cut(email, "@")
	name, _, _ = strings.Cut(name, "+")
	if domain == "gmail.com" || domain == "googlemail.com" {
		name, domain = strings.ReplaceAll(name, ".", ""), "gmail.com"
	}
	digest := sha256.Sum256([]byte(name + "@" + domain))
	return digest[:]
}
