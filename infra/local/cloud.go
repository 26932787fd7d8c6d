package local

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"lowtide"
	"lowtide/infra/local/sam"
	"lowtide/infra/local/services"
	"lowtide/infra/local/triggers"
	"lowtide/shared/stores"
)

// cloud is the template's functions, running. As on AWS, each has connections of its own.
type cloud struct {
	services  *services.Services
	gateway   *http.ServeMux
	clients   []*stores.Stores
	running   sync.WaitGroup
	consumers consumers
	visits    triggers.Visits
}

// deploy starts every trigger in the template. They run until the context ends.
func (c *cloud) deploy(ctx context.Context) error {
	functions, err := sam.Functions(lowtide.Template)
	if err != nil {
		return err
	}
	for _, function := range functions {
		clients, err := c.connect(ctx)
		if err != nil {
			return err
		}
		for _, trigger := range function.Triggers {
			if err := c.attach(ctx, function, trigger, clients); err != nil {
				return fmt.Errorf("function %s: %w", function.Name, err)
			}
		}
	}
	return nil
}

func (c *cloud) connect(ctx context.Context) (*stores.Stores, error) {
	clients, err := stores.Open(ctx, c.services.Settings)
	if err == nil {
		c.clients = append(c.clients, clients)
	}
	return clients, err
}

// wait returns once the triggers have stopped and their connections are closed.
func (c *cloud) wait() {
	c.running.Wait()
	for _, clients := range c.clients {
		clients.Close()
	}
}

func (c *cloud) attach(ctx context.Context, function sam.Function, trigger sam.Trigger, clients *stores.Stores) error {
	properties := trigger.Properties
	if trigger.Type == sam.HTTP && routes[function.Name] != nil {
		c.gateway.Handle(trigger.Route(), c.visits.Noting(routes[function.Name](clients)))
		return nil
	}
	code := c.handlers()[function.Name]
	if code == nil {
		return errors.New("infra/local/functions.go does not list its code")
	}
	f := triggers.Function{Name: function.Name, Timeout: function.Timeout, Handler: code(clients)}
	switch trigger.Type {
	case sam.Kafka:
		c.consumers.add(ctx, &c.running, properties.Group, func(ctx context.Context) {
			triggers.Kafka(ctx, f, triggers.Mapping{
				Brokers: clients.Settings.KafkaBrokers, Topic: properties.Topics[0], Group: properties.Group,
				BatchSize: properties.BatchSize, Window: time.Duration(properties.WindowSeconds) * time.Second, Visits: &c.visits,
			})
		})
	case sam.S3:
		c.running.Go(func() { triggers.S3(ctx, f, c.watch(clients, properties.Pattern.Detail.Object.Key[0].Prefix)) })
	case sam.Schedule:
		interval, err := trigger.Interval()
		if err != nil {
			return err
		}
		c.running.Go(func() { triggers.Schedule(ctx, f, interval) })
	default:
		return fmt.Errorf("a trigger of type %s cannot be played", trigger.Type)
	}
	return nil
}

func (c *cloud) watch(clients *stores.Stores, prefix string) triggers.Watch {
	watch := triggers.Watch{
		Bucket: clients.Bucket, Prefix: prefix, Journal: filepath.Join(c.services.Data, "run", "s3-events"),
		List: clients.Bucket.List, IsWhole: func(string) bool { return true }, Every: time.Second,
	}
	if folder := c.services.Folder; folder != nil {
		watch.List, watch.IsWhole, watch.Stirred, watch.Every = folder.List, folder.IsWhole, folder.Stirred, 100*time.Millisecond
	}
	return watch
}
