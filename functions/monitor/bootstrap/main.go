// Command bootstrap is what Lambda starts for monitor.
package main

import (
	"lowtide/functions/monitor"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(monitor.New) }
