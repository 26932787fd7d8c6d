package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"

	"lowtide/shared/problem"
)

// orInvalidText blames a definition, not the database, when jsonb refuses one of its characters.
func orInvalidText(err error) error {
	const untranslatableCharacter = "22P05"
	if refusal, is := errors.AsType[*pgconn.PgError](err); is && refusal.Code == untranslatableCharacter {
		return problem.Invalid.Errorf("the definition has a NUL character in one of its texts; remove it")
	}
	return err
}
