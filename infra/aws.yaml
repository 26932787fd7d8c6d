# What differs between one team's deployment and another's. docs/deploying.md explains each value.
# All of them may be empty. infra/cdk/sizes.go has the machines and disks.
dev:
  Country: US
  MailFrom: ""
  AlarmEmail: ""
prod:
  Country: US
  MailFrom: ""
  AlarmEmail: ""
