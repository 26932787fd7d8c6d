package status

import "lowtide/shared/metric"

// Metrics are the report's numbers, for alarms and the dashboard. What was not measured is left
// out, since a zero would pass for good news.
func (r *Report) Metrics(deployment string) []metric.Set {
	whole := metric.Set{At: r.At, Dimensions: map[string]string{"Deployment": deployment}}
	unreachable := 0
	for _, store := range r.Stores {
		if !store.Reachable {
			unreachable++
		}
	}
	whole.Add("UnreachableStores", metric.Count, float64(unreachable))
	if r.Throughput != nil {
		whole.Add("EventsPerSecond", metric.PerSecond, r.Throughput.EventsPerSecond)
		whole.Add("ChangesPerSecond", metric.PerSecond, r.Throughput.ChangesPerSecond)
	}
	if r.DeadLetters != nil {
		whole.Add("DeadLetters", metric.Count, float64(*r.DeadLetters))
	}
	if r.FailingSources != nil {
		whole.Add("FailingSources", metric.Count, float64(len(r.FailingSources)))
	}
	if r.DriftingScrapers != nil {
		whole.Add("DriftingScrapers", metric.Count, float64(len(r.DriftingScrapers)))
	}
	if r.Reviews != nil {
		whole.Add("WaitingReviews", metric.Count, float64(r.Reviews.Total()))
	}
	sets := []metric.Set{whole}
	for _, consumer := range r.Consumers {
		set := metric.Set{At: r.At, Dimensions: map[string]string{"Deployment": deployment, "Group": consumer.Group}}
		set.Add("ConsumerLagSeconds", metric.Seconds, float64(consumer.LagSeconds))
		set.Add("ConsumerLagRecords", metric.Count, float64(consumer.LagRecords))
		sets = append(sets, set)
	}
	return sets
}
