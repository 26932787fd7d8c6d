package source

import "time"

// Duration is written as in "30s" or "6h".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	length, err := time.ParseDuration(string(text))
	*d = Duration(length)
	return err
}

// IsBetween includes both ends.
func (d Duration) IsBetween(least, most time.Duration) bool {
	return time.Duration(d) >= least && time.Duration(d) <= most
}
