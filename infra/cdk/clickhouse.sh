#!/bin/bash
# Turns a new Amazon Linux instance into the ClickHouse server, on the volume that the last one left.
set -euo pipefail

cat >/etc/lowtide <<'END'
@VARIABLES@
END
set -a
# shellcheck source=/dev/null
. /etc/lowtide
set +a
instance=$(cat /var/lib/cloud/data/instance-id)
data=/var/lib/clickhouse

# No stack waits for an instance that replaces a failed one.
signal() { aws cloudformation signal-resource --stack-name "$STACK" --logical-resource-id "$GROUP" --unique-id "$instance" --status "$1" || true; }
trap 'signal FAILURE' EXIT

aws ec2 wait volume-available --volume-ids "$VOLUME"
aws ec2 attach-volume --volume-id "$VOLUME" --instance-id "$instance" --device /dev/sdf
disk=/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${VOLUME/-/}
until [ -e "$disk" ]; do sleep 1; done
# Without -f, mkfs refuses a disk that has a file system.
blkid -p "$disk" || mkfs.xfs "$disk"
mkdir -p $data
echo "$disk $data xfs defaults,noatime 0 0" >>/etc/fstab
mount $data

cat >/etc/yum.repos.d/clickhouse.repo <<'END'
[clickhouse-lts]
name=ClickHouse LTS
baseurl=https://packages.clickhouse.com/rpm/lts/
gpgkey=https://packages.clickhouse.com/rpm/lts/repodata/repomd.xml.key
repo_gpgcheck=1
gpgcheck=0
END
# At boot, the SSM agent can hold RPM's lock.
until dnf install -y 'clickhouse-common-static-26.8.*' 'clickhouse-server-26.8.*'; do sleep 10; done

# The certificate stays with the volume, so that running functions trust the next instance too.
tls=$data/tls/$ADDRESS
mkdir -p $data/tls
[ -s "$tls.crt" ] || openssl req -x509 -newkey rsa:3072 -nodes -days 3650 -subj /CN=clickhouse \
	-addext "subjectAltName=IP:$ADDRESS" -keyout "$tls.key" -out "$tls.crt"
aws secretsmanager put-secret-value --secret-id "$CERTIFICATE" --secret-string "file://$tls.crt"
chown -R clickhouse:clickhouse $data

mkdir -p /etc/clickhouse-server/{config,users}.d
cat >/etc/clickhouse-server/config.d/lowtide.xml <<END
<clickhouse>
  <listen_host>0.0.0.0</listen_host>
  <https_port>$PORT</https_port>
  <http_port remove="1"/> <tcp_port remove="1"/> <mysql_port remove="1"/> <postgresql_port remove="1"/> <interserver_http_port remove="1"/>
  <openSSL><server><certificateFile>$tls.crt</certificateFile><privateKeyFile>$tls.key</privateKeyFile></server></openSSL>
  <logger><level>warning</level><size>100M</size></logger>
  <!-- These tables grow without end, and merging them can take all of a small instance's memory. -->
  <trace_log remove="1"/> <text_log remove="1"/> <metric_log remove="1"/> <asynchronous_metric_log remove="1"/>
  <query_log remove="1"/> <query_metric_log remove="1"/> <part_log remove="1"/> <processors_profile_log remove="1"/>
</clickhouse>
END

cat >/usr/local/sbin/lowtide-upkeep <<'END'
#!/bin/bash
# Follows the password in Secrets Manager and the size of the volume, and reports how full that is.
set -euo pipefail
hash=$(aws secretsmanager get-secret-value --secret-id "$LOGIN" --query SecretString --output text |
	python3 -c 'import hashlib, json, sys; print(hashlib.sha256(json.load(sys.stdin)["password"].encode()).hexdigest())')
cat >/etc/clickhouse-server/users.new <<USERS
<clickhouse><users>
  <default remove="1"/>
  <lowtide><password_sha256_hex>$hash</password_sha256_hex><networks><ip>::/0</ip></networks><profile>default</profile><quota>default</quota></lowtide>
</users></clickhouse>
USERS
mv /etc/clickhouse-server/users.new /etc/clickhouse-server/users.d/lowtide.xml
xfs_growfs /var/lib/clickhouse >/dev/null
aws cloudwatch put-metric-data --namespace Lowtide --metric-name HistoryDiskUsed --dimensions "Deployment=$DEPLOYMENT" \
	--unit Percent --value "$(df --output=pcent /var/lib/clickhouse | tr -dc 0-9)"
END
chmod +x /usr/local/sbin/lowtide-upkeep
cat >/etc/systemd/system/lowtide-upkeep.service <<'END'
[Service]
EnvironmentFile=/etc/lowtide
ExecStart=/usr/local/sbin/lowtide-upkeep
Restart=always
RestartSec=55
[Install]
WantedBy=multi-user.target
END

/usr/local/sbin/lowtide-upkeep
systemctl daemon-reload
systemctl enable --now clickhouse-server lowtide-upkeep
curl --fail --silent --retry 60 --retry-delay 2 --retry-all-errors --cacert "$tls.crt" "https://$ADDRESS:$PORT/ping"
trap - EXIT
signal SUCCESS
