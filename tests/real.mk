# Checks against the real thing, where `make test` has a stand-in. They need Java 17, Maven and Python.
RIE_VERSION := v0.0.0-20261030222936-bef5c4ba774d
MOTO_VERSION := 5.2.7
RIE := .tools/rie-$(RIE_VERSION)/aws-lambda-rie
MOTO := .tools/moto-$(MOTO_VERSION)/bin/moto_server
FUNCTIONS := $(patsubst functions/%/bootstrap,%,$(wildcard functions/*/bootstrap))

.PHONY: test-lambda test-real lambda-tools

test-lambda: build ## Run each function's binary through AWS's runtime interface emulator
	$(MAKE) -j2 lambda-tools
	go test -count=1 -tags real ./tests/lambda

test-real: build ## Run the end-to-end tests on Apache Kafka and a Redis cluster
	LOWTIDE_TEST_SERVICES=real go test -count=1 -p 2 -parallel 6 -timeout 20m ./tests/...

lambda-tools: $(RIE) $(MOTO) $(FUNCTIONS:%=bin/lambda/%)
	ln -sf $(abspath $(RIE) $(MOTO)) bin/lambda/

# Go knows better than make whether a binary is stale.
bin/lambda/%: always
	go build -ldflags=-s -o $@ ./functions/$*/bootstrap

.PHONY: always

$(RIE):
	GOBIN=$(abspath $(@D)) go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(RIE_VERSION)

$(MOTO):
	python3 -m venv $(dir $(@D))
	$(@D)/pip install --quiet 'moto[s3]==$(MOTO_VERSION)' flask flask-cors
