package crawl

import (
	"fmt"
	"slices"
	"time"

	"lowtide/shared/pace"
	"lowtide/shared/plaintext"
	"lowtide/shared/problem"
)

// Outcome is how a run stands or ended.
type Outcome string

// The outcomes. Stopped means that the operator paused or changed the shop.
const (
	Running   Outcome = "running"
	Done      Outcome = "done"
	Drift     Outcome = "drift"
	Blocked   Outcome = "blocked"
	Forbidden Outcome = "forbidden"
	Failed    Outcome = "failed"
	Stopped   Outcome = "stopped"
)

// Run is one pass over a shop, or over some of its categories.
type Run struct {
	ID        int64      `json:"id,string"`
	Retailer  string     `json:"retailer"`
	Category  string     `json:"category,omitempty" doc:"What the addresses of its categories contain, if it is not of the whole shop"`
	Outcome   Outcome    `json:"outcome" enum:"running,done,drift,blocked,forbidden,failed,stopped"`
	Problem   string     `json:"problem,omitempty" doc:"Why it ended so, or what it is waiting for"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`
	Counts
}

// Counts are what a run has done so far.
type Counts struct {
	Seen      int       `json:"seen" doc:"Listings that it came across"`
	Sent      int       `json:"sent" doc:"Those that went to the pipeline"`
	Matched   int       `json:"matched" doc:"Those that the pipeline had put in a product when the run ended"`
	Shared    int       `json:"shared" doc:"Those whose product another retailer sells too"`
	Covered   int       `json:"covered" doc:"Those left to a fresh API or feed"`
	Failed    int       `json:"failed" doc:"Listings and pages that could not be read"`
	Usual     int       `json:"usual" doc:"How many listings earlier runs sent or left to other sources"`
	Queued    int       `json:"queued" doc:"Pages that it has come across"`
	LeftOut   int       `json:"left_out" doc:"Pages that max_pages left for later runs"`
	Pages     int       `json:"pages" doc:"Pages that were read"`
	Unchanged int       `json:"unchanged" doc:"Those that were as before"`
	Rendered  int       `json:"rendered" doc:"Those that Chromium rendered"`
	Forbidden int       `json:"forbidden" doc:"Pages that robots.txt disallows"`
	Failures  []Failure `json:"failures,omitempty" doc:"The first 20"`

	Round       int64 `json:"round,string" doc:"The run that began the pass over the shop which this one is part of. That is itself, unless max_pages left pages to it"`
	FoundBefore int   `json:"found_before" doc:"Listings that the round's earlier runs sent or left to other sources"`
}

// Failure is something that could not be read.
type Failure struct {
	URL     string `json:"url"`
	Reason  string `json:"reason"`
	HTMLKey string `json:"raw_html_s3_key,omitempty"`
}

// Found is what runs are compared by.
func (c *Counts) Found() int { return c.Sent + c.Covered }

// Follow has a run go on with the round of the last like one, if that left pages out, and else begin one.
func (r *Run) Follow(last Counts) {
	if r.Round = r.ID; last.LeftOut > 0 {
		r.Round, r.LeftOut, r.FoundBefore = last.Round, last.LeftOut, last.FoundBefore+last.Found()
	}
}

func (c *Counts) fail(failure Failure) {
	c.Failed++
	c.note(failure)
}

func (c *Counts) note(failure Failure) {
	const kept = 20
	if len(c.Failures) < kept {
		failure.Reason = brief(failure.Reason)
		c.Failures = append(c.Failures, failure)
	}
}

// brief makes a stranger's text fit to be stored.
func brief(text string) string {
	return plaintext.Storable(fmt.Sprintf("%.400s", text))
}

// judge gives the outcome of a run that reached its last page, given what earlier rounds found. A shop that
// has really shrunk stops drifting once most of those are small too. Only a round's last run can be compared.
func (c *Counts) judge(earlier []int) (Outcome, string) {
	if earlier = slices.Sorted(slices.Values(earlier)); len(earlier) > 0 {
		c.Usual = earlier[len(earlier)/2]
	}
	cause := ""
	if len(c.Failures) > 0 {
		cause = fmt.Sprintf("; %s: %s", c.Failures[0].URL, c.Failures[0].Reason)
	}
	found, endsRound := c.Found(), c.LeftOut == 0
	if endsRound {
		found += c.FoundBefore
	}
	switch {
	case found == 0 && c.Forbidden > 0 && c.Failed == 0:
		return Forbidden, "robots.txt does not let Lowtide read the shop's pages" + cause
	case found == 0 && c.Pages == 0:
		return Failed, "no page could be read" + cause
	case found == 0 && (endsRound || c.Failed > 0):
		return Drift, "no listings were found" + cause
	case !endsRound:
		return Done, fmt.Sprintf("max_pages left out %d pages, which the next run goes on with", c.LeftOut)
	case 2*found < c.Usual:
		return Drift, fmt.Sprintf("only %d listings were found, where %d are usual%s", found, c.Usual, cause)
	}
	return Done, ""
}

// rest is how long after a run's end the next is due. Setbacks counts the runs in a row that were blocked or failed.
func (c *Claim) rest(setbacks int) time.Duration {
	every := time.Duration(c.Every)
	switch c.Run.Outcome {
	case Blocked:
		return pace.Backoff(2*time.Hour, 7*24*time.Hour, setbacks)
	case Failed:
		return min(pace.Backoff(30*time.Minute, 24*time.Hour, setbacks), every)
	}
	return time.Until(c.Run.StartedAt.Add(every))
}

// Choose returns the retailers at which an operator's request starts a run, or why there are none.
func Choose(shops []Status, retailer, category string) (chosen []string, _ error) {
	for _, shop := range shops {
		if !shop.Paused && (category == "" || len(shop.CategoriesLike(category)) > 0) {
			chosen = append(chosen, shop.Retailer)
		} else if retailer != "" && shop.Paused {
			return nil, problem.Conflict.Errorf("the scraping of %s is paused; resume it first", retailer)
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case category != "":
		return nil, problem.NotFound.Errorf("no category has %.200q in its address", category)
	}
	return nil, problem.NotFound.Errorf("no shop is set up for scraping, or all are paused; describe one with `lowtide scrape add FILE`")
}
