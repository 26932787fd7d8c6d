// Command bootstrap is what Lambda starts for crawler.
package main

import (
	"lowtide/functions/crawler"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(crawler.New) }
