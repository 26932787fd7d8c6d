package checks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standIn plays every tool that deploy.sh runs. It notes each call that would change something.
const standIn = `#!/bin/sh
case "$*" in
*get-caller-identity*) echo 123456789012 ;;
*get-account-settings*) echo "$QUOTA" ;;
*list-roles*ecs*) echo AWSServiceRoleForECS ;;
*EnableTerminationProtection*) echo "$PROTECTED" ;;
*list-roles* | *Outputs* | *wait* | info) ;;
*describe-stacks*lowtide-dev\ *) echo "$FUNCTIONS" ;;
*describe-stacks*) echo "$OTHERS" ;;
*--no-rollback*) echo "cdk deploy, keeping what is made" >>"$CALLS" ;;
*) for last; do :; done; echo "${0##*/} $1 $last" >>"$CALLS" ;;
esac
`

func runScript(t *testing.T, command, typed string, account ...string) (calls []string, output string, err error) {
	tools := t.TempDir()
	for _, tool := range []string{"aws", "cdk", "sam", "docker"} {
		require.NoError(t, os.WriteFile(filepath.Join(tools, tool), []byte(standIn), 0o755))
	}
	require.NoError(t, os.WriteFile(filepath.Join(tools, "calls"), nil, 0o644))
	script := exec.Command(filepath.Join(root, "infra", "deploy.sh"), command, "dev")
	script.Env = append([]string{"PATH=" + tools + ":/usr/bin:/bin", "CALLS=" + tools + "/calls", "AWS_REGION=eu-west-1"}, account...)
	script.Stdin = strings.NewReader(typed + "\n")
	printed, err := script.CombinedOutput()
	return strings.FieldsFunc(text(t, tools, "calls"), func(r rune) bool { return r == '\n' }), string(printed), err
}

func TestAnEmptyAccountIsPreparedAndThenGetsTheStacksInOrder(t *testing.T) {
	stacks := []string{"cdk deploy lowtide-dev-foundation", "sam deploy eu-west-1", "cdk deploy lowtide-dev-watch"}
	calls, output, err := runScript(t, "up", "", "QUOTA=1000")
	require.NoError(t, err, output)
	assert.Equal(t, append([]string{
		"aws iam autoscaling.amazonaws.com", "aws iam elasticache.amazonaws.com", "aws iam rds.amazonaws.com", "cdk bootstrap aws://123456789012/eu-west-1",
		"cdk deploy, keeping what is made",
	}, stacks[1:]...), calls)

	calls, output, err = runScript(t, "up", "", "QUOTA=100", "FUNCTIONS=CREATE_COMPLETE", "OTHERS=CREATE_COMPLETE")
	require.NoError(t, err, output)
	assert.Equal(t, stacks, calls, "an upgrade needs no more of the quota")

	calls, output, err = runScript(t, "up", "", "FUNCTIONS=ROLLBACK_COMPLETE", "OTHERS=CREATE_COMPLETE")
	require.NoError(t, err, output)
	assert.Equal(t, append([]string{"aws cloudformation lowtide-dev"}, stacks...), calls, "a failed first try is cleared away")
}

func TestANewAccountsQuotaStopsADeploymentBeforeAnythingIsMade(t *testing.T) {
	calls, output, err := runScript(t, "up", "", "QUOTA=10")
	require.Error(t, err)
	assert.Contains(t, output, "request-service-quota-increase")
	assert.Empty(t, calls)
}

func TestRemovalNeedsTheNameAndNoProtection(t *testing.T) {
	for typed, protected := range map[string]string{"yes": "False", "lowtide-dev": "True"} {
		calls, _, err := runScript(t, "down", typed, "PROTECTED="+protected)
		require.Error(t, err)
		assert.Empty(t, calls)
	}
	calls, output, err := runScript(t, "down", "lowtide-dev", "PROTECTED=False")
	require.NoError(t, err, output)
	assert.Equal(t, []string{"aws cloudformation lowtide-dev-watch", "aws cloudformation lowtide-dev", "aws cloudformation lowtide-dev-foundation"}, calls)
}
