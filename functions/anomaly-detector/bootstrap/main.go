// Command bootstrap is what Lambda starts for anomaly-detector.
package main

import (
	anomalydetector "lowtide/functions/anomaly-detector"
	"lowtide/functions/trigger"
)

func main() { trigger.Start(anomalydetector.New) }
