// Command bootstrap is what Lambda starts for price-pipeline.
package main

import (
	pricepipeline "lowtide/functions/price-pipeline"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(pricepipeline.New) }
