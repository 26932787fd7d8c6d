# The task that renders shops' pages on Fargate. From the repository's root:
#   docker build -f infra/browser/Dockerfile .
FROM public.ecr.aws/docker/library/golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /lowtide ./scripts/lowtide

FROM public.ecr.aws/docker/library/debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home lowtide
COPY --from=build /lowtide /usr/local/bin/lowtide
USER lowtide
# Fargate gives no user namespaces, which Chromium's own sandbox needs.
ENV LOWTIDE_CHROMIUM_NO_SANDBOX=true
ENTRYPOINT ["lowtide", "render"]
