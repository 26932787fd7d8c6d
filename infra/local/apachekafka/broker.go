// Package apachekafka runs a real Apache Kafka broker on loopback, for tests and benchmarks.
package apachekafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/infra/local/child"
)

const properties = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s,FRONTED://%[4]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,FRONTED:PLAINTEXT
advertised.listeners=PLAINTEXT://%[1]s,FRONTED://%[4]s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%[2]s
log.dirs=%[3]s
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=8388608
`

// Broker is a cluster of one node, which is its own controller.
type Broker struct {
	// Address is its host:port, which stays the same when it starts again.
	Address string
	// Front, if set before Start, is the address of a proxy to BehindFront. Its clients are told to stay with it.
	Front, BehindFront string
	// JavaOptions apply from the next Start.
	JavaOptions []string
	// Process is the running JVM, or the last one.
	*child.Process

	folder, classPath string
}

// New fetches the jars if this machine lacks them, and makes an empty broker in a folder.
func New(ctx context.Context, folder string) (*Broker, error) {
	jars, jarsErr := classPath(ctx)
	address, addressErr := child.FreeAddress()
	controller, controllerErr := child.FreeAddress()
	behind, behindErr := child.FreeAddress()
	if err := errors.Join(jarsErr, addressErr, controllerErr, behindErr, os.MkdirAll(folder, 0o700)); err != nil {
		return nil, err
	}
	b := &Broker{Address: address, BehindFront: behind, JavaOptions: []string{"-Xmx512m", "-XX:+UseSerialGC"}, folder: folder, classPath: jars}
	if err := os.WriteFile(b.settings(), fmt.Appendf(nil, properties, address, controller, filepath.Join(folder, "data"), behind), 0o600); err != nil {
		return nil, err
	}
	if output, err := b.java("kafka.tools.StorageTool", "format", "--config", b.settings(), "--cluster-id", "bG93dGlkZS1vbmUtbm9kZQ").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("format Kafka's storage: %w\n%s", err, output)
	}
	return b, nil
}

// Start runs the broker on its data so far, and returns once it takes requests. Stop ends it.
func (b *Broker) Start(ctx context.Context) error {
	client, err := kgo.NewClient(kgo.SeedBrokers(b.Address), kgo.RetryTimeout(time.Second))
	if err != nil {
		return err
	}
	defer client.Close()
	advertised := fmt.Sprintf("advertised.listeners=PLAINTEXT://%s,FRONTED://%s", b.Address, cmp.Or(b.Front, b.BehindFront))
	process, err := child.Start(ctx, b.java("kafka.Kafka", b.settings(), "--override", advertised), filepath.Join(b.folder, "kafka.log"), func(ctx context.Context) error {
		brokers, err := kadm.NewClient(client).ListBrokers(ctx)
		if err == nil && len(brokers) == 0 {
			err = syscall.EAGAIN
		}
		return err
	})
	if err == nil {
		b.Process = process
	}
	return err
}

func (b *Broker) settings() string { return filepath.Join(b.folder, "server.properties") }

func (b *Broker) java(args ...string) *exec.Cmd {
	command := exec.Command("java", b.JavaOptions...)
	command.Args = append(append(command.Args, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", b.classPath), args...)
	return command
}
