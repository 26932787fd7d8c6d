package alert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"

	"lowtide/shared/problem"
)

// Purpose is what a link allows, and the name of its page.
type Purpose string

// The purposes. The token of a Manage link is also the shopper's key to the API.
const (
	Confirm     Purpose = "confirm"
	Manage      Purpose = "manage"
	Unsubscribe Purpose = "unsubscribe"
)

// Path is where the purpose's links lead, from the site's root. A token follows it.
func (p Purpose) Path() string { return "/alerts/" + string(p) + "/" }

// Grant is what a token stands for.
type Grant struct {
	// ChannelID is the address that the link was sent to, so a link dies with that address.
	ChannelID int64
	// First and Last bound the alerts that a Confirm link confirms: those that its mail listed.
	First, Last int64
}

// Signer makes and checks tokens with the deployment's secret. An empty one accepts none.
type Signer string

const signatureLength = 16

// Letters and digits alone, so that no mail program takes the end of a link for punctuation.
var tokenEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// ErrBadLink is the answer to every token that does not work, whatever the reason.
var ErrBadLink = problem.NotFound.Errorf("this link is incomplete or no longer works")

// Token returns the last part of a link.
func (s Signer) Token(purpose Purpose, grant Grant) string {
	var content []byte
	for _, number := range []int64{grant.ChannelID, grant.First, grant.Last - grant.First} {
		content = binary.AppendVarint(content, number)
	}
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write(append([]byte(purpose+"\n"), content...))
	return tokenEncoding.EncodeToString(append(content, mac.Sum(nil)[:signatureLength]...))
}

// Open returns what a token grants, or ErrBadLink.
func (s Signer) Open(purpose Purpose, token string) (Grant, error) {
	content, _ := tokenEncoding.DecodeString(token)
	next := func() int64 {
		number, length := binary.Varint(content)
		content = content[max(0, length):]
		return number
	}
	grant := Grant{ChannelID: next(), First: next()}
	grant.Last = grant.First + next()
	if s == "" || !hmac.Equal([]byte(token), []byte(s.Token(purpose, grant))) {
		return Grant{}, ErrBadLink
	}
	return grant, nil
}

// Holder is the shopper who has a working link.
type Holder struct {
	Shopper
	Grant
	ID int64
}
