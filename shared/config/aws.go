package config

// AWS are the settings that only a deployment has. None holds a secret; they say where to get one.
type AWS struct {
	Deployment         string `env:"DEPLOYMENT" doc:"The deployment's name in metrics. Without one, none are written"`
	PostgresIAM        bool   `env:"POSTGRES_IAM" doc:"true to log in to PostgreSQL with an IAM token"`
	PostgresLoginARN   string `env:"POSTGRES_LOGIN_ARN" doc:"A secret with PostgreSQL's username and password, to use instead. It may rotate"`
	PostgresCAURL      string `env:"POSTGRES_CA_URL" doc:"The https address of the certificate authorities to trust for PostgreSQL, if not the system's"`
	BrowserLoginARN    string `env:"BROWSER_LOGIN_ARN" doc:"A secret with the username and password of the role that migrate makes in PostgreSQL for the Chromium task"`
	RedisIAMCache      string `env:"REDIS_IAM_CACHE" doc:"The ElastiCache replication group to log in to with an IAM token"`
	KafkaIAM           bool   `env:"KAFKA_IAM" doc:"true to reach Kafka over TLS with IAM authentication, as on MSK"`
	KafkaClusterARN    string `env:"KAFKA_CLUSTER_ARN" doc:"The MSK cluster whose Lambda mappings a replay pauses"`
	ClickHouseLoginARN string `env:"CLICKHOUSE_LOGIN_ARN" doc:"A secret with ClickHouse's username and password. It may rotate"`
	ClickHouseCAARN    string `env:"CLICKHOUSE_CA_ARN" doc:"A secret with the PEM certificates to trust for ClickHouse, if not the system's"`
	AdminTokenARN      string `env:"ADMIN_TOKEN_ARN" doc:"A secret with the admin token. A new value applies within a minute"`
	SigningSecretARN   string `env:"SIGNING_SECRET_ARN" doc:"A secret with the signing secret. Changing it voids every unsubscribe link and push subscription"`
	UploadRoleARN      string `env:"UPLOAD_ROLE_ARN" doc:"The role behind retailers' S3 credentials"`
}
