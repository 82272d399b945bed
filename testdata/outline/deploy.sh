#!/usr/bin/env bash
# Copies a release to each host and restarts it.

set -euo pipefail

source "$(dirname "$0")/lib.sh"
[ -f ~/.deployrc ] && . ~/.deployrc

readonly retries=3
RELEASES="${RELEASES:-/srv/releases (old)}"
declare -A results
hosts=(web1 web2)

# Prints how to call the script.
usage() {
  cat <<-'USAGE' >&2
	Don't run this twice.
	fake() { :; }
	USAGE
}

function log::warn { # goes to standard error
  echo "${#hosts[@]} hosts, $# words: $*" a#b >&2
}

copy-release() (
  local host=$1 mask=$((1 << retries | 16#ff))
  inner() { :; }
  for file do
    scp "$RELEASES/${file:$mask:1}" "$host:" || log::warn "$(usage)"
  done
)

if command -v systemctl >/dev/null; then
  restart() { systemctl restart "$1"; }
else
  restart() { service "$1" restart; }
fi

cat <<BANNER
Deploying to $(echo "${hosts[@]}") from $RELEASES
BANNER

for host in "${hosts[@]}"; do
  copy-release "$host" && restart app
  results[$host]=$?
done
