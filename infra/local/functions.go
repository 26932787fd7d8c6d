package local

import (
	"net/http"

	"github.com/aws/aws-lambda-go/lambda"

	alertchecker "lowtide/functions/alert-checker"
	anomalydetector "lowtide/functions/anomaly-detector"
	connectorfetch "lowtide/functions/connector-fetch"
	"lowtide/functions/crawler"
	feedingest "lowtide/functions/feed-ingest"
	feedkeeper "lowtide/functions/feed-keeper"
	historywriter "lowtide/functions/history-writer"
	"lowtide/functions/housekeeper"
	linkchecker "lowtide/functions/link-checker"
	"lowtide/functions/monitor"
	"lowtide/functions/notifier"
	pricepipeline "lowtide/functions/price-pipeline"
	"lowtide/functions/relay"
	searchindexer "lowtide/functions/search-indexer"
	"lowtide/functions/trigger"
	"lowtide/shared/api"
	"lowtide/shared/stores"
)

// handlers has the code of each function that an event starts, by the name of its folder.
func (c *cloud) handlers() map[string]trigger.Function {
	return map[string]trigger.Function{
		"alert-checker":    alertchecker.New,
		"anomaly-detector": anomalydetector.New,
		"connector-fetch":  connectorfetch.New,
		"crawler":          crawler.New,
		"feed-ingest":      feedingest.New,
		"feed-keeper":      feedkeeper.New,
		"history-writer":   historywriter.New,
		"housekeeper":      housekeeper.New,
		"link-checker":     linkchecker.New,
		"monitor":          func(s *stores.Stores) lambda.Handler { return monitor.Over(s, &c.consumers) },
		"notifier":         notifier.New,
		"price-pipeline":   pricepipeline.New,
		"relay":            relay.New,
		"search-indexer":   searchindexer.New,
	}
}

// routes has the code of each HTTP function, less its adapter for API Gateway.
var routes = map[string]func(*stores.Stores) http.Handler{
	"api":          api.New,
	"event-stream": api.NewEvents,
}
