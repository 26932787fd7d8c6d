# Stands in for infra/aws.yaml, so that what a team may turn on is synthesised and linted too.
dev:
  Country: GB
  MailFrom: Lowtide <alerts@example.com>
  AlarmEmail: operators@example.com
  Domain: prices.example.com
  CertificateArn: arn:aws:acm:eu-west-1:123456789012:certificate/11111111-2222-3333-4444-555555555555
  CrawlerContact: https://prices.example.com/crawler
  ProxiesArn: arn:aws:secretsmanager:eu-west-1:123456789012:secret:proxies-AbCdEf
  ClickHouseUrl: https://history.example.com:8443/default
  ClickHouseLoginArn: arn:aws:secretsmanager:eu-west-1:123456789012:secret:history-AbCdEf
prod:
  Paused: true
  Zones: [eu-west-1a, eu-west-1b, eu-west-1c]
  PostgresSnapshot: before-the-upgrade
  ClickHouseSnapshot: snap-0123456789abcdef0
