package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSinceIsALengthOrATime(t *testing.T) {
	now := time.Date(2027, 1, 3, 12, 0, 0, 0, time.UTC)
	for text, hours := range map[string]float64{
		"90m": 1.5, "2H": 2, "-2h": 2, " 2d ": 48, "2027-01-03": 12, "2027-01-03 08:00": 4, "2027-01-03t08:00:00z": 4, "2027-01-03T08:00+02:00": 6,
	} {
		at, err := pastTime(text, now)
		require.NoError(t, err, text)
		assert.InDelta(t, hours, now.Sub(at).Hours(), 0, text)
	}
	for _, text := range []string{"", "5", "d", "01/02/2027", "yesterday"} {
		_, err := pastTime(text, now)
		assert.Error(t, err, text)
	}
}
