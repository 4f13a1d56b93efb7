[ -x "$node" ] && [ -r "$program" ] && exec "$node" "$program" "$@"

# A version manager has removed Node or the package, so what is on PATH stands in. A relative entry could be a repository's,
# and the answer of `command -v` does not show one where sh is bash, as on macOS.
rest=$PATH: absolute=
while [ -n "$rest" ]; do
  case $rest in /*) absolute=${absolute:+$absolute:}${rest%%:*} ;; esac
  rest=${rest#*:}
done
PATH=$absolute

on_path() {
  [ -n "$PATH" ] && found=$(command -v "$1") && ! [ "$found" -ef "$0" ]
}

# A hook's own exit codes are all below a shell's 126 and 127, which say that a program could not be run.
try() {
  [ "$command" = hook ] || exec "$@"
  "$@"
  code=$?
  [ "$code" -ge 126 ] || exit "$code"
}

command=$1
[ -x "$node" ] && PATH=${PATH:+$PATH:}${node%/*}
if on_path node; then
  [ -r "$program" ] && try "$found" "$program" "$@"
  on_path agentbridge && try "$found" "$@"
fi

problem='agentbridge cannot start, so nothing on its board reaches this session: its program or its Node has been moved or removed. Install it again, then run: agentbridge setup --repair'
if [ "$command" != hook ]; then
  echo "$problem" >&2
  exit 127
fi

# Once for each session. A change of folder is a start too, and only these hosts show a hook's message to the person.
case $3:$2:$AGENTBRIDGE_HOOK_INPUT in
  start:*CwdChanged*) ;;
  start:claude:* | start:codex:* | start:gemini:*) printf '{"systemMessage":"%s"}\n' "$problem" ;;
  start:*) echo "$problem" >&2 ;;
esac
# A host that is still writing its input must not meet a closed pipe.
exec 4<&0
command -p cat <&4 >/dev/null 2>&1 &
exit 0
