// Command cdk describes what Lowtide's functions run on, and what watches them. It writes a cloud
// assembly with both sizes, and fails on any finding of cdk-nag.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/cxapi"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
	"go.yaml.in/yaml/v3"

	"lowtide/infra/cdk/cfn"
)

// root is the repository, seen from this module.
const root = "../.."

func main() {
	choices := flag.String("choices", filepath.Join(root, "infra", "aws.yaml"), "the team's choices")
	out := flag.String("out", filepath.Join(root, ".aws-sam", "cdk"), "the folder to write")
	flag.Parse()
	err := synthesise(*choices, *out)
	jsii.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func synthesise(choicesFile, out string) error {
	chosen, choicesErr := readChoices(choicesFile)
	template, templateErr := cfn.Read(filepath.Join(root, "template.yaml"))
	if err := errors.Join(choicesErr, templateErr); err != nil {
		return err
	}
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: &out, AnalyticsReporting: new(false), Context: &map[string]any{
		"aws:cdk:enable-path-metadata":      true,
		"@aws-cdk/aws-iam:minimizePolicies": true,
	}})
	awscdk.Aspects_Of(app).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
	for _, size := range sizes {
		d := deployment{name: "lowtide-" + size.name, size: size, choices: chosen[size.name]}
		parameters := newFoundation(app, d).parameters
		functions := template.With(map[string]any{"Size": size.name, "Caps": size.name, "AWS::StackName": d.name}).Functions()
		newWatch(app, d, functions)
		if err := writeHandover(filepath.Join(out, size.name), parameters, functions); err != nil {
			return err
		}
	}
	return findings(app.Synth(nil))
}

// writeHandover leaves what the rest of a deployment needs: the template's parameters for
// samconfig.toml, and for deploy.sh how many executions the functions reserve.
func writeHandover(prefix string, parameters map[string]string, functions []cfn.Function) error {
	reserved := 0
	for _, function := range functions {
		reserved += function.Concurrency
	}
	text, err := yaml.Marshal(parameters)
	return errors.Join(err, os.MkdirAll(filepath.Dir(prefix), 0o755),
		os.WriteFile(prefix+".parameters.yaml", text, 0o644),
		os.WriteFile(prefix+".concurrency", fmt.Appendln(nil, reserved), 0o644))
}

//nolint:staticcheck // A message's fields have moved to a package that has no Go edition.
func findings(assembly cxapi.CloudAssembly) error {
	var found []error
	for _, stack := range *assembly.Stacks() {
		for _, message := range *stack.Messages() {
			if message.Level != cxapi.SynthesisMessageLevel_INFO {
				found = append(found, fmt.Errorf("%s: %v", *message.Id, message.Entry.Data))
			}
		}
	}
	return errors.Join(found...)
}
