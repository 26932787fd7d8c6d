package checks

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// mayBeEmpty has the settings that a function reads and can do without on AWS.
var mayBeEmpty = []string{
	"CURRENCY", "TRUSTED_PROXIES", "ALLOW_NETWORKS", "CRAWLER_CONTACT", "PROXIES_ARN", "PROXIES",
	// Without a domain, these two go by each request's address.
	"api PUBLIC_URL", "event-stream PUBLIC_URL",
	// The browser's image sets or finds these.
	"CHROMIUM", "CHROMIUM_NO_SANDBOX",
	// These are for one machine.
	"DEMO_HOST", "MAIL_FOLDER", "SMTP_URL", "SECRETS_FOLDER", "BROWSER_PROGRAM",
}

// badDefault has the settings whose default suits only one machine.
var badDefault = []string{"BUCKET", "MAIL_FROM", "SECRETS_PREFIX"}

// toReach has what each store's client is made from, before a function's own code runs.
var toReach = map[string][]string{
	"postgres":   {"POSTGRES_URL", "POSTGRES_IAM"},
	"redis":      {"REDIS_URL", "REDIS_CLUSTER", "REDIS_IAM_CACHE"},
	"kafka":      {"KAFKA_BROKERS", "KAFKA_IAM"},
	"clickhouse": {"CLICKHOUSE_URL", "CLICKHOUSE_LOGIN_ARN"},
	"bucket":     {"BUCKET"},
}

// settingsIn returns the tags of a struct's fields, and of those that it embeds.
func settingsIn(settings types.Type) map[types.Object]reflect.StructTag {
	tags := map[types.Object]reflect.StructTag{}
	fields := settings.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Embedded() {
			maps.Copy(tags, settingsIn(field.Type()))
		} else {
			tags[field] = reflect.StructTag(fields.Tag(i))
		}
	}
	return tags
}

// neededSettings returns those that a program reads and that have no fit default, each with its reader.
func (p program) neededSettings(t *testing.T) map[string]types.Object {
	settings := settingsIn(find(t, "shared/config", "Settings").Type())
	// This reads whichever secrets a function has been pointed to.
	readSecrets := find(t, "shared/stores", "Stores", "readSecrets")
	needed := map[string]types.Object{}
	for object, reader := range p.reached {
		for _, name := range toReach[storeOf(object)] {
			needed[name] = object
		}
		name := settings[object].Get("env")
		hasDefault := settings[object].Get("envDefault") != "" && !slices.Contains(badDefault, name)
		if name != "" && !hasDefault && reader != readSecrets {
			needed[name] = object
		}
	}
	return needed
}

func TestEachFunctionIsGivenTheSettingsThatItReads(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, p := range d.programs(t) {
			for name, reader := range p.neededSettings(t) {
				if p.setting(name)+p.setting(name+"_ARN") == "" && !slices.Contains(mayBeEmpty, name) && !slices.Contains(mayBeEmpty, p.Folder+" "+name) {
					t.Errorf("%s is not given LOWTIDE_%s, which it needs for %s", p.Folder, name, p.path(reader))
				}
			}
		}
	})
}

func TestEveryVariableIsASetting(t *testing.T) {
	var names []string
	for _, tag := range settingsIn(find(t, "shared/config", "Settings").Type()) {
		names = append(names, "LOWTIDE_"+tag.Get("env"))
	}
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, p := range d.programs(t) {
			for name, value := range p.Environment {
				assert.True(t, slices.Contains(names, name), "%s is given %s, which nothing reads", p.Folder, name)
				assert.False(t, strings.Contains(value.(string), "{{resolve:secretsmanager"), "%s has a secret in %s", p.Folder, name)
			}
		}
	})
}
