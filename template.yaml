AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Lowtide's functions and their triggers. `lowtide up` reads this file too.

# infra/cdk writes the values of all of these, and samconfig.toml passes them on.
Parameters:
  Size: {Type: String, AllowedValues: [dev, prod]}
  # The team's choices, from infra/aws.yaml.
  Caps: {Type: String, AllowedValues: [dev, prod, paused]}
  PostgresSnapshot: {Type: String}
  Country: {Type: String}
  MailFrom: {Type: String}
  Domain: {Type: String}
  CertificateArn: {Type: String}
  CrawlerContact: {Type: String}
  ProxiesArn: {Type: String}
  # What the foundation has made.
  Subnets: {Type: AWS::SSM::Parameter::Value<List<String>>}
  SecurityGroup: {Type: AWS::SSM::Parameter::Value<String>}
  KafkaClusterArn: {Type: AWS::SSM::Parameter::Value<String>}
  KafkaBrokers: {Type: AWS::SSM::Parameter::Value<String>}
  KafkaTopics: {Type: AWS::SSM::Parameter::Value<String>}
  KafkaGroups: {Type: AWS::SSM::Parameter::Value<String>}
  PostgresUrl: {Type: AWS::SSM::Parameter::Value<String>}
  PostgresDirectUrl: {Type: AWS::SSM::Parameter::Value<String>}
  PostgresLoginArn: {Type: AWS::SSM::Parameter::Value<String>}
  CacheUrl: {Type: AWS::SSM::Parameter::Value<String>}
  CacheId: {Type: AWS::SSM::Parameter::Value<String>}
  ClickHouseUrl: {Type: AWS::SSM::Parameter::Value<String>}
  ClickHouseLoginArn: {Type: AWS::SSM::Parameter::Value<String>}
  ClickHouseCaArn: {Type: AWS::SSM::Parameter::Value<String>}
  Bucket: {Type: AWS::SSM::Parameter::Value<String>}
  BucketArn: {Type: AWS::SSM::Parameter::Value<String>}
  BrowserCluster: {Type: AWS::SSM::Parameter::Value<String>}
  BrowserSecurityGroup: {Type: AWS::SSM::Parameter::Value<String>}
  BrowserLoginArn: {Type: AWS::SSM::Parameter::Value<String>}
  BrowserTask: {Type: AWS::SSM::Parameter::Value<String>}
  AdminTokenArn: {Type: AWS::SSM::Parameter::Value<String>}
  SigningSecretArn: {Type: AWS::SSM::Parameter::Value<String>}
  # Its policies, one for each way of using a store.
  UsePostgres: {Type: AWS::SSM::Parameter::Value<String>}
  UseCache: {Type: AWS::SSM::Parameter::Value<String>}
  UseClickHouse: {Type: AWS::SSM::Parameter::Value<String>}
  WriteEvents: {Type: AWS::SSM::Parameter::Value<String>}
  WriteChanges: {Type: AWS::SSM::Parameter::Value<String>}
  WriteDeadLetters: {Type: AWS::SSM::Parameter::Value<String>}
  RunBrowser: {Type: AWS::SSM::Parameter::Value<String>}

Mappings:
  Sizes:
    dev: {ChoreMemory: 256, CrawlerMemory: 512, RequestsPerSecond: 100, StreamsPerClient: "4"}
    # Some regions allow an account no burst above 1,250 requests.
    prod: {ChoreMemory: 1024, CrawlerMemory: 1024, RequestsPerSecond: 1200, StreamsPerClient: "10"}
  # Every function has a cap, so that together they never want more connections than PostgreSQL has.
  # Three calls of a one-minute schedule can overlap.
  Copies:
    dev: {Api: 20, Stream: 10, Ingest: 2, Pipeline: 3, Follower: 2, Chore: 3}
    prod: {Api: 200, Stream: 100, Ingest: 20, Pipeline: 40, Follower: 10, Chore: 3}
    paused: {Api: 0, Stream: 0, Ingest: 0, Pipeline: 0, Follower: 0, Chore: 0}

