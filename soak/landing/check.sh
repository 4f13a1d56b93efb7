# The project's check. It fails on a marker, a broken line or both flaws of a pair, and records the tasks' lines that it saw.
exec awk -v report="$1/checks" '
  $1 == "task" { sum += $3 }
  /^(<<<<<<<|>>>>>>>)/ || ($1 == "flaw" && $3 == "broken") { problem = "broken" }
  $1 == "flaw" && $3 == "pair" { if ($4 in pairs && pairs[$4] != $2) problem = "pair"; pairs[$4] = $2 }
  END {
    printf "%s %.0f\n", (problem ? problem : "passed"), sum >>report
    exit problem != ""
  }' shared/?
