// Command bootstrap is what Lambda starts for api.
package main

import (
	"lowtide/functions/api"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(api.New) }