Conditions:
  IsProd: !Equals [!Ref Size, prod]
  HasDomain: !Not [!Equals [!Ref Domain, ""]]
  HasSender: !Not [!Equals [!Ref MailFrom, ""]]
  HasProxies: !Not [!Equals [!Ref ProxiesArn, ""]]
  HasOwnClickHouse: !Not [!Equals [!Ref ClickHouseCaArn, none]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [arm64]
    MemorySize: !FindInMap [Sizes, !Ref Size, ChoreMemory]
    ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Chore]
    # A tick that waited or failed is made up for by the next.
    EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
    LoggingConfig: {LogGroup: !Ref FunctionLogs, LogFormat: JSON}
    VpcConfig:
      SubnetIds: !Ref Subnets
      SecurityGroupIds: [!Ref SecurityGroup]
    Environment:
      Variables:
        LOWTIDE_DEPLOYMENT: !Ref AWS::StackName
        LOWTIDE_COUNTRY: !Ref Country
        LOWTIDE_STREAM_LIMIT: !FindInMap [Sizes, !Ref Size, StreamsPerClient]
        LOWTIDE_POSTGRES_URL: !Sub ${PostgresUrl}&pool_max_conns=4
        LOWTIDE_POSTGRES_IAM: "true"
        LOWTIDE_REDIS_URL: !Ref CacheUrl
        LOWTIDE_REDIS_CLUSTER: "true"
        LOWTIDE_REDIS_IAM_CACHE: !Ref CacheId
        LOWTIDE_KAFKA_BROKERS: !Ref KafkaBrokers
        LOWTIDE_KAFKA_IAM: "true"
        LOWTIDE_CLICKHOUSE_URL: !Ref ClickHouseUrl
        LOWTIDE_CLICKHOUSE_LOGIN_ARN: !Ref ClickHouseLoginArn
        LOWTIDE_CLICKHOUSE_CA_ARN: !If [HasOwnClickHouse, !Ref ClickHouseCaArn, ""]
        LOWTIDE_BUCKET: !Ref Bucket
        LOWTIDE_SECRETS_PREFIX: !Sub ${AWS::StackName}/sources/

