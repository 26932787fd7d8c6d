# For the stacks that CDK writes. template.yaml is held to every rule.
ignore_checks:
  # CDK gives its own function a DependsOn that a reference already implies.
  - W3005
  # PostgreSQL's version is a bare major, for which RDS picks a current minor. The rule takes that for a retired version.
  - W3691
