# The package has been moved or removed. The gate of the one on PATH stands in, if that is laid out as npm does it.
# A relative entry could be a repository's, and the answer of `command -v` does not show one where sh is bash.
rest=$PATH:
while ! [ -r "$gate" ] && [ -n "$rest" ]; do
  case $rest in /*) [ -x "${rest%%:*}/agentbridge" ] && gate=${rest%%:*}/../lib/node_modules/agentbridge/hooks/gate.sh ;; esac
  rest=${rest#*:}
done
# shellcheck source=/dev/null
[ -r "$gate" ] && . "$gate"

# With no gate, Node starts every time. Exit code 2 may wake a session or refuse an edit, but never swallow a prompt.
AGENTBRIDGE_HOOK_INPUT=$(command -p dd bs=4096 count=1 2>/dev/null) "$agentbridge_program" hook "$@"
case $?:$1:$2 in 2:*:wake | 2:reasonix:before-tool) exit 2 ;; esac
exit 0
