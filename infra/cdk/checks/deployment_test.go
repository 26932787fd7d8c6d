package checks

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"lowtide/infra/cdk/cfn"
)

const root = "../../.."

// deployment is one size, with the template's parameters as CloudFormation would resolve them.
type deployment struct {
	foundation, watch, template cfn.Template
	// given is what SAM is passed, and stored what Parameter Store holds.
	given  map[string]string
	stored map[string]any
}

func eachSize(t *testing.T, check func(*testing.T, *deployment)) {
	for _, size := range []string{"dev", "prod"} {
		t.Run(size, func(t *testing.T) { check(t, read(t, ".", size)) })
		t.Run(size+" with every choice", func(t *testing.T) { check(t, read(t, "every-choice", size)) })
	}
}

func read(t *testing.T, folder, size string) *deployment {
	template := func(path ...string) cfn.Template {
		parsed, err := cfn.Read(filepath.Join(path...))
		require.NoError(t, err, "run `make check-aws`")
		return parsed
	}
	name, assembly := "lowtide-"+size, filepath.Join(root, ".aws-sam", "cdk", folder)
	d := &deployment{
		foundation: template(assembly, name+"-foundation.template.json"), watch: template(assembly, name+"-watch.template.json"), stored: map[string]any{},
	}
	require.NoError(t, yaml.Unmarshal([]byte(text(t, assembly, size+".parameters.yaml")), &d.given))
	for _, parameter := range d.foundation.Resources("AWS::SSM::Parameter") {
		d.stored[fmt.Sprint(parameter.Properties["Name"])] = parameter.Properties["Value"]
	}
	values := map[string]any{"AWS::StackName": name}
	for parameter, value := range d.given {
		if values[parameter] = value; d.stored[value] != nil {
			values[parameter] = d.stored[value]
		}
	}
	// The checks are about a deployment with everything turned on.
	maps.Copy(values, map[string]any{"Caps": size, "MailFrom": "alerts@example.com", "ProxiesArn": "<proxies>"})
	d.template = template(root, "template.yaml").With(values)
	return d
}

func text(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

var loadCode = sync.OnceValues(func() (*Code, error) {
	return Load(root, "./functions/...", "./shared/...", "./scripts/lowtide")
})

// find takes a package's path within the module, and the name of a declaration and perhaps of its method.
func find(t *testing.T, pkg string, names ...string) types.Object {
	code, err := loadCode()
	require.NoError(t, err)
	require.NotNil(t, code.Packages["lowtide/"+pkg], pkg)
	object := code.Packages["lowtide/"+pkg].Scope().Lookup(names[0])
	if object != nil && len(names) > 1 {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, object.Pkg(), names[1])
	}
	require.NotNil(t, object, "%s has no %v", pkg, names)
	return object
}

// program is a function or the browser's task: what its code uses, and what it is given.
type program struct {
	cfn.Function
	reached map[types.Object]types.Object
	grants  []grant
}

func (d *deployment) programs(t *testing.T) (programs []program) {
	code, err := loadCode()
	require.NoError(t, err)
	for _, function := range d.template.Functions() {
		var skipped []types.Object
		if function.Folder == "event-stream" {
			skipped = otherRoutes(t)
		}
		programs = append(programs, program{function, code.Reach(find(t, "functions/"+function.Folder, "New"), skipped...), d.functionGrants(t, function)})
	}
	browser, grants := d.browser(t)
	wiring := []types.Object{
		// A function's walk starts past these, which touch every store and setting and call nothing.
		find(t, "shared/config", "Load"), find(t, "shared/stores", "Open"), find(t, "shared/stores", "Stores", "Close"),
		// The task reads a secret only if a setting names one.
		find(t, "shared/awsauth", "Secrets", "Text"),
	}
	return append(programs, program{browser, code.Reach(find(t, "scripts/lowtide", "renderCommand", "Run"), wiring...), grants})
}

// otherRoutes is what event-stream shares with api, and API Gateway never sends it.
func otherRoutes(t *testing.T) []types.Object {
	routes := []types.Object{find(t, "shared/web", "New")}
	for method := range find(t, "shared/api", "server").Type().(*types.Named).Methods() {
		if strings.HasSuffix(method.Name(), "Routes") && method.Name() != "eventRoutes" {
			routes = append(routes, method)
		}
	}
	return routes
}

// browser presents the Chromium task as one more function.
func (d *deployment) browser(t *testing.T) (task cfn.Function, grants []grant) {
	definition := d.only(t, "AWS::ECS::TaskDefinition")
	task = cfn.Function{Folder: "the browser", Environment: map[string]any{}}
	for field, tag := range settingsIn(find(t, "shared/config", "Crawl").Type()) {
		if field.Name() == "BrowserTasks" {
			task.Concurrency = number(t, tag.Get("envDefault"))
		}
	}
	for _, variable := range cfn.List(cfn.Dig(cfn.List(definition["ContainerDefinitions"])[0], "Environment")) {
		task.Environment[fmt.Sprint(cfn.Dig(variable, "Name"))] = cfn.Dig(variable, "Value")
	}
	role := strings.Trim(strings.Replace(fmt.Sprint(definition["TaskRoleArn"]), ".Arn", "", 1), "<>")
	for _, policy := range cfn.List(d.foundation.At("Resources", role, "Properties", "ManagedPolicyArns")) {
		grants = append(grants, d.policyGrants(t, policy)...)
	}
	for _, policy := range d.foundation.Resources("AWS::IAM::Policy") {
		if slices.Contains(cfn.Strings(policy.Properties["Roles"]), "<"+role+">") {
			grants = append(grants, grantsIn(t, policy.Properties["PolicyDocument"])...)
		}
	}
	return task, grants
}

// path tells how a program comes to use something.
func (p program) path(object types.Object) string {
	var steps []string
	for ; object != nil; object = p.reached[object] {
		steps = append(steps, Name(object))
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

func (p program) setting(name string) string {
	value, _ := p.Environment["LOWTIDE_"+name].(string)
	return value
}
