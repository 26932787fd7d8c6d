// Package feeds_test sends feeds as retailers do, through the built program.
package feeds_test

import (
	"testing"

	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{Settings: []string{"LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32"}}

func TestMain(m *testing.M) { rig.Main(m, shared) }
