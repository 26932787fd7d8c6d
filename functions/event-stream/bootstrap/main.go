// Command bootstrap is what Lambda starts for event-stream.
package main

import (
	eventstream "lowtide/functions/event-stream"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(eventstream.New) }
