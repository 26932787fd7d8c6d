#!/usr/bin/env bash
# `make deploy` and `make undeploy`: deploy.sh check|up|down dev|prod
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

# A stack that does not exist has no status.
status() { aws cloudformation describe-stacks --stack-name "$1" --output text --query 'Stacks[0].StackStatus' 2>/dev/null || true; }

remove() {
	echo "Removing $1"
	aws cloudformation delete-stack --stack-name "$1"
	aws cloudformation wait stack-delete-complete --stack-name "$1"
}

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

stack() { cdk deploy --app "$assembly" --no-notices --require-approval never "${@:2}" --exclusively "$name-$1"; }

check() { "${CDK_DOCKER:-docker}" info >/dev/null 2>&1 || fail "Start Docker, which builds the Chromium task's image."; }

up() {
	# A stack whose creation failed is empty, and cannot be updated.
	[ "$(status "$name")" != ROLLBACK_COMPLETE ] || remove "$name"
	case $(status "$name") in "" | REVIEW_IN_PROGRESS)
		check_quota
		make_service_roles
		;;
	esac
	[ -n "$(status CDKToolkit)" ] || cdk bootstrap --no-notices "aws://$account/$AWS_REGION"
	# Until the foundation has been whole once, a failure keeps what was made, and the next try goes on from there.
	case $(status "$name-foundation") in
	"" | CREATE_FAILED | UPDATE_FAILED) stack foundation --no-rollback ;;
	*) stack foundation ;;
	esac
	sam deploy --config-env "$size" --region "$AWS_REGION"
	stack watch
	! grep -qx 'MailFrom: ""' "$assembly/$size.parameters.yaml" ||
		echo "No mail is sent until infra/aws.yaml has a MailFrom." >&2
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
		remove "$stack"
	done
	echo "$name is removed. Its data is kept; docs/deploying.md lists it."
}

command -v aws >/dev/null || fail "Install the AWS CLI, and give it credentials."
AWS_REGION=${AWS_REGION:-${AWS_DEFAULT_REGION:-$(aws configure get region || true)}}
[ -n "$AWS_REGION" ] || fail "Choose a region, as in AWS_REGION=eu-west-1."
export AWS_REGION AWS_DEFAULT_REGION=$AWS_REGION
account=$(aws sts get-caller-identity --output text --query Account)
"$1"
