# The soak's agent. Its prompt names a job, whose file says what to write. A kill may end it anywhere, so each step can be repeated.
records=$1
while IFS= read -r line || [ -n "$line" ]; do
  case $line in *job-[0-9]*) rest=${line#*job-} && job=${rest%%[!0-9]*} ;; esac
  case $line in *"claim "[0-9]*) rest=${line#*claim } && id=${id:-${rest%%[!0-9]*}} ;; esac
  case $line in *"failed with code"*) has_failed=1 ;; esac
done
. "$records/jobs/$job"
[ -z "$id" ] || agentbridge claim "$id" || exit 1

[ -e "$records/written/$job" ] && is_written=1
[ -n "$has_failed" ] && [ -z "$is_stubborn" ] && : >"$records/mended/$job"
[ -e "$records/mended/$job" ] && flaw=

for file in $files; do
  # Of a conflict it keeps the checkout's side, and its own lines. It reports a line that it once wrote and cannot find.
  awk -v job="$job" -v own="task $job $weight" -v slot="slot $slot" -v flaw="$flaw" -v was="$is_written" \
    -v place="$file" -v report="$records/agents" '
    /^<<<<<<</ { print "conflict", job, place >>report; next }
    /^=======/ { is_theirs = 1; next }
    /^>>>>>>>/ { is_theirs = 0; next }
    $1 == "flaw" && $2 == job { next }
    is_theirs && $0 != own { next }
    $0 == own { has_own = 1 }
    { lines[++count] = $0 }
    END {
      if (was && !has_own) print "missing", job, place >>report
      for (at = 1; at <= count; at++) {
        print lines[at]
        if (lines[at] == (has_own ? own : slot)) {
          if (!has_own) print own
          if (flaw) print "flaw", job, flaw
        }
      }
    }' "$file" >"$records/drafts/$$" && mv "$records/drafts/$$" "$file" || exit 1
done
if [ -z "$is_written" ]; then
  [ -z "$adds" ] || { mkdir -p "${adds%/*}" && echo "task $job $weight" >"$adds"; } || exit 1
  [ -z "$removes" ] || rm -f "$removes" || exit 1
  : >"$records/written/$job"
fi

# Neither of two hands in before the other has written, so neither begins on the other's lines.
while [ -n "$partner" ] && [ ! -e "$records/written/$partner" ] && [ -d "$records" ]; do sleep 0.1; done
if [ -n "$id" ]; then exec agentbridge done "$id" --result "Did it."; fi
echo "Did it."
