// Package replay has a consumer group read its topic again from some time on.
//
// Kafka moves only the offsets of a group that has no members, so a replay stops the consumer, moves
// them and starts it again. On AWS that outlasts a request, so it is a row that scheduled runs advance.
package replay

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// patience is how long a replay waits to move the offsets before it gives up and starts the consumer again.
const patience = 10 * time.Minute

// Lease is how long one step can take.
const Lease = 30 * time.Second

// State is how far a replay has come.
type State string

// The states. Once a replay is Rewound, the group's lag shows how much it has still to read.
const (
	Pausing  State = "pausing"
	Resuming State = "resuming"
	Rewound  State = "rewound"
	Failed   State = "failed"
)

// Replay is one request to rewind a group.
type Replay struct {
	ID          int64     `json:"id,string"`
	Group       string    `json:"group"`
	Since       time.Time `json:"since"`
	RequestedAt time.Time `json:"requested_at"`
	State       State     `json:"state" enum:"pausing,resuming,rewound,failed"`
	Records     *int64    `json:"records" doc:"How many the group reads again; null until its offsets have moved"`
	Error       string    `json:"error,omitempty" doc:"What last held it up"`
}

// Over reports whether the consumer is running again.
func (r *Replay) Over() bool { return r.State == Rewound || r.State == Failed }

// Consumers are the event-source mappings.
type Consumers interface {
	// Switch asks for a group's consumer to be on or off, and reports whether it is so yet.
	Switch(ctx context.Context, group string, on bool) (bool, error)
}

// Offsets is Kafka.
type Offsets interface {
	// Rewind returns by how many records it moved the group back.
	Rewind(ctx context.Context, group string, since time.Time) (int64, error)
}

// Store keeps replays.
type Store interface {
	// ClaimReplay returns one that is not over and that no other run has, or else nil.
	ClaimReplay(ctx context.Context) (*Replay, error)
	// SaveReplay ends the claim.
	SaveReplay(ctx context.Context, replay *Replay) error
}

// Service carries out replays.
type Service struct {
	Store     Store
	Consumers Consumers
	Offsets   Offsets
}

// Advance takes one replay as far as it can go without waiting.
func (s Service) Advance(ctx context.Context) error {
	r, err := s.Store.ClaimReplay(ctx)
	if r == nil {
		return err
	}
	step, cancel := context.WithTimeout(ctx, Lease/2)
	defer cancel()
	if r.State == Pausing {
		err = s.rewind(step, r)
	} else {
		err = s.resume(step, r)
	}
	if err != nil {
		r.Error = err.Error()
	}
	return errors.Join(err, s.Store.SaveReplay(ctx, r))
}

func (s Service) rewind(ctx context.Context, r *Replay) error {
	if time.Since(r.RequestedAt) > patience {
		r.State = Resuming
		return fmt.Errorf("the group was not rewound within %s: %s", patience, r.Error)
	}
	if stopped, err := s.Consumers.Switch(ctx, r.Group, false); !stopped {
		r.Error = "its consumer has not stopped yet"
		return err
	}
	records, err := s.Offsets.Rewind(ctx, r.Group, r.Since)
	if err == nil {
		r.State, r.Records, r.Error = Resuming, &records, ""
	}
	return err
}

// resume never gives up, since the consumer must not stay off.
func (s Service) resume(ctx context.Context, r *Replay) error {
	running, err := s.Consumers.Switch(ctx, r.Group, true)
	if running && r.Records == nil {
		r.State = Failed
	} else if running {
		r.State, r.Error = Rewound, ""
	}
	return err
}
