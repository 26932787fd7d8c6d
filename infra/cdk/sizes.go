package main

// size is a deployment's machines and disks. The functions' limits are under Mappings in template.yaml.
type size struct {
	name string
	// zones is how many are used. Each has one Kafka broker, with a replica of every partition.
	zones float64
	// redundant survives the loss of a zone, and refuses to be removed by accident.
	redundant  bool
	backupDays float64

	broker                          string
	brokerGiB                       float64
	rawPartitions, changePartitions float64

	postgres            string
	postgresGiB         float64
	postgresConnections float64
	postgresLogGiB      float64

	cache string

	clickHouse    string
	clickHouseGiB float64
}

var sizes = []size{
	{
		name: "dev", zones: 2, backupDays: 7,
		broker: "kafka.t3.small", brokerGiB: 20, rawPartitions: 8, changePartitions: 4,
		postgres: "t4g.small", postgresGiB: 20, postgresConnections: 300, postgresLogGiB: 2,
		cache:      "cache.t4g.micro",
		clickHouse: "t4g.small", clickHouseGiB: 20,
	},
	{
		name: "prod", zones: 3, redundant: true, backupDays: 14,
		broker: "kafka.m7g.large", brokerGiB: 1200, rawPartitions: 256, changePartitions: 32,
		postgres: "r7g.2xlarge", postgresGiB: 500, postgresConnections: 1500, postgresLogGiB: 32,
		cache:      "cache.m7g.large",
		clickHouse: "m7g.xlarge", clickHouseGiB: 500,
	},
}

// ifRedundant picks by whether a size is redundant.
func ifRedundant[T any](s size, then, otherwise T) T {
	if s.redundant {
		return then
	}
	return otherwise
}
