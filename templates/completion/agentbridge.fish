# Completion of agentbridge for fish 3.5 or later.

function __agentbridge_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -e words[1]
    set -l answer (agentbridge complete -- $words "$typed" 2>/dev/null)
    if test "$answer[1]" = files
        # A command that does not exist gets fish's own completion of files.
        complete --do-complete "__agentbridge_files $typed"
    else
        set -e answer[1]
        string join \n -- $answer
    end
end

complete --command agentbridge --no-files --arguments '(__agentbridge_complete)'
# On Linux, `bridge` may be the network tool.
set -l programs (path resolve -- (command --search bridge agentbridge))
if set -q programs[2]; and test "$programs[1]" = "$programs[2]"
    complete --command bridge --no-files --arguments '(__agentbridge_complete)'
end
