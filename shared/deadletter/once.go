package deadletter

import (
	"context"
	"crypto/sha256"
)

// Once sends a record's letter only the first time, so that a replay does not fill the queue again.
type Once struct {
	Queue interface {
		SendDeadLetters(ctx context.Context, letters []Letter) error
	}
	Memory interface {
		// UnsentLetters returns the indexes of the digests that were not noted.
		UnsentLetters(ctx context.Context, digests [][]byte) ([]int, error)
		NoteLetters(ctx context.Context, digests [][]byte) error
	}
}

// SendDeadLetters notes letters only after they are sent: a crash can repeat one, but not lose it.
func (o Once) SendDeadLetters(ctx context.Context, letters []Letter) error {
	digests := make([][]byte, len(letters))
	for i, letter := range letters {
		// Offsets start again in a new cluster, so the origin alone could be another record's.
		digest := sha256.Sum256(append([]byte(letter.Origin+"\n"), letter.Value...))
		digests[i] = digest[:16]
	}
	indexes, err := o.Memory.UnsentLetters(ctx, digests)
	if err != nil || len(indexes) == 0 {
		return err
	}
	unsent := make([]Letter, len(indexes))
	for i, index := range indexes {
		unsent[i] = letters[index]
	}
	if err := o.Queue.SendDeadLetters(ctx, unsent); err != nil {
		return err
	}
	return o.Memory.NoteLetters(ctx, digests)
}
