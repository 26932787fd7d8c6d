AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Lowtide's functions and their triggers. `lowtide up` reads this file too.

Parameters:
  SubnetIds:
    Type: List<AWS::EC2::Subnet::Id>
  SecurityGroupId:
    Type: AWS::EC2::SecurityGroup::Id
  KafkaClusterArn:
    Type: String
  KafkaBrokers:
    Type: String
  Bucket:
    Type: String
  SecretArn:
    Type: String
    Description: A JSON secret with postgres_url, redis_url, clickhouse_url, admin_token and signing_secret.
  Country:
    Type: String
    Default: US
  MailFrom:
    Type: String
    Description: The sender of alerts, which SES must have verified.

Globals:
  Api:
    EndpointConfiguration: {Type: REGIONAL}
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [arm64]
    MemorySize: 512
    VpcConfig:
      SubnetIds: !Ref SubnetIds
      SecurityGroupIds: [!Ref SecurityGroupId]
    Environment:
      Variables:
        LOWTIDE_POSTGRES_URL: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:postgres_url}}"
        LOWTIDE_REDIS_URL: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:redis_url}}"
        LOWTIDE_CLICKHOUSE_URL: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:clickhouse_url}}"
        LOWTIDE_KAFKA_BROKERS: !Ref KafkaBrokers
        LOWTIDE_BUCKET: !Ref Bucket
        LOWTIDE_SECRETS_PREFIX: !Sub ${AWS::StackName}/sources/
        LOWTIDE_COUNTRY: !Ref Country

Resources:
  FeedIngest:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/feed-ingest/bootstrap
      Timeout: 900
      MemorySize: 1769
      EphemeralStorage: {Size: 10240}
      Policies:
        - S3ReadPolicy: {BucketName: !Ref Bucket}
        - S3WritePolicy: {BucketName: !Ref Bucket}
        - Statement: # A clean upload removes the rejected rows of the file that it replaces.
            - Effect: Allow
              Action: s3:DeleteObject
              Resource: !Sub arn:${AWS::Partition}:s3:::${Bucket}/reports/*.rejected.csv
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
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/feed-keeper/bootstrap
      Timeout: 130
      Policies:
        - S3ReadPolicy: {BucketName: !Ref Bucket}
        - S3WritePolicy: {BucketName: !Ref Bucket}
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  ConnectorFetch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/connector-fetch/bootstrap
      Timeout: 130
      Policies:
        - AWSSecretsManagerGetSecretValuePolicy:
            SecretArn: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/sources/*
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  # No Kafka mapping has a failure destination, which would cap its retries. Handlers write dead letters.
  PricePipeline:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/price-pipeline/bootstrap
      Timeout: 120
      MemorySize: 1769
      Policies:
        - S3WritePolicy: {BucketName: !Ref Bucket}
        - Statement: # A clean upload removes the rejected rows of the file that it replaces.
            - Effect: Allow
              Action: s3:DeleteObject
              Resource: !Sub arn:${AWS::Partition}:s3:::${Bucket}/reports/*.rejected.csv
      Events:
        RawPriceEvents:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [raw-price-events]
            ConsumerGroupId: price-pipeline
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 0

  HistoryWriter:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/history-writer/bootstrap
      Timeout: 60
      Events:
        PriceChanges:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: history-writer
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1

  AnomalyDetector:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/anomaly-detector/bootstrap
      Timeout: 60
      Events:
        PriceChanges:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: anomaly-detector
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1

  AlertChecker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/alert-checker/bootstrap
      Timeout: 60
      Events:
        PriceChanges:
          Type: MSK
          Properties:
            Stream: !Ref KafkaClusterArn
            Topics: [price-changes]
            ConsumerGroupId: alert-checker
            StartingPosition: TRIM_HORIZON
            BatchSize: 10000
            MaximumBatchingWindowInSeconds: 1

  Notifier:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/notifier/bootstrap
      Timeout: 130
      Environment:
        Variables:
          LOWTIDE_SIGNING_SECRET: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:signing_secret}}"
          LOWTIDE_PUBLIC_URL: !Sub https://${ServerlessRestApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/Prod
          LOWTIDE_MAIL_FROM: !Ref MailFrom
          LOWTIDE_SES_REGION: !Ref AWS::Region
      Policies:
        - Statement:
            - Effect: Allow
              Action: [ses:SendEmail, ses:SendRawEmail]
              Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Relay:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/relay/bootstrap
      Timeout: 130
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  SearchIndexer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/search-indexer/bootstrap
      Timeout: 130
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Crawler:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/crawler/bootstrap
      Timeout: 130
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  LinkChecker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/link-checker/bootstrap
      Timeout: 130
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Monitor:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/monitor/bootstrap
      Timeout: 130
      Events:
        EveryMinute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0}

  Housekeeper:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/housekeeper/bootstrap
      Timeout: 240
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(5 minutes)
            RetryPolicy: {MaximumRetryAttempts: 0}

  # Each open stream occupies one execution, so streams have concurrency of their own.
  EventStream:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/event-stream/bootstrap
      Timeout: 300
      MemorySize: 256
      ReservedConcurrentExecutions: 100
      Environment:
        Variables:
          LOWTIDE_ADMIN_TOKEN: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:admin_token}}"
      Events:
        Stream:
          Type: Api
          Properties: {Path: /events/products, Method: GET, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 300000}
        # A path with a route of its own never reaches the catch-all.
        Preflight:
          Type: Api
          Properties: {Path: /events/products, Method: OPTIONS, ResponseTransferMode: RESPONSE_STREAM}

  Api:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      CodeUri: functions/api/bootstrap
      Timeout: 29
      MemorySize: 1024
      ReservedConcurrentExecutions: 100
      Environment:
        Variables:
          LOWTIDE_ADMIN_TOKEN: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:admin_token}}"
          LOWTIDE_SIGNING_SECRET: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:signing_secret}}"
      Policies:
        - S3WritePolicy: {BucketName: !Ref Bucket}
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:CreateSecret, secretsmanager:GetSecretValue, secretsmanager:PutSecretValue]
              Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/sources/*
      Events:
        Everything:
          Type: Api
          Properties: {Path: "/{proxy+}", Method: ANY}

Outputs:
  Url:
    Value: !Sub https://${ServerlessRestApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/Prod
