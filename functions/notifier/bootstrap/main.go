// Command bootstrap is what Lambda starts for notifier.
package main

import (
	"lowtide/functions/notifier"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(notifier.New) }