Resources:
  Migrate:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-migrate
      CodeUri: functions/migrate/bootstrap
      Timeout: 900
      ReservedConcurrentExecutions: 1
      AutoPublishAlias: current
      Environment:
        Variables:
          LOWTIDE_POSTGRES_URL: !Ref PostgresDirectUrl
          LOWTIDE_POSTGRES_IAM: "false"
          LOWTIDE_POSTGRES_LOGIN_ARN: !Ref PostgresLoginArn
          LOWTIDE_POSTGRES_CA_URL: !Sub https://truststore.pki.rds.amazonaws.com/${AWS::Region}/${AWS::Region}-bundle.pem
          LOWTIDE_BROWSER_LOGIN_ARN: !Ref BrowserLoginArn
      Policies:
        - !Ref UseClickHouse
        - Statement:
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: [!Ref PostgresLoginArn, !Ref BrowserLoginArn]}

  # The other functions get their code only once the schemas are ready for it.
  Schema:
    Type: Custom::Migrations
    Properties:
      ServiceToken: !GetAtt Migrate.Arn
      ServiceTimeout: 960
      # A change in any of these runs the migrations again.
      Version: !Ref Migrate.Version
      RestoredFrom: !Ref PostgresSnapshot
      Stores: [!Ref PostgresDirectUrl, !Ref ClickHouseUrl]

  FeedIngest:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-feed-ingest
      CodeUri: functions/feed-ingest/bootstrap
      Timeout: 900
      MemorySize: 1769
      EphemeralStorage: {Size: 10240}
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Ingest]
      EventInvokeConfig: {MaximumRetryAttempts: 2, MaximumEventAgeInSeconds: 21600}
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteEvents
        - !Ref WriteChanges
        - Statement:
            # Without ListBucket, a missing key is a refusal.
            - {Effect: Allow, Action: s3:ListBucket, Resource: !Ref BucketArn}
            - {Effect: Allow, Action: [s3:GetObject, s3:GetObjectVersion, s3:PutObject], Resource: !Sub "${BucketArn}/incoming/*"}
            - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${BucketArn}/reports/*"}
            # A clean upload removes the rejected rows of the file that it replaces.
            - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${BucketArn}/reports/*.rejected.csv"}
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/sources/feeds/*"}
      Events:
        Upload:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.s3]
              detail-type: [Object Created]
              detail:
                bucket: {name: [!Ref Bucket]}
                object: {key: [prefix: incoming/]}

  FeedKeeper:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-feed-keeper
      CodeUri: functions/feed-keeper/bootstrap
      Timeout: 130
      Policies:
        - !Ref UsePostgres
        - !Ref WriteEvents
        - Statement:
            - {Effect: Allow, Action: s3:ListBucket, Resource: !Ref BucketArn}
            - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${BucketArn}/incoming/_errands/*"}
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-feed-keeper
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  ConnectorFetch:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-connector-fetch
      CodeUri: functions/connector-fetch/bootstrap
      Timeout: 130
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteEvents
        - !Ref WriteChanges
        - Statement:
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/sources/*"}
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-connector-fetch
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Crawler:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-crawler
      CodeUri: functions/crawler/bootstrap
      Timeout: 130
      MemorySize: !FindInMap [Sizes, !Ref Size, CrawlerMemory]
      Environment:
        Variables:
          LOWTIDE_CRAWLER_CONTACT: !Ref CrawlerContact
          LOWTIDE_PROXIES_ARN: !Ref ProxiesArn
          LOWTIDE_BROWSER_CLUSTER: !Ref BrowserCluster
          LOWTIDE_BROWSER_TASK: !Ref BrowserTask
          LOWTIDE_BROWSER_SUBNETS: !Join [",", !Ref Subnets]
          LOWTIDE_BROWSER_SECURITY_GROUPS: !Ref BrowserSecurityGroup
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteEvents
        - !Ref RunBrowser
        - Statement:
            - {Effect: Allow, Action: [s3:PutObject, s3:DeleteObject], Resource: !Sub "${BucketArn}/pages/*"}
            - !If [HasProxies, {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref ProxiesArn}, !Ref AWS::NoValue]
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-crawler
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  LinkChecker:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-link-checker
      CodeUri: functions/link-checker/bootstrap
      Timeout: 130
      Environment:
        Variables:
          LOWTIDE_CRAWLER_CONTACT: !Ref CrawlerContact
          LOWTIDE_PROXIES_ARN: !Ref ProxiesArn
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteChanges
        - !If [HasProxies, {Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref ProxiesArn}]}, !Ref AWS::NoValue]
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-link-checker
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  # No Kafka mapping has a failure destination, which would cap its retries. Handlers write dead letters.
  # A provisioned poller makes at most five calls at once.
  PricePipeline:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-price-pipeline
      CodeUri: functions/price-pipeline/bootstrap
      Timeout: 120
      MemorySize: 1769
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Pipeline]
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteEvents
        - !Ref WriteChanges
        - !Ref WriteDeadLetters
        - Statement:
            - {Effect: Allow, Action: [kafka-cluster:Connect, kafka-cluster:DescribeClusterDynamicConfiguration], Resource: !Ref KafkaClusterArn}
            - {Effect: Allow, Action: [kafka-cluster:DescribeTopic, kafka-cluster:ReadData], Resource: !Sub "${KafkaTopics}/raw-price-events"}
            - {Effect: Allow, Action: [kafka-cluster:DescribeGroup, kafka-cluster:AlterGroup], Resource: !Sub "${KafkaGroups}/price-pipeline"}
            - {Effect: Allow, Action: s3:PutObject, Resource: [!Sub "${BucketArn}/reports/*", !Sub "${BucketArn}/incoming/_errands/*"]}
            - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${BucketArn}/reports/*.rejected.csv"}
      Events:
        Records:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [raw-price-events]
            ConsumerGroupId: price-pipeline
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 0
            ProvisionedPollerConfig: !If [IsProd, {MinimumPollers: 2, MaximumPollers: 8, PollerGroupName: !Ref AWS::StackName}, !Ref AWS::NoValue]

  HistoryWriter:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-history-writer
      CodeUri: functions/history-writer/bootstrap
      Timeout: 60
      MemorySize: 512
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Follower]
      Policies:
        - !Ref UseClickHouse
        - Statement:
            - {Effect: Allow, Action: [kafka-cluster:Connect, kafka-cluster:DescribeClusterDynamicConfiguration], Resource: !Ref KafkaClusterArn}
            - {Effect: Allow, Action: [kafka-cluster:DescribeTopic, kafka-cluster:ReadData], Resource: !Sub "${KafkaTopics}/price-changes"}
            - {Effect: Allow, Action: [kafka-cluster:DescribeGroup, kafka-cluster:AlterGroup], Resource: !Sub "${KafkaGroups}/history-writer"}
      Events:
        Records:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: history-writer
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1
            ProvisionedPollerConfig: !If [IsProd, {MinimumPollers: 1, MaximumPollers: 2, PollerGroupName: !Ref AWS::StackName}, !Ref AWS::NoValue]

  AnomalyDetector:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-anomaly-detector
      CodeUri: functions/anomaly-detector/bootstrap
      Timeout: 60
      MemorySize: 512
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Follower]
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref WriteChanges
        - Statement:
            - {Effect: Allow, Action: [kafka-cluster:Connect, kafka-cluster:DescribeClusterDynamicConfiguration], Resource: !Ref KafkaClusterArn}
            - {Effect: Allow, Action: [kafka-cluster:DescribeTopic, kafka-cluster:ReadData], Resource: !Sub "${KafkaTopics}/price-changes"}
            - {Effect: Allow, Action: [kafka-cluster:DescribeGroup, kafka-cluster:AlterGroup], Resource: !Sub "${KafkaGroups}/anomaly-detector"}
      Events:
        Records:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: anomaly-detector
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1
            ProvisionedPollerConfig: !If [IsProd, {MinimumPollers: 1, MaximumPollers: 2, PollerGroupName: !Ref AWS::StackName}, !Ref AWS::NoValue]

  AlertChecker:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-alert-checker
      CodeUri: functions/alert-checker/bootstrap
      Timeout: 60
      MemorySize: 512
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Follower]
      Policies:
        - !Ref UsePostgres
        - Statement:
            - {Effect: Allow, Action: [kafka-cluster:Connect, kafka-cluster:DescribeClusterDynamicConfiguration], Resource: !Ref KafkaClusterArn}
            - {Effect: Allow, Action: [kafka-cluster:DescribeTopic, kafka-cluster:ReadData], Resource: !Sub "${KafkaTopics}/price-changes"}
            - {Effect: Allow, Action: [kafka-cluster:DescribeGroup, kafka-cluster:AlterGroup], Resource: !Sub "${KafkaGroups}/alert-checker"}
      Events:
        Records:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: alert-checker
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1
            ProvisionedPollerConfig: !If [IsProd, {MinimumPollers: 1, MaximumPollers: 2, PollerGroupName: !Ref AWS::StackName}, !Ref AWS::NoValue]

  # Without a sender, mail waits.
  Notifier:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-notifier
      CodeUri: functions/notifier/bootstrap
      Timeout: 130
      Environment:
        Variables:
          LOWTIDE_SIGNING_SECRET_ARN: !Ref SigningSecretArn
          LOWTIDE_PUBLIC_URL: !If [HasDomain, !Sub "https://${Domain}", !Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"]
          LOWTIDE_MAIL_FROM: !Ref MailFrom
          LOWTIDE_SES_REGION: !If [HasSender, !Ref AWS::Region, ""]
      Policies:
        - !Ref UsePostgres
        - Statement:
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref SigningSecretArn}
            - Effect: Allow
              Action: [ses:SendEmail, ses:SendRawEmail]
              Resource:
                - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-notifier
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Relay:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-relay
      CodeUri: functions/relay/bootstrap
      Timeout: 130
      Policies: [!Ref UsePostgres, !Ref UseCache, !Ref WriteChanges]
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-relay
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  SearchIndexer:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-search-indexer
      CodeUri: functions/search-indexer/bootstrap
      Timeout: 130
      Policies: [!Ref UsePostgres]
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-search-indexer
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Housekeeper:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-housekeeper
      CodeUri: functions/housekeeper/bootstrap
      Timeout: 240
      Policies: [!Ref UsePostgres]
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-housekeeper
            ScheduleExpression: rate(5 minutes)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Monitor:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-monitor
      CodeUri: functions/monitor/bootstrap
      Timeout: 130
      MemorySize: 256
      Environment:
        Variables:
          LOWTIDE_KAFKA_CLUSTER_ARN: !Ref KafkaClusterArn
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref UseClickHouse
        - !Ref InspectStores
        - Statement: # A replay pauses a mapping and moves its group's offsets.
            - {Effect: Allow, Action: kafka-cluster:AlterGroup, Resource: !Sub "${KafkaGroups}/*"}
            - {Effect: Allow, Action: kafka-cluster:ReadData, Resource: !Sub "${KafkaTopics}/*"}
            - {Effect: Allow, Action: lambda:ListEventSourceMappings, Resource: "*"}
            - Effect: Allow
              Action: lambda:UpdateEventSourceMapping
              Resource:
                - !GetAtt PricePipelineRecords.EventSourceMappingArn
                - !GetAtt HistoryWriterRecords.EventSourceMappingArn
                - !GetAtt AnomalyDetectorRecords.EventSourceMappingArn
                - !GetAtt AlertCheckerRecords.EventSourceMappingArn
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-monitor
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  # Each open stream occupies one execution, so streams have concurrency of their own.
  # It goes on after its viewer has left, so it is short, and viewers resume.
  EventStream:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-event-stream
      CodeUri: functions/event-stream/bootstrap
      Timeout: 60
      MemorySize: 256
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Stream]
      Environment:
        Variables:
          LOWTIDE_POSTGRES_URL: !Sub ${PostgresUrl}&pool_max_conns=2
          LOWTIDE_ADMIN_TOKEN_ARN: !Ref AdminTokenArn
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - Statement:
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref AdminTokenArn}
      Events:
        Stream:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: /events/products, Method: GET, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 60000}
        # A path with a route of its own never reaches the catch-all.
        Preflight:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: /events/products, Method: OPTIONS, ResponseTransferMode: RESPONSE_STREAM}

  Api:
    Type: AWS::Serverless::Function
    DependsOn: Schema
    Metadata: {BuildMethod: go1.x}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-api
      CodeUri: functions/api/bootstrap
      Timeout: 29
      MemorySize: 1024
      ReservedConcurrentExecutions: !FindInMap [Copies, !Ref Caps, Api]
      Environment:
        Variables:
          LOWTIDE_POSTGRES_URL: !Sub ${PostgresUrl}&pool_max_conns=2
          LOWTIDE_ADMIN_TOKEN_ARN: !Ref AdminTokenArn
          LOWTIDE_SIGNING_SECRET_ARN: !Ref SigningSecretArn
          LOWTIDE_UPLOAD_ROLE_ARN: !GetAtt UploadRole.Arn
          # Gateway refers to this function, so this function cannot be told the gateway's own address.
          LOWTIDE_PUBLIC_URL: !If [HasDomain, !Sub "https://${Domain}", ""]
      Policies:
        - !Ref UsePostgres
        - !Ref UseCache
        - !Ref UseClickHouse
        - !Ref WriteEvents
        - !Ref WriteChanges
        - !Ref InspectStores
        - Statement:
            - {Effect: Allow, Action: kafka-cluster:ReadData, Resource: !Sub "${KafkaTopics}/raw-price-events-dlq"}
            - {Effect: Allow, Action: kafka-cluster:AlterGroup, Resource: !Sub "${KafkaGroups}/lowtide-operators"}
            - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${BucketArn}/incoming/*"}
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${BucketArn}/pages/*"}
            - {Effect: Allow, Action: [s3:PutObject, s3:GetObject, s3:GetObjectVersion, s3:DeleteObject], Resource: !Sub "${BucketArn}/checks/*"}
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: [!Ref AdminTokenArn, !Ref SigningSecretArn]}
            - Effect: Allow
              Action: [secretsmanager:CreateSecret, secretsmanager:GetSecretValue, secretsmanager:PutSecretValue, secretsmanager:DeleteSecret]
              Resource: !Sub "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/sources/*"
      Events:
        Home:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: /, Method: ANY}
        Everything:
          Type: Api
          Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: ANY}

  InspectStores:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: kafka-cluster:Connect, Resource: !Ref KafkaClusterArn}
          - {Effect: Allow, Action: kafka-cluster:DescribeTopic, Resource: !Sub "${KafkaTopics}/*"}
          - {Effect: Allow, Action: kafka-cluster:DescribeGroup, Resource: !Sub "${KafkaGroups}/*"}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !Ref BucketArn}

  # Retailers' S3 credentials are sessions of this role, which the API narrows to one retailer's folders.
  UploadRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {AWS: !GetAtt ApiRole.Arn}}]
      Policies:
        - PolicyName: feeds
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [s3:PutObject, s3:AbortMultipartUpload], Resource: !Sub "${BucketArn}/incoming/*"}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${BucketArn}/reports/*"}
              - {Effect: Allow, Action: s3:ListBucket, Resource: !Ref BucketArn, Condition: {StringLike: {s3:prefix: reports/*}}}

  # Apart from the API's role, or the two roles would each wait for the other.
  LendUploadRole:
    Type: AWS::IAM::RolePolicy
    Properties:
      RoleName: !Ref ApiRole
      PolicyName: lend-upload-role
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Resource: !GetAtt UploadRole.Arn}]

  Gateway:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      # With the default version, SAM leaves a second stage that has no throttle and no log.
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      # Bodies pass through as they are, whatever their encoding.
      BinaryMediaTypes: ["*~1*"]
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !FindInMap [Sizes, !Ref Size, RequestsPerSecond]
          ThrottlingBurstLimit: !FindInMap [Sizes, !Ref Size, RequestsPerSecond]
      AccessLogSetting:
        DestinationArn: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${AccessLogs}
        # The route and not the path, which can hold a shopper's token.
        Format: >-
          {"request_id": "$context.requestId", "time": "$context.requestTime", "client": "$context.identity.sourceIp",
          "method": "$context.httpMethod", "route": "$context.resourcePath", "status": "$context.status",
          "milliseconds": "$context.responseLatency", "bytes": "$context.responseLength"}

  DomainName:
    Type: AWS::ApiGateway::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref Domain
      RegionalCertificateArn: !Ref CertificateArn
      EndpointConfiguration: {Types: [REGIONAL]}
      SecurityPolicy: TLS_1_2

  DomainMapping:
    Type: AWS::ApiGateway::BasePathMapping
    Condition: HasDomain
    Properties: {DomainName: !Ref DomainName, RestApiId: !Ref Gateway, Stage: !Ref Gateway.Stage}

  # It stays behind when a first deployment fails, since it says why.
  FunctionLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties: {RetentionInDays: 30}

  # A chore that fails is logged and tried again, so Lambda counts no error.
  FailedChores:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref FunctionLogs
      FilterPattern: '{ $.chore = "*" && $.error = "*" }'
      MetricTransformations: [{MetricNamespace: !Sub "Lowtide/${AWS::StackName}", MetricName: FailedChores, MetricValue: "1"}]

  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 30}

Outputs:
  Url:
    Value: !If [HasDomain, !Sub "https://${Domain}", !Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"]
  DomainTarget:
    Condition: HasDomain
    Description: What the domain's DNS record must point to.
    Value: !GetAtt DomainName.RegionalDomainName
  AdminTokenArn:
    Value: !Ref AdminTokenArn
  FunctionLogs:
    Value: !Ref FunctionLogs
