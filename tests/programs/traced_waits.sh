#!/bin/sh
# traced_waits.sh go|ptui TRACE prints the waits in a trace by that tool: each kind's total, and each function's
# flat and cum, as counts and in nanoseconds. Rows that stand for no function have other names in each, and are left out.
set -eu
options='-top -nodefraction=0 -nodecount=10000'
for kind in sync sched net syscall; do
    [ "$1" = ptui ] || go tool trace -pprof=$kind "$2" >waits.pb 2>/dev/null
    for metric in contentions:waits:count delay:delay:ns; do
        name=${metric#*:}
        name=${kind}_${name%:*}
        # shellcheck disable=SC2086
        if [ "$1" = ptui ]; then
            ptui $options -unit="${metric##*:}" -sample_index="$name" "$2" 2>/dev/null
        else
            go tool pprof -symbolize=none $options -unit="${metric##*:}" -sample_index="${metric%%:*}" waits.pb 2>/dev/null
        fi | awk -v name="$name" '/^Showing/ { printf "%s total %.0f\n", name, $(NF - 1) }
            $2 ~ /%$/ && $6 ~ /^[a-z]/ && $4 + 0 { printf "%s %s %.0f %.0f\n", name, $6, $1, $4 }' | LC_ALL=C sort
    done
done
