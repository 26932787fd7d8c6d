// Package ses sends mail through Amazon SES.
package ses

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/wneessen/go-mail"

	"lowtide/shared/notify"
)

// Transport is SES in one region.
type Transport struct {
	client func() (*sesv2.Client, error)
}

// Open uses the environment's credentials, once there is mail to send.
func Open(region string) Transport {
	return Transport{client: sync.OnceValues(func() (*sesv2.Client, error) {
		// SES cannot tell a repeat, so the SDK must not make one on its own.
		account, err := config.LoadDefaultConfig(context.Background(), config.WithRegion(region), config.WithRetryMaxAttempts(1))
		return sesv2.NewFromConfig(account), err
	})}
}

// Deliver implements notify.Transport.
func (t Transport) Deliver(ctx context.Context, msg *mail.Msg) error {
	client, err := t.client()
	if err != nil {
		return err
	}
	var raw bytes.Buffer
	if _, err := msg.WriteTo(&raw); err != nil {
		return err
	}
	_, err = client.SendEmail(ctx, &sesv2.SendEmailInput{Content: &types.EmailContent{Raw: &types.RawMessage{Data: raw.Bytes()}}})
	refused := errors.As(err, new(*types.MessageRejected)) || errors.As(err, new(*types.BadRequestException))
	// An unverified sender, or an account still in the sandbox, is for the operator to mend, so the mail waits.
	if refused && !strings.Contains(err.Error(), "not verified") {
		return fmt.Errorf("%w: %w", notify.ErrRefused, err)
	}
	return err
}
