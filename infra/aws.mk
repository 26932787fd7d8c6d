# Deploying to AWS, and the checks of that which need no account. See docs/deploying.md.
SAM_VERSION := 1.170.0
CFN_LINT_VERSION := 1.58.0
CDK_VERSION := 2.1149.0
SAM_TOOLS := .tools/sam-$(SAM_VERSION)/bin
CDK := .tools/cdk-$(CDK_VERSION)/node_modules/.bin/cdk
ASSEMBLY := .aws-sam/cdk

export SAM_CLI_TELEMETRY := 0
export CDK_DISABLE_CLI_TELEMETRY := true

.PHONY: deploy undeploy check-aws aws-size aws-functions aws-synth aws-template aws-lint

deploy: aws-size ## Deploy or upgrade on AWS: make deploy SIZE=dev
	infra/deploy.sh check $(SIZE)
	$(MAKE) $(CDK) aws-synth aws-functions
	PATH="$(abspath $(SAM_TOOLS)):$(abspath $(dir $(CDK))):$$PATH" infra/deploy.sh up $(SIZE)

undeploy: aws-size ## Remove a deployment from AWS, and keep its data
	infra/deploy.sh down $(SIZE)

aws-size:
	@case "$(SIZE)" in dev | prod) ;; *) echo "Give SIZE=dev or SIZE=prod." >&2; exit 2 ;; esac

# No check calls AWS, and none could by mistake.
check-aws: export AWS_ACCESS_KEY_ID := none
check-aws: export AWS_SECRET_ACCESS_KEY := none
check-aws: export AWS_ENDPOINT_URL := http://127.0.0.1:9
check-aws: export AWS_EC2_METADATA_DISABLED := true
check-aws: export AWS_DEFAULT_REGION := us-east-1
check-aws: ## Build and check both sizes with AWS's own tools, without an account
	$(MAKE) -j2 COMPILER_FLAGS=-l aws-functions aws-template aws-lint

aws-template: $(SAM_TOOLS)/sam aws-synth
	$(SAM_TOOLS)/sam validate --lint
	go -C infra/cdk run -ldflags=-s . -choices checks/every-choice.yaml -out $(abspath $(ASSEMBLY))/every-choice
	$(SAM_TOOLS)/cfn-lint --config-file infra/cdk/cfn-lint.yaml -- $(ASSEMBLY)/*.template.json $(ASSEMBLY)/every-choice/*.template.json
	go -C infra/cdk test -count=1 -timeout 30m ./checks

aws-lint: $(LINT) aws-synth
	go -C infra/cdk vet ./...
	cd infra/cdk && $(abspath $(LINT)) run --allow-parallel-runners

# Synthesis runs cdk-nag too.
aws-synth:
	rm -rf $(ASSEMBLY)
	go -C infra/cdk run -ldflags=-s .

# One after another, so that all but the first find their packages in Go's cache. SAM's own cache
# would miss a change under shared/. A check ships nothing, so it compiles without inlining.
aws-functions: $(SAM_TOOLS)/sam
	GOFLAGS="-tags=lambda.norpc -ldflags=-s -trimpath -buildvcs=false '-gcflags=all=-dwarf=false $(COMPILER_FLAGS)'" $(SAM_TOOLS)/sam build --no-cached

$(SAM_TOOLS)/sam:
	python3 -m venv $(dir $(SAM_TOOLS))
	$(SAM_TOOLS)/pip install --quiet --no-compile aws-sam-cli==$(SAM_VERSION) cfn-lint==$(CFN_LINT_VERSION)

$(CDK):
	npm install --silent --prefix .tools/cdk-$(CDK_VERSION) aws-cdk@$(CDK_VERSION)
