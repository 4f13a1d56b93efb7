# Every hook of the plugin: sh hook.sh MOMENT. The gate is the installed program's own, so the two always match.

if ! agentbridge_program=$(command -v agentbridge) || ! command -v node >/dev/null; then
  # A change of folder is a `start` too.
  if [ "$1" = start ] && command -p grep -q '"SessionStart"'; then
    echo '{"systemMessage":"The agentbridge plugin is idle: the agentbridge program is not on PATH, or Node is not. Install it (see docs/install.md in its repository), then start a new session."}'
  fi
  exit 0
fi

set -- plugin "$1"
gate=${agentbridge_program%/*}/../lib/node_modules/agentbridge/hooks/gate.sh
# shellcheck source=/dev/null
[ -f "$gate" ] && . "$gate"

# Not laid out as npm does it, so Node starts every time. Exit code 2 may wake a session, but never swallow a prompt.
"$agentbridge_program" hook "$@"
[ "$?" = 2 ] && [ "$2" = wake ] && exit 2
exit 0
