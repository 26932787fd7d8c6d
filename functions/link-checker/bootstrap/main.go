// Command bootstrap is what Lambda starts for link-checker.
package main

import (
	linkchecker "lowtide/functions/link-checker"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(linkchecker.New) }
