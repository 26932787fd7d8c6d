// Command bootstrap is what Lambda starts for history-writer.
package main

import (
	historywriter "lowtide/functions/history-writer"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(historywriter.New) }
