// Command bootstrap is what Lambda starts for relay.
package main

import (
	"lowtide/functions/relay"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(relay.New) }
