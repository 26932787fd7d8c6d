// Package status says how a running Lowtide is doing, the same way to people and to alarms.
package status

import (
	"fmt"
	"time"
)

// MaxLagSeconds is how far behind a consumer may be.
const MaxLagSeconds = 300

// Report is the state at one time. A part that could not be measured is nil, and Problems says why.
type Report struct {
	At               time.Time   `json:"at"`
	Problems         []string    `json:"problems" doc:"What needs an operator; empty if all is well"`
	Stores           []Store     `json:"stores"`
	Throughput       *Throughput `json:"throughput"`
	Consumers        []Consumer  `json:"consumers"`
	DeadLetters      *int64      `json:"dead_letters"`
	FailingSources   []Trouble   `json:"failing_sources"`
	DriftingScrapers []Trouble   `json:"drifting_scrapers"`
	Reviews          *Reviews    `json:"waiting_reviews"`
}

// Store is one of the services that hold Lowtide's data.
type Store struct {
	Name      string `json:"name"`
	Reachable bool   `json:"reachable"`
}

// Throughput is averaged over the last minute.
type Throughput struct {
	EventsPerSecond  float64 `json:"events_per_second" doc:"Records on raw-price-events"`
	ChangesPerSecond float64 `json:"changes_per_second" doc:"Accepted changes"`
}

// Consumer is a consumer group.
type Consumer struct {
	Group      string `json:"group"`
	Topic      string `json:"topic"`
	LagSeconds int64  `json:"lag_seconds" doc:"The age of the oldest record that it has not dealt with"`
	LagRecords int64  `json:"lag_records"`
}

// Behind reports whether the lag is a problem.
func (c Consumer) Behind() bool { return c.LagSeconds > MaxLagSeconds }

// Trouble is a source of prices that is not working.
type Trouble struct {
	Kind     string `json:"kind" enum:"api,feed,scrape"`
	Retailer string `json:"retailer"`
	Name     string `json:"name"`
	Reason   string `json:"reason"`
}

// Reviews counts what waits for an operator's decision.
type Reviews struct {
	Prices  int64 `json:"prices"`
	Matches int64 `json:"matches"`
	Uploads int64 `json:"uploads" doc:"Feeds that would delist too much to do so unasked"`
}

// Total is their sum.
func (r Reviews) Total() int64 { return r.Prices + r.Matches + r.Uploads }

// findings are the problems that the measurements show.
func (r *Report) findings() (problems []string) {
	for _, consumer := range r.Consumers {
		if consumer.Behind() {
			problems = append(problems, fmt.Sprintf("%s is %s behind", consumer.Group, time.Duration(consumer.LagSeconds)*time.Second))
		}
	}
	counted := func(count int64, one, several string) {
		if count == 1 {
			problems = append(problems, "1 "+one)
		} else if count > 1 {
			problems = append(problems, fmt.Sprint(count, " ", several))
		}
	}
	if r.DeadLetters != nil {
		counted(*r.DeadLetters, "dead letter is waiting", "dead letters are waiting")
	}
	counted(int64(len(r.FailingSources)), "source is failing", "sources are failing")
	counted(int64(len(r.DriftingScrapers)), "scraper has drifted", "scrapers have drifted")
	return problems
}
