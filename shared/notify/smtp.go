package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/wneessen/go-mail"
)

// SMTP is a mail server's URL. With smtp:// it must offer STARTTLS, unless it is on loopback or the URL has ?tls=off.
type SMTP string

// Deliver implements Transport.
func (s SMTP) Deliver(ctx context.Context, msg *mail.Msg) error {
	client, err := s.client(ctx)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, msg)
	if msg.IsDelivered() {
		// A failure to say goodbye is no reason to send it again.
		return nil
	}
	// 5.7 is about the sender's standing, which the operator can mend.
	if failure, is := errors.AsType[*mail.SendError](err); is && failure.Reason == mail.ErrSMTPRcptTo &&
		failure.ErrorCode() >= 550 && !strings.HasPrefix(failure.EnhancedStatusCode(), "5.7") {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

func (s SMTP) client(ctx context.Context) (*mail.Client, error) {
	server, err := url.Parse(string(s))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	host, port, dial := server.Hostname(), "587", (&net.Dialer{}).DialContext
	policy, auth := mail.NoTLS, mail.SMTPAuthPlain
	switch {
	case server.Scheme == "smtps":
		port, dial = "465", (&tls.Dialer{}).DialContext
	case host != "localhost" && !net.ParseIP(host).IsLoopback() && server.Query().Get("tls") != "off":
		policy, auth = mail.TLSMandatory, mail.SMTPAuthAutoDiscover
	}
	options := []mail.Option{mail.WithTLSPolicy(policy), mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) {
		conn, err := dial(ctx, "tcp", net.JoinHostPort(host, cmp.Or(server.Port(), port)))
		if err == nil {
			// The library would wait for a silent server for ever.
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	})}
	if password, given := server.User.Password(); given {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	return mail.NewClient(host, options...)
}
