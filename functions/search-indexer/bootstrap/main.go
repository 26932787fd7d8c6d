// Command bootstrap is what Lambda starts for search-indexer.
package main

import (
	searchindexer "lowtide/functions/search-indexer"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(searchindexer.New) }
