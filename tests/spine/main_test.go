// Package spine_test follows prices from S3 and Kafka to the API, through the built program.
package spine_test

import (
	"testing"

	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{}

func TestMain(m *testing.M) { rig.Main(m, shared) }
