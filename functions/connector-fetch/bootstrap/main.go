// Command bootstrap is what Lambda starts for connector-fetch.
package main

import (
	connectorfetch "lowtide/functions/connector-fetch"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(connectorfetch.New) }
