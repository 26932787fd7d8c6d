#!/bin/sh
# Installs what `lowtide up` needs and this machine lacks: PostgreSQL, Redis and the ClickHouse engine.
# Usage: setup.sh [--chromium] [FOLDER], where FOLDER holds Lowtide's programs (default: this script's).
# With --chromium it installs that too, which the tests and shops that need JavaScript use.
set -eu

with_chromium=false
if [ "${1:-}" = --chromium ]; then
	with_chromium=true
	shift
fi

programs=${1:-$(dirname "$0")}
chdb_version=26.7.3-stable.1

have() { command -v "$1" >/dev/null 2>&1; }

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

have_postgres() {
	have initdb && return
	for place in /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql*/bin /usr/local/opt/postgresql*/bin; do
		[ -x "$place/initdb" ] && return
	done
	return 1
}

have_chromium() {
	for program in "${LOWTIDE_CHROMIUM:-chromium}" chromium-browser google-chrome google-chrome-stable \
		/Applications/Chromium.app/Contents/MacOS/Chromium "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
		have "$program" && return
	done
	return 1
}

# install_package NAME DEBIAN_PACKAGE HOMEBREW_FORMULA
install_package() {
	if have apt-get; then
		echo "Installing $1 (apt-get install $2)"
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
	elif have brew; then
		echo "Installing $1 (brew install $3)"
		brew install "$3"
	else
		echo "$1 is missing, and there is neither apt-get nor brew. Install it and put it on the PATH." >&2
		echo "PostgreSQL and Redis are on conda-forge, as postgresql and redis-server." >&2
		exit 1
	fi
}

chdb_platform() {
	case "$(uname -s)-$(uname -m)" in
	Linux-x86_64) echo linux-x64-gnu ;;
	Linux-aarch64) echo linux-arm64-gnu ;;
	Darwin-arm64) echo darwin-arm64 ;;
	*) echo darwin-x64 ;;
	esac
}

# The engine is large, so all checkouts link to one copy.
install_chdb() {
	cache=${XDG_CACHE_HOME:-$HOME/.cache}/lowtide
	engine=$cache/libchdb-$chdb_version.so
	if [ ! -f "$engine" ]; then
		package=@chdb/lib-$(chdb_platform)@$chdb_version
		echo "Installing the ClickHouse engine (npm package $package) in $cache"
		have npm || { echo "That needs npm, which comes with Node.js." >&2; exit 1; }
		mkdir -p "$cache"
		scratch=$(mktemp -d "$cache/download.XXXXXX")
		trap 'rm -rf "$scratch"' EXIT
		(cd "$scratch" && npm pack --loglevel=error "$package" >/dev/null && tar -xzf ./*.tgz)
		mv "$scratch"/package/libchdb.* "$engine"
	fi
	mkdir -p "$programs"
	ln -sf "$engine" "$programs/libchdb.so"
}

have_postgres || install_package PostgreSQL postgresql postgresql@17
have redis-server || install_package Redis redis-server redis
[ -f "$programs/libchdb.so" ] || install_chdb
if $with_chromium; then have_chromium || install_package Chromium chromium google-chrome; fi
