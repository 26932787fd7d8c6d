#!/usr/bin/env bash
# `make deploy` and `make undeploy`, after the builds: deploy.sh up|down dev|prod
set -euo pipefail
cd "$(dirname "$0")/.."
size=$2
name=lowtide-$size
assembly=.aws-sam/cdk
export AWS_PAGER=

fail() {
	echo "$*" >&2
	exit 1
}

exists() { aws cloudformation describe-stacks --stack-name "$1" >/dev/null 2>&1; }

output() {
	aws cloudformation describe-stacks --stack-name "$name" --output text --query "Stacks[0].Outputs[?OutputKey=='$1'].OutputValue"
}

# Lambda keeps 100 executions unreserved, and a new account can have as few as 10 in all.
# Better to learn that now than after the foundation's 45 minutes.
check_quota() {
	local free needed
	free=$(aws lambda get-account-settings --output text --query AccountLimit.UnreservedConcurrentExecutions)
	needed=$(($(cat "$assembly/$size.concurrency") + 100))
	((free >= needed)) || fail "$name needs $needed unreserved Lambda executions, and $AWS_REGION has $free. Ask for more:
  aws service-quotas request-service-quota-increase --service-code lambda --quota-code L-B99A9384 --desired-value 1000"
}

# Each service makes its role on first use, but CloudFormation can need it before it has taken effect.
make_service_roles() {
	local service
	for service in autoscaling ecs elasticache rds; do
		[ -n "$(aws iam list-roles --path-prefix "/aws-service-role/$service.amazonaws.com/" --output text --query 'Roles[].RoleName')" ] ||
			aws iam create-service-linked-role --aws-service-name "$service.amazonaws.com" >/dev/null
	done
}

stack() { cdk deploy --app "$assembly" --no-notices --require-approval never --exclusively "$name-$1"; }

up() {
	"${CDK_DOCKER:-docker}" info >/dev/null 2>&1 || fail "Start Docker, which builds the Chromium task's image."
	if ! exists "$name"; then
		check_quota
		make_service_roles
	fi
	exists CDKToolkit || cdk bootstrap --no-notices "aws://$account/$AWS_REGION"
	stack foundation
	sam deploy --config-env "$size" --region "$AWS_REGION"
	stack watch
	cat <<END

$name is up. To use it:
  export LOWTIDE_URL=$(output Url)
  export LOWTIDE_ADMIN_TOKEN=\$(aws secretsmanager get-secret-value --secret-id $(output AdminTokenArn) --output text --query SecretString)
END
}

down() {
	local answer stack
	[ "$(aws cloudformation describe-stacks --stack-name "$name-foundation" --output text --query 'Stacks[0].EnableTerminationProtection')" != True ] ||
		fail "$name is protected. docs/deploying.md, under Remove, says how to lift that."
	read -rp "Remove $name from account $account in $AWS_REGION? Type its name: " answer
	[ "$answer" = "$name" ] || fail "Nothing was removed."
	for stack in "$name-watch" "$name" "$name-foundation"; do
		echo "Removing $stack"
		aws cloudformation delete-stack --stack-name "$stack"
		aws cloudformation wait stack-delete-complete --stack-name "$stack"
	done
	echo "$name is removed. Its data is kept; docs/deploying.md lists it."
}

command -v aws >/dev/null || fail "Install the AWS CLI, and give it credentials."
AWS_REGION=${AWS_REGION:-${AWS_DEFAULT_REGION:-$(aws configure get region || true)}}
[ -n "$AWS_REGION" ] || fail "Choose a region, as in AWS_REGION=eu-west-1."
export AWS_REGION AWS_DEFAULT_REGION=$AWS_REGION
account=$(aws sts get-caller-identity --output text --query Account)
"$1"
