// Command bootstrap is what Lambda starts for feed-keeper.
package main

import (
	feedkeeper "lowtide/functions/feed-keeper"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(feedkeeper.New) }
