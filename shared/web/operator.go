package web

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/deadletter"
	"lowtide/shared/problem"
	"lowtide/shared/status"
	"lowtide/shared/upload"
)

const (
	rowsShown = 50
	// letterBytesShown is how much of a dead letter is on the page.
	letterBytesShown = 2000
)

func (s *Site) operatorPages() {
	s.desk(asOperator, "", s.health, s.decideDelisting)
	s.desk(asOperator, "/dead-letters", s.deadLetters, s.settleDeadLetters)
	s.desk(asOperator, "/matches", s.matchReview, s.settleMatch)
	s.desk(asOperator, "/prices", s.priceReview, s.settlePrice)
	s.desk(asOperator, "/prices/page", s.storedPage, nil)
	s.desk(asOperator, "/products", s.decisions, s.undo)
	s.desk(asOperator, "/products/{id}", s.listings, s.regroup)
	s.desk(asOperator, "/retailers", s.retailers, s.saveRetailer)
	s.desk(asOperator, "/sources", s.sources, s.changeSource)
	s.desk(asOperator, "/keys", s.keys, s.changeKeys)
}

type healthPage struct {
	status.Report
	// Slowest is the consumer that is furthest behind, if any could be measured.
	Slowest *status.Consumer
	// Waiting are the uploads that would delist too much to do so unasked.
	Waiting []upload.Report
}

func (s *Site) health(v *visit) (*page, error) {
	health := healthPage{Report: s.Status(v.ctx)}
	for i, consumer := range health.Consumers {
		if health.Slowest == nil || consumer.LagSeconds > health.Slowest.LagSeconds {
			health.Slowest = &health.Consumers[i]
		}
	}
	var err error
	if health.Reviews != nil && health.Reviews.Uploads > 0 {
		health.Waiting, err = s.Postgres.Reports(v.ctx, "", upload.Waiting, rowsShown)
	}
	return &page{template: "operator-health", Title: "Health", Data: health}, err
}

func (s *Site) decideDelisting(v *visit) (*page, error) {
	switch id := number(v.Field("upload")); v.Field("do") {
	case "approve":
		return v.done("The missing listings are being delisted.", s.Uploads().Decide(v.ctx, id, upload.Approved))
	case "decline":
		return v.done("The missing listings stay.", s.Uploads().Decide(v.ctx, id, upload.Declined))
	}
	return nil, errNoAction
}

type letterRow struct {
	deadletter.Letter
	Text string
}

func (s *Site) deadLetters(v *visit) (*page, error) {
	letters, waiting, err := s.Kafka.DeadLetters(v.ctx, rowsShown)
	rows := each(letters, func(l deadletter.Letter) letterRow {
		return letterRow{l, storable(string(l.Value[:min(len(l.Value), letterBytesShown)]))}
	})
	return &page{template: "operator-letters", Title: "Dead letters", Data: struct {
		Letters []letterRow
		Waiting int64
		Digest  string
	}{rows, waiting, digestOf(letters)}}, err
}

func digestOf(letters []deadletter.Letter) string {
	return fmt.Sprint(xxhash.Sum64String(strings.Join(each(letters, func(l deadletter.Letter) string { return l.Origin }), " ")))
}

// settleDeadLetters takes those that the page showed, and refuses if others are now in their place.
func (s *Site) settleDeadLetters(v *visit) (*page, error) {
	outcome, known := map[string]string{"replay": "sent to the pipeline again", "discard": "discarded"}[v.Field("do")]
	shown := min(number(v.Field("shown")), rowsShown)
	if !known || shown == 0 {
		return nil, errNoAction
	}
	letters, _, err := s.Kafka.DeadLetters(v.ctx, int(shown))
	if err != nil {
		return nil, err
	}
	if digestOf(letters) != v.Field("digest") {
		return nil, problem.Conflict.Errorf("the queue has changed since you looked, so nothing was done; this is how it is now")
	}
	settled, _, err := s.Kafka.SettleDeadLetters(v.ctx, int(shown), v.Field("do") == "replay")
	return v.done(plural(settled, "dead letter")+" "+outcome+".", err)
}
