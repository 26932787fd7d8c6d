package local

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"lowtide/infra/local/demo"
	"lowtide/infra/local/services"
	"lowtide/shared/upload"
)

// EnvFile, under the data folder, has the running Lowtide's addresses and passwords as NAME='value' lines.
const EnvFile = "env"

// signpost says where things are: on the screen without secrets, and in EnvFile with them.
type signpost struct {
	services   *services.Services
	url        string
	givenToken bool
	example    string
	// wasDemo means that the data has the demo's shops, though the demo is not running.
	wasDemo bool
}

func (p signpost) envFile() string { return filepath.Join(p.services.Data, EnvFile) }

func (p signpost) writeEnv() error {
	s := p.services.Settings
	var exports strings.Builder
	for _, variable := range [][2]string{
		{"URL", p.url}, {"ADMIN_TOKEN", s.AdminToken}, {"POSTGRES_URL", s.PostgresURL}, {"REDIS_URL", s.RedisURL},
		{"REDIS_CLUSTER", strconv.FormatBool(s.RedisCluster)}, {"KAFKA_BROKERS", strings.Join(s.KafkaBrokers, ",")}, {"CLICKHOUSE_URL", s.ClickHouseURL},
		{"BUCKET", s.Bucket}, {"S3_ENDPOINT", s.S3Endpoint}, {"S3_ACCESS_KEY", s.S3AccessKey}, {"S3_SECRET_KEY", s.S3SecretKey},
	} {
		fmt.Fprintf(&exports, "LOWTIDE_%s='%s'\n", variable[0], strings.ReplaceAll(variable[1], `'`, `'\''`))
	}
	return os.WriteFile(p.envFile(), []byte(exports.String()), 0o600)
}

func (p signpost) print(out io.Writer) {
	s := p.services.Settings
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(name, value string) { fmt.Fprintf(table, "  %s\t%s\n", name, value) }
	fmt.Fprintf(table, "Lowtide is ready at %s\n\n", p.url)
	if p.givenToken {
		line("Admin token", "from LOWTIDE_ADMIN_TOKEN")
	} else {
		line("Admin token", filepath.Join(p.services.Data, adminTokenFile))
	}
	if folder := p.services.Folder; folder != nil {
		line("Drop feeds in", filepath.Join(folder.Root, upload.Incoming, "<retailer>")+"/")
		line("Reports", filepath.Join(folder.Root, upload.Reports, "<retailer>")+"/")
	}
	line("Kafka", strings.Join(s.KafkaBrokers, ","))
	line("PostgreSQL", host(s.PostgresURL))
	line("Redis", host(s.RedisURL))
	line("ClickHouse", host(s.ClickHouseURL))
	line("S3", s.S3Endpoint+"/"+s.Bucket)
	line("Passwords", p.envFile())
	if p.example != "" {
		fmt.Fprint(table, "\nThis is a demo: its shops are simulated, and their prices move every five seconds.\n\n")
		line("Shop", p.url+"/")
		line("Operate", p.url+"/sign-in with the admin token")
		line("Sell", p.url+"/sign-in with the key in "+filepath.Join(p.services.Data, demo.KeyFile))
		line("", "and upload "+filepath.Join(p.services.Data, demo.FeedFile))
		line("Ask the API", "curl '"+p.url+p.example+"'")
	}
	if p.wasDemo {
		fmt.Fprint(table, "\nThis data is a demo's: the demo-* shops are simulated. Keep real prices in another --data folder.\n")
	}
	fmt.Fprint(table, "\nCtrl-C stops it.\n")
	_ = table.Flush()
}

func host(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return "as set"
}
