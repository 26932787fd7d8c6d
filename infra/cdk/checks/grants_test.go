package checks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"lowtide/infra/cdk/cfn"
)

// grant is one action on one resource. As a need, an empty resource stands for any.
type grant struct{ action, resource string }

func (g grant) covers(need grant) bool {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(g.resource), `\*`, ".*") + "$"
	return g.action == need.action && (need.resource == "" || regexp.MustCompile(pattern).MatchString(need.resource))
}

func (p program) may(need grant) bool {
	return slices.ContainsFunc(p.grants, func(g grant) bool { return g.covers(need) })
}

func grantsIn(t *testing.T, document any) (grants []grant) {
	for _, statement := range cfn.List(cfn.Dig(document, "Statement")) {
		require.Equal(t, "Allow", cfn.Dig(statement, "Effect"))
		for _, action := range cfn.Strings(cfn.Dig(statement, "Action")) {
			require.NotContains(t, action, "*")
			for _, resource := range cfn.Strings(cfn.Dig(statement, "Resource")) {
				grants = append(grants, grant{action, resource})
			}
		}
	}
	return grants
}

// policyGrants takes a policy's document, or the ARN of one that either template makes.
func (d *deployment) policyGrants(t *testing.T, policy any) []grant {
	if cfn.Map(policy) != nil {
		return grantsIn(t, policy)
	}
	const kind = "AWS::IAM::ManagedPolicy"
	for _, managed := range append(d.foundation.Resources(kind), d.template.Resources(kind)...) {
		if policy == ref(managed) {
			return grantsIn(t, managed.Properties["PolicyDocument"])
		}
	}
	require.Fail(t, "no such policy", policy)
	return nil
}

func (d *deployment) functionGrants(t *testing.T, function cfn.Function) (grants []grant) {
	for _, policy := range cfn.List(function.Properties["Policies"]) {
		grants = append(grants, d.policyGrants(t, policy)...)
	}
	for _, policy := range d.template.Resources("AWS::IAM::RolePolicy") {
		if policy.Properties["RoleName"] == "<"+function.ID+"Role>" {
			grants = append(grants, grantsIn(t, policy.Properties["PolicyDocument"])...)
		}
	}
	return grants
}

func ref(resource cfn.Resource) string { return fmt.Sprintf("<%s>", resource.ID) }
