package api

import (
	"context"
	"time"
)

// DeadLetter is a record that can never succeed as things stand.
type DeadLetter struct {
	Origin   string    `json:"origin" doc:"The record's topic, partition and offset"`
	FailedAt time.Time `json:"failed_at"`
	Code     string    `json:"code"`
	Reason   string    `json:"reason"`
	Key      string    `json:"key"`
	Value    string    `json:"value" doc:"Its first 4,000 bytes"`
}

// DeadLetters is the front of the queue.
type DeadLetters struct {
	Data    []DeadLetter `json:"data"`
	Waiting int64        `json:"waiting"`
}

// Settled says how many dead letters left the queue, and how many were behind them.
type Settled struct {
	Settled int   `json:"settled"`
	Left    int64 `json:"left"`
}

type deadLetterInput struct {
	Limit int `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"How many of the oldest"`
}

func (s *server) deadLetterRoutes() {
	route(s.admin, "GET /dlq", "List dead letters", s.deadLetters)
	route(s.admin, "POST /dlq/replay", "Replay dead letters", s.settleDeadLetters(true))
	route(s.admin, "POST /dlq/discard", "Discard dead letters", s.settleDeadLetters(false))
}

func (s *server) deadLetters(ctx context.Context, in *deadLetterInput) (*reply[DeadLetters], error) {
	const shown = 4000
	letters, waiting, err := s.Kafka.DeadLetters(ctx, in.Limit)
	body := DeadLetters{Data: make([]DeadLetter, len(letters)), Waiting: waiting}
	for i, l := range letters {
		body.Data[i] = DeadLetter{
			Origin: l.Origin, FailedAt: l.FailedAt, Code: l.Reason.Code, Reason: l.Reason.Message,
			Key: string(l.Key[:min(len(l.Key), shown)]), Value: string(l.Value[:min(len(l.Value), shown)]),
		}
	}
	return ok(body, err)
}

func (s *server) settleDeadLetters(replay bool) func(context.Context, *deadLetterInput) (*reply[Settled], error) {
	return func(ctx context.Context, in *deadLetterInput) (*reply[Settled], error) {
		settled, left, err := s.Kafka.SettleDeadLetters(ctx, in.Limit, replay)
		return ok(Settled{Settled: settled, Left: left}, err)
	}
}
