package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/apikey"
	"lowtide/shared/awsauth"
	"lowtide/shared/client"
)

type keyCommand struct {
	Add    keyAdd    `cmd:"" help:"Make a key for a retailer, or for an app that reads."`
	List   keyList   `cmd:"" help:"List the keys."`
	Revoke keyRevoke `cmd:"" help:"End a key, or all of a retailer's."`
	S3     keyS3     `cmd:"" name:"s3" help:"Print a retailer's S3 credentials for the next hour, as a credential_process."`
}

type keyAdd struct {
	Retailer  string `placeholder:"ID" help:"The retailer whose feeds it may send."`
	Name      string `placeholder:"APP" help:"Who or what uses it."`
	RateLimit int    `placeholder:"N" help:"Its own limit of requests a minute."`
	output
}

// Run prints the key alone on standard output, for a script to catch.
func (c *keyAdd) Run(ctx context.Context, server client.Client) error {
	key, err := client.Call[api.IssuedKey](ctx, server, "POST /admin/keys", api.NewKey{Retailer: c.Retailer, Name: c.Name, RateLimit: c.RateLimit})
	if err != nil {
		return err
	}
	return c.show(key, func() {
		fmt.Println(key.Secret)
		fmt.Fprintf(os.Stderr, "That is key %d. Save it now: it cannot be shown again.\n", key.ID)
	})
}

type keyList struct {
	Retailer string `placeholder:"ID" help:"Only this retailer's."`
	output
}

func (c *keyList) Run(ctx context.Context, server client.Client) error {
	keys, err := client.Call[api.List[apikey.Key]](ctx, server, "GET /admin/keys?retailer="+url.QueryEscape(c.Retailer), nil)
	if err != nil {
		return err
	}
	return c.show(keys, func() { printKeys(keys.Data) })
}

type keyRevoke struct {
	Key      string `arg:"" optional:"" help:"The key's ID, or the key itself."`
	Retailer string `placeholder:"ID" help:"With no key given, end all of this retailer's."`
	output
}

func (c *keyRevoke) Run(ctx context.Context, server client.Client) error {
	keys, err := client.Call[api.List[apikey.Key]](ctx, server, "POST /admin/keys/revoke", api.Revocation{Key: c.Key, Retailer: c.Retailer})
	if err != nil {
		return err
	}
	return c.show(keys, func() { printKeys(keys.Data) })
}

type keyS3 struct {
	Retailer string `required:"" placeholder:"ID" help:"The retailer whose feeds they may write, and whose reports they may read."`
	withKey
}

func (c *keyS3) Run(ctx context.Context, server client.Client) error {
	lent, err := client.Call[awsauth.S3Credentials](ctx, c.use(server), "POST "+client.RetailerPath(c.Retailer)+"/s3-credentials", nil)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(lent)
}

func printKeys(keys []apikey.Key) {
	printTable("ID\tSTARTS\tRETAILER\tNAME\tRATE LIMIT\tADDED\tSTATE", keys, func(key apikey.Key) []string {
		limit, state := "default", "live"
		if key.RateLimit > 0 {
			limit = strconv.Itoa(key.RateLimit)
		}
		if key.RevokedAt != nil {
			state = "revoked"
		}
		return []string{strconv.FormatInt(key.ID, 10), key.Hint, orDash(&key.Retailer), orDash(&key.Name), limit, key.CreatedAt.Format(time.DateOnly), state}
	})
}
