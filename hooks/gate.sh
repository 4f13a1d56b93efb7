# The first step of every hook: sh gate.sh HOST MOMENT, with the host's JSON on stdin. Hooks run at each tool call, so
# with nothing new this notes the sign of life and ends before Node starts. src/store/sessions/flags.ts keeps the files it tests.
# The data folder is untrusted: nothing here creates a file in it, writes to one, or touches one through a symlink.

host=$1
moment=$2
sessions=${AGENTBRIDGE_HOME:-$HOME/.agentbridge}/sessions

# One read, as some hosts never close stdin. The session's id comes early, and Node reads the rest if it is needed.
input=$(command -p dd bs=4096 count=1 2>/dev/null)

# Whether this is an edit that a reservation or the constitution may stand against. The flag lists those as moment:tool.
is_guarded() {
  # The settings decide what is guarded, and nobody raises a flag for a change to them. The sh of macOS compares whole
  # seconds, so only a flag that is newer than they are counts.
  config=${AGENTBRIDGE_CONFIG:-$HOME/.config/agentbridge/config.json}
  [ "$moment" = before-tool ] && [ -e "$config" ] && ! [ "$flag" -nt "$config" ] && return 0
  case $guard in *",$moment:"*) ;; *) return 1 ;; esac
  case $input in
    *\"tool_name\":*) tool=${input#*\"tool_name\":} ;;
    *\"toolName\":*) tool=${input#*\"toolName\":} ;;
    *) return 0 ;;
  esac
  tool=${tool#*\"}
  case $guard in *",$moment:${tool%%\"*},"*) return 0 ;; esac
  return 1
}

is_quiet() {
  case $moment in
    prompt | tool) state=turn ;;
    before-tool) state=tool ;;
    stop) state=idle ;;
    *) return 1 ;;
  esac

  # The turn may have ended with a question to the person. What was not read may hold one too.
  if [ "$moment" = stop ]; then
    case $input in *\?* | *？* | *؟* | *[!\}]) return 1 ;; esac
  fi

  # A subagent of Gemini CLI has ended, and what it was told must be told again.
  case $input in *'"tool_name":"invoke_agent"'*) return 1 ;; esac

  # A subagent's hook is only a sign of life. Inside another value, that key may be a tool's own, which Node can tell.
  for key in agent_id subagentType; do
    case $input in *\""$key"\":\"*) ;; *) continue ;; esac
    case ${input%%\""$key"\":*} in *\{*\{*) return 1 ;; esac
    state=session
  done

  for key in session_id sessionId conversation_id conversationId ''; do
    case $input in *\"$key\":*) break ;; esac
  done
  [ -n "$key" ] || return 1
  id=${input#*\""$key"\":}
  id=${id#*\"}
  id=${id%%\"*}
  case $id in '' | .* | *[!A-Za-z0-9._-]*) return 1 ;; esac

  flag=$sessions/$id.quiet
  [ -f "$flag" ] && [ ! -L "$flag" ] && [ ! -L "$sessions" ] || return 1
  read -r session real_host guard folder <"$flag" || return 1
  case $session$real_host in '' | .* | *[!A-Za-z0-9._%-]*) return 1 ;; esac
  # In another folder, another project's tasks may wait.
  case $input in *"$folder"*) ;; *) return 1 ;; esac
  is_guarded && return 1

  sign=$sessions/$session.$state
  fired=$sessions/$real_host.$moment.fired
  [ -f "$sign" ] && [ -f "$fired" ] && command -p touch -c -h -- "$sign" "$fired" || return 1
  # A sign that is newer still is from before the clock went back, and so is the time below.
  for other in idle turn tool; do [ "$sessions/$session.$other" -nt "$sign" ] && return 1; done
  # A reply that is kept for another session may pass to this one. A turn must not end, or start, without that news.
  if [ -e "$sessions/$session.until" ] && [ "$moment" != before-tool ]; then
    [ "$moment" = tool ] && [ "$sessions/$session.until" -nt "$sign" ] || return 1
  fi
  # This file's time is when the outbox next needs attention, and the sign's time is now.
  [ ! -e "$sessions/due" ] || [ "$sessions/due" -nt "$sign" ]
}

if is_quiet 2>/dev/null; then
  # A host that is still writing a long tool result must not meet a closed pipe.
  if [ "${#input}" -gt 1000 ]; then
    exec 3<&0
    command -p cat <&3 >/dev/null 2>&1 &
  fi
  exit 0
fi

AGENTBRIDGE_HOOK_INPUT=$input "${agentbridge_program:-agentbridge}" hook "$host" "$moment"
# Exit code 2 wakes an idle Claude Code, and refuses an edit to Reasonix. Elsewhere it would swallow the user's prompt.
case $?:$host:$moment in 2:*:wake | 2:reasonix:before-tool) exit 2 ;; esac
exit 0
