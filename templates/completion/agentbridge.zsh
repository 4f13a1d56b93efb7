#compdef agentbridge
# Completion of agentbridge for zsh. Source it after compinit, or save it as _agentbridge in a folder of $fpath.

_agentbridge() {
  local -a answer
  answer=("${(@f)$(agentbridge complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  if [[ $answer[1] == files ]]; then
    compset -P '--*='
    _files
  else
    shift answer
    answer=("${(@)${(@)answer%$'\t'}/$'\t'/:}")
    _describe agentbridge answer
  fi
}

compdef _agentbridge agentbridge
# On Linux, `bridge` may be the network tool.
if [[ $commands[bridge] -ef $commands[agentbridge] ]]; then compdef _agentbridge bridge; fi
# Loaded from $fpath, this file is itself the first call.
if [[ $funcstack[1] == _agentbridge ]]; then _agentbridge "$@"; fi
