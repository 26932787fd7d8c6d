package alert_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/alert"
)

func TestATokenOpensOnlyAsItWasSigned(t *testing.T) {
	const signer = alert.Signer("one deployment's secret")
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.Int64Min(0)
		grant := alert.Grant{ChannelID: id.Draw(t, "channel"), First: id.Draw(t, "first"), Last: id.Draw(t, "last")}
		token := signer.Token(alert.Confirm, grant)
		opened, err := signer.Open(alert.Confirm, token)
		require.NoError(t, err)
		assert.Equal(t, grant, opened)

		at := rapid.IntRange(0, len(token)-1).Draw(t, "position")
		for _, other := range []string{
			token[:at], token[:at] + token[at+1:], token + "a", rapid.String().Draw(t, "noise"),
			signer.Token(alert.Unsubscribe, grant), alert.Signer("another's").Token(alert.Confirm, grant),
		} {
			_, err = signer.Open(alert.Confirm, other)
			assert.ErrorIs(t, err, alert.ErrBadLink)
		}
	})
}

func TestWithoutASecretNoTokenOpens(t *testing.T) {
	_, err := alert.Signer("").Open(alert.Manage, alert.Signer("").Token(alert.Manage, alert.Grant{ChannelID: 1}))
	assert.ErrorIs(t, err, alert.ErrBadLink)
}

func TestSpellingsOfOneInboxShareAnAllowance(t *testing.T) {
	assert.Equal(t, alert.Mailbox("annlee@gmail.com"), alert.Mailbox("ann.lee+deals@googlemail.com"))
	assert.NotEqual(t, alert.Mailbox("annlee@shoppers.example"), alert.Mailbox("ann.lee@shoppers.example"))
}
