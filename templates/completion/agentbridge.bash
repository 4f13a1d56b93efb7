# Completion of agentbridge for bash 3.2 or later.

_agentbridge() {
  local word words=() answer typed=${COMP_WORDS[COMP_CWORD]}
  # Bash splits --to=codex into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $typed == = ]] && typed=
  answer=$(agentbridge complete -- ${words[@]+"${words[@]}"} "$typed" 2>/dev/null)

  COMPREPLY=()
  case $answer in
    # With no reply, bash completes a file's name by itself.
    files) ;;
    *)
      compopt +o default 2>/dev/null
      while IFS=$'\t' read -r word _; do
        [[ $word ]] && COMPREPLY+=("$word")
      done <<<"${answer#words}"
      ;;
  esac
  return 0
}

complete -o default -F _agentbridge agentbridge
# On Linux, `bridge` may be the network tool.
if [[ $(type -P bridge) -ef $(type -P agentbridge) ]]; then complete -o default -F _agentbridge bridge; fi
