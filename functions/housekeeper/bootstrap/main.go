// Command bootstrap is what Lambda starts for housekeeper.
package main

import (
	"lowtide/functions/housekeeper"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(housekeeper.New) }
