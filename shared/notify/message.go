// Package notify sends shoppers their messages, by mail, Web Push and webhook.
package notify

import (
	"context"
	"errors"
	"time"

	"lowtide/shared/alert"
)

// Message is what one channel is told of one or more windows.
type Message struct {
	// ID is the same on every attempt.
	ID        string
	Channel   alert.Channel
	ShopperID int64
	Shopper   alert.Shopper
	// Hits is empty in a request to confirm.
	Hits      []alert.Hit
	CreatedAt time.Time
	// Attempts includes this one.
	Attempts int
}

// Sender delivers the messages of one kind of channel. After an error the message is sent again,
// unless that is ErrRefused or ErrGone.
type Sender interface {
	Send(context.Context, *Message) error
}

// The failures that trying again cannot mend.
var (
	ErrRefused = errors.New("the message was refused")
	ErrGone    = errors.New("the channel no longer exists")
)

// busy is a failure that came with a time to wait.
type busy struct {
	error
	wait time.Duration
}
