//go:build real

package lambda_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"lowtide"
	"lowtide/infra/local/child"
	"lowtide/shared/config"
	"lowtide/tests/rig"
)

// built has what `make lambda-tools` makes: the emulator, moto and a binary for each function.
var built = filepath.Join(rig.Root, "bin", "lambda")

// function is one execution environment: a bootstrap binary under the runtime interface emulator.
type function struct {
	name, url, logPath string
	emulator           *child.Process
}

type templateFunction struct {
	CodeURI     string `yaml:"CodeUri"`
	Environment struct {
		Variables map[string]yaml.Node `yaml:"Variables"`
	} `yaml:"Environment"`
	Events map[string]struct {
		Type string `yaml:"Type"`
	} `yaml:"Events"`
}

// environment has the settings that template.yaml gives a function, and so fails one that needs more.
func (a *account) environment(t *testing.T, name string) []string {
	var template struct {
		Globals struct {
			Function templateFunction `yaml:"Function"`
		} `yaml:"Globals"`
		Resources map[string]struct {
			Properties yaml.Node `yaml:"Properties"`
		} `yaml:"Resources"`
	}
	require.NoError(t, yaml.Unmarshal(lowtide.Template, &template))
	var own templateFunction
	for _, resource := range template.Resources {
		var f templateFunction
		if resource.Properties.Decode(&f) == nil && f.CodeURI == "functions/"+name+"/bootstrap" {
			own = f
		}
	}
	require.NotEmpty(t, own.CodeURI, "template.yaml lacks %s", name)
	variables := template.Globals.Function.Environment.Variables
	maps.Copy(variables, own.Environment.Variables)
	pairs := []string{"AWS_LAMBDA_FUNCTION_TIMEOUT=60"}
	for setting, node := range variables {
		value := a.values[strings.TrimPrefix(setting, config.Prefix)]
		if node.Tag == "!!str" {
			value = node.Value
		}
		pairs = append(pairs, setting+"="+value)
	}
	if _, direct := variables["LOWTIDE_POSTGRES_LOGIN_ARN"]; direct {
		pairs = append(pairs, "LOWTIDE_POSTGRES_URL="+a.directPostgres)
	}
	for _, event := range own.Events {
		if event.Type == "ScheduleV2" {
			pairs = append(pairs, briefly)
		}
	}
	return pairs
}

// briefly lets a function work for two seconds, as one that runs throughout stops ten before its timeout.
const briefly = "AWS_LAMBDA_FUNCTION_TIMEOUT=12"

// function returns a function's environment, starting it with some more settings the first time.
func (a *account) function(t *testing.T, name string, settings ...string) *function {
	if a.functions[name] != nil {
		return a.functions[name]
	}
	address, err := child.FreeAddress()
	require.NoError(t, err)
	runtimeAPI, err := child.FreeAddress()
	require.NoError(t, err)
	f := &function{name: name, url: "http://" + address + "/2015-03-31/functions/function/invocations", logPath: filepath.Join(a.folder, name+".log")}
	command := exec.Command(filepath.Join(built, "aws-lambda-rie"), "--log-level", "error",
		"--runtime-interface-emulator-address", address, "--runtime-api-address", runtimeAPI, filepath.Join(built, name))
	command.Env = slices.Concat(a.everywhere, a.environment(t, name), settings)
	f.emulator, err = child.Start(t.Context(), command, f.logPath, child.Listening(address))
	require.NoError(t, err)
	a.functions[name] = f
	return f
}

func (a *account) stopFunctions() {
	for _, f := range a.functions {
		f.emulator.Stop(syscall.SIGTERM)
	}
}

func sample(t *testing.T, file string) []byte {
	content, err := os.ReadFile(filepath.Join(rig.Root, "events", file))
	require.NoError(t, err)
	return content
}

func (f *function) log() string {
	text, _ := os.ReadFile(f.logPath)
	return string(text)
}

// try returns the function's answer, or its failure.
func (f *function) try(ctx context.Context, event []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, f.url, bytes.NewReader(event))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	var failure struct{ ErrorType string }
	_ = json.Unmarshal(answer, &failure)
	if failure.ErrorType != "" || response.StatusCode != http.StatusOK || bytes.HasPrefix(answer, []byte("Task timed out")) {
		return nil, fmt.Errorf("%s failed: %s %s", f.name, response.Status, answer)
	}
	return answer, err
}

func (f *function) invoke(t *testing.T, event []byte) []byte {
	t.Helper()
	answer, err := f.try(t.Context(), event)
	require.NoError(t, err, f.log())
	return answer
}

// causes shows that an effect is missing, and then gives the function its sample until it is there.
func (f *function) causes(t *testing.T, effect func() bool) {
	t.Helper()
	require.False(t, effect(), "the effect is there before %s has run", f.name)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if f.invoke(t, sample(t, f.name+".json")); effect() {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	assert.Fail(t, f.name+" had no effect", f.log())
}
