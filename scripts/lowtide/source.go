package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/source"
)

type sourceCommand struct {
	Add    sourceAdd    `cmd:"" help:"Add a source from its definition, or replace the one of that ID."`
	Test   sourceTest   `cmd:"" help:"Show what a source's first page would give, without storing it."`
	List   sourceList   `cmd:"" help:"List the sources, with their last success, last error and counts."`
	Pause  sourceAction `cmd:"" help:"Stop polling a source."`
	Resume sourceAction `cmd:"" help:"Poll a paused source again."`
	Run    sourceAction `cmd:"" help:"Poll a source now."`
	Remove sourceAction `cmd:"" help:"Forget a source and its credentials. Its offers go stale."`
}

// readSource takes a credential that is written as ${NAME} from the environment.
func readSource(path string) (definition api.NewSource, err error) {
	if _, err := readDefinition(path, &definition); err != nil {
		return definition, err
	}
	for name, value := range definition.Credentials {
		if variable, is := strings.CutPrefix(value, "${"); is && strings.HasSuffix(variable, "}") {
			if definition.Credentials[name] = os.Getenv(variable[:len(variable)-1]); definition.Credentials[name] == "" {
				return definition, fmt.Errorf("%s: the environment has no %s", path, value)
			}
		}
	}
	return definition, nil
}

type sourceAdd struct {
	File string `arg:"" type:"existingfile" help:"The definition, in YAML or JSON."`
	output
}

func (c *sourceAdd) Run(ctx context.Context, server client.Client) error {
	definition, err := readSource(c.File)
	if err != nil {
		return err
	}
	status, err := client.Call[source.Status](ctx, server, "POST /admin/sources", definition)
	if err != nil {
		return err
	}
	return c.show(status, func() { fmt.Printf("Saved %s. It is polled every %s.\n", status.ID, time.Duration(status.Every)) })
}

type sourceTest struct {
	Source string `arg:"" help:"A definition file, or the ID of a source."`
	output
}

func (c *sourceTest) Run(ctx context.Context, server client.Client) error {
	definition, err := readSource(c.Source)
	if os.IsNotExist(err) {
		definition.Definition, err = client.Call[source.Definition](ctx, server, "GET /admin/sources/"+url.PathEscape(c.Source), nil)
	}
	if err != nil {
		return err
	}
	sample, err := client.Call[source.Sample](ctx, server, "POST /admin/sources/test", definition)
	if err != nil {
		return err
	}
	return c.show(sample, func() {
		printPreviews(sample.Offers)
		fmt.Printf("\n%d offers and %d rejected on the first page. Nothing was stored.\n", len(sample.Offers), len(sample.Problems))
		for _, problem := range sample.Problems[:min(len(sample.Problems), 20)] {
			fmt.Println(" ", plain(problem))
		}
	})
}

type sourceList struct{ output }

func (c *sourceList) Run(ctx context.Context, server client.Client) error {
	sources, err := client.Call[api.List[source.Status]](ctx, server, "GET /admin/sources", nil)
	if err != nil {
		return err
	}
	return c.show(sources, func() { printSources(sources.Data) })
}

func printSources(sources []source.Status) {
	printTable("ID\tRETAILER\tKIND\tSTATE\tLAST SUCCESS\tRUNS\tOFFERS\tREJECTED\tLAST ERROR", sources, func(s source.Status) []string {
		state, failure := "active", "-"
		if s.Paused {
			state = "paused"
		} else if s.Failures > 0 {
			state = "failing"
		}
		if s.LastErrorAt != nil {
			failure = since(s.LastErrorAt) + ": " + shorten(s.LastError, 80)
		}
		return []string{s.ID, s.Retailer, s.Kind(), state, since(s.LastSuccess), fmt.Sprint(s.Runs), fmt.Sprint(s.Offers), fmt.Sprint(s.Rejected), failure}
	})
}

func since(at *time.Time) string {
	if at == nil {
		return "never"
	}
	return time.Since(*at).Round(time.Second).String() + " ago"
}

// sourceAction does what its command is named after.
type sourceAction struct {
	ID string `arg:"" help:"The source's ID."`
	output
}

func (c *sourceAction) Run(ctx context.Context, server client.Client, parsed *kong.Context) error {
	action := parsed.Selected().Name
	request := actionRequest(action, "/admin/sources/"+url.PathEscape(c.ID))
	status, err := client.Call[source.Status](ctx, server, request, nil)
	if err != nil {
		return err
	}
	done := map[string]string{"pause": "is paused", "resume": "is polled again", "run": "is being polled", "remove": "is removed"}[action]
	return c.show(status, func() { fmt.Printf("%s %s.\n", c.ID, done) })
}

// actionRequest is the request that pauses, resumes, runs or removes what is at a path.
func actionRequest(action, path string) string {
	if action == "remove" {
		return "DELETE " + path
	}
	return "POST " + path + "/" + action
}
