#!/bin/sh
# Finds Node, and hands over to the installer that install.ps1 uses too.
set -eu

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

for argument in "$@"; do
  case $argument in -h | --help)
    printf '%s\n' \
      'Usage: ./install.sh [--auto] [--agent HOST] [--as NAME]' \
      '       ./install.sh --uninstall' \
      '' \
      'Builds agentbridge from this checkout, installs it under ~/.local, connects your agents and tries a hand-off.' \
      'It needs Node 20.19+ or 22.3+ and npm, but not root. Run it again to upgrade.' \
      '' \
      '  --auto        connect every host that is found, and ask nothing' \
      '  --agent HOST  connect this host, such as claude or codex; may be repeated' \
      "  --as NAME     that host's name on the board" \
      '  --uninstall   disconnect the hosts and remove the program; the board stays'
    exit 0
    ;;
  esac
done

get_node='Install Node 20.19 or a later 20, or 22.3 or later (https://nodejs.org), then run this again.'
command -v node >/dev/null || fail "Node is not on PATH. $get_node"
version=$(node --version)
case $version in
  v?.* | v1?.* | v20.?.* | v20.1[0-8].*) fail "Node $version is too old. $get_node" ;;
  v21.* | v22.[0-2].*) fail "Node $version is not supported. $get_node" ;;
esac
command -v npm >/dev/null || fail 'npm is not on PATH. Install it (some systems package it apart from Node), then run this again.'

case $0 in */*) checkout=${0%/*} ;; *) checkout=. ;; esac
installer=$checkout/scripts/install/main.js
[ -f "$installer" ] || fail 'This script is not in a checkout of agentbridge. Clone the repository, and run it from there.'
exec node -- "$installer" "$@"
