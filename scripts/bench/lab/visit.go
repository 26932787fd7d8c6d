package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Latencies are the times that requests took.
type Latencies []time.Duration

// P99 is the 99th percentile in milliseconds.
func (l Latencies) P99() float64 {
	slices.Sort(l)
	return float64(l[len(l)*99/100]) / float64(time.Millisecond)
}

// Visit requests addresses at a steady rate until the context ends. It does not wait for one answer
// before the next request, so a slow one cannot hide others. Any answer but 200 is an error.
func Visit(ctx context.Context, perSecond int, address func() string) (Latencies, error) {
	client := &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
	defer client.CloseIdleConnections()
	var mutex sync.Mutex
	var latencies Latencies
	var failure error
	var requests sync.WaitGroup
	for ticks := time.Tick(time.Second / time.Duration(perSecond)); ctx.Err() == nil; <-ticks {
		next := address()
		requests.Go(func() {
			started := time.Now()
			err := get(client, next)
			mutex.Lock()
			defer mutex.Unlock()
			latencies, failure = append(latencies, time.Since(started)), cmp.Or(failure, err)
		})
	}
	requests.Wait()
	return latencies, failure
}

func get(client *http.Client, address string) error {
	response, err := client.Get(address)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s", address, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// Hammer has some clients each request an address again as soon as it is answered, for a while.
func Hammer(clients int, length time.Duration, address string) (Latencies, error) {
	client := &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	each, until := make([]Latencies, clients), time.Now().Add(length)
	var asking errgroup.Group
	for i := range each {
		asking.Go(func() (err error) {
			for started := time.Now(); err == nil && started.Before(until); started = time.Now() {
				err = get(client, address)
				each[i] = append(each[i], time.Since(started))
			}
			return err
		})
	}
	err := asking.Wait()
	return slices.Concat(each...), err
}
