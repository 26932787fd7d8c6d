// Command bootstrap is what Lambda starts for feed-ingest.
package main

import (
	feedingest "lowtide/functions/feed-ingest"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(feedingest.New) }
