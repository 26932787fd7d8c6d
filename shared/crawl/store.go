package crawl

import (
	"context"
	"errors"
	"time"

	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// Lease is how long a claim lasts unless it is renewed.
const Lease = 20 * time.Second

// Claim is the right to go on with a shop's run. One worker has it at a time.
type Claim struct {
	Definition
	Token int64
	Run   Run
	Strain
	// Setbacks counts the runs in a row, before this one, that were blocked or failed.
	Setbacks int
	// Task is the browser task that had the run last, if it never gave it back.
	Task string
}

// Strain counts what has gone wrong in a row within a run.
type Strain struct {
	Refusals, Outages, DeadTasks int
	// NoBrowser says why the run goes on without Chromium, if it does.
	NoBrowser string
}

// Kind is what a page is read as.
type Kind string

// The kinds, in the order in which a run reads them.
const (
	Category Kind = "category"
	Sitemap  Kind = "sitemap"
	Product  Kind = "product"
)

// State is whom a run's page waits for.
type State string

// The states.
const (
	ForCrawler State = "crawler"
	ForBrowser State = "browser"
	Finished   State = "finished"
)

// Lead is a page that a run has come across.
type Lead struct {
	Kind  Kind
	URL   string
	State State
	// Depth counts the pages before it in its category, or the indexes above it.
	Depth int `json:",omitempty"`
	// After stands for the items of the category page before it.
	After uint64 `json:",omitempty"`
	// Tile is what its category says of it.
	Tile *Tile `json:",omitempty"`
	// Unsure means that it is only in a sitemap, and may be no product's.
	Unsure bool `json:",omitempty"`
}

// Page is a lead whose turn has come, and then what became of it.
type Page struct {
	Lead
	// Attempts counts its failures in this run, and Takes the turns that it has had since it was last saved.
	Attempts, Takes int
	Memory          Memory
	// Leads are the pages that it names, and Sent the observations that it gave.
	Leads []Lead
	Sent  []Sent
}

// Sent is how an observation names its listing.
type Sent struct {
	SKU  string
	Page offer.Page
	At   time.Time
}

// Task is a browser task that has a shop's run.
type Task struct{ Retailer, ID string }

// Errors of a Store.
var (
	ErrClaimLost = errors.New("the shop is no longer this worker's to crawl")
	ErrNoPage    = errors.New("no page waits")
	ErrNoRoom    = errors.New("as many browser tasks are running as LOWTIDE_BROWSER_TASKS allows")
)

// Store keeps shops, runs and pages. A method that writes under a claim fails with ErrClaimLost once that is lost.
type Store interface {
	Retailer(ctx context.Context, id string) (retailer.Retailer, error)
	// ClaimCrawls starts a run for each shop that has none.
	ClaimCrawls(ctx context.Context, limit int) ([]Claim, error)
	RenewCrawl(ctx context.Context, claim *Claim) error
	// ReleaseCrawl saves the run's problem and strain, and lets any worker go on with it after a pause.
	ReleaseCrawl(ctx context.Context, claim *Claim, pause time.Duration) error
	// EndCrawl saves the run as ended, and makes the next due after a rest.
	EndCrawl(ctx context.Context, claim *Claim, setbacks int, rest time.Duration) error

	// QueueLeads puts the run in its round, and adds the pages that a round starts from.
	QueueLeads(ctx context.Context, claim *Claim, leads []Lead) error
	// QueueLeftOut adds some of the pages that the round's earlier runs left, if there is room, and counts the rest.
	QueueLeftOut(ctx context.Context, claim *Claim) error
	// TakePage returns the next page in a state, and moves it to the back in case it kills its reader.
	TakePage(ctx context.Context, claim *Claim, state State) (*Page, error)
	HasPage(ctx context.Context, claim *Claim, state State) (bool, error)
	// SavePageOfRun commits a page, its leads and the claim's counts together.
	SavePageOfRun(ctx context.Context, claim *Claim, page *Page) error

	KnownListings(ctx context.Context, retailer string, pages []offer.Page, skus []string) ([]Known, error)
	// ClaimSKUs returns those of the items' SKUs that belong to other products' pages.
	ClaimSKUs(ctx context.Context, claim *Claim, via offer.Page, items []offer.Item) ([]string, error)
	// CountMatched counts the run's observations that have been applied, and those in another retailer's product.
	CountMatched(ctx context.Context, claim *Claim) (matched, shared int, err error)
	// EarlierFinds returns how many listings the last like rounds found, leaving out those that found none.
	EarlierFinds(ctx context.Context, claim *Claim) ([]int, error)
	NoteEvidence(ctx context.Context, key string) error
	// HastenLinkCheck has the links to a page checked now.
	HastenLinkCheck(ctx context.Context, page offer.Page) error

	// HandOver holds the claim for a task that has that long to take it over, or fails with ErrNoRoom.
	HandOver(ctx context.Context, claim *Claim, wait time.Duration, maxTasks int) error
	NameTask(ctx context.Context, claim *Claim, task string) error
	// TakeOver succeeds once for each HandOver.
	TakeOver(ctx context.Context, retailer string, token int64) (*Claim, error)
	CrawlTasks(ctx context.Context) ([]Task, error)
	// ExpireTask ends a dead task's claim ahead of its lease.
	ExpireTask(ctx context.Context, task Task) error
}
