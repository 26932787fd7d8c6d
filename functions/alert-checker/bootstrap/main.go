// Command bootstrap is what Lambda starts for alert-checker.
package main

import (
	alertchecker "lowtide/functions/alert-checker"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(alertchecker.New) }
