// Command bootstrap is what Lambda starts for migrate.
package main

import (
	"lowtide/functions/migrate"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(migrate.New) }
