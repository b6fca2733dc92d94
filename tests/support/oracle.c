#include "oracle.h"

void assert_top_matches_pprof(const char *arguments)
{
    need_program("go");
    need_program("jq");
    /* A unit outside a metric's family makes pprof print bytes or seconds, so it is given the metric's own.
     */
    const struct outcome outcome =
        shell("ptui -json -top %s >ours.json || exit 9\n"
              "jq -r '.rows[] | select((.synthetic | not) and (.flat != 0 or .cum != 0)) | \"\\(.flat) "
              "\\(.cum) \\(.name)\"' ours.json |"
              " sort >ours\n"
              "go tool pprof -symbolize=none -top -trim=false -unit=\"$(jq -r .unit ours.json)\" %s |"
              " sed -nE 's/^ *(-?[0-9]+)[a-zA-Z]* +[^ ]+%% +[^ ]+%% +(-?[0-9]+)[a-zA-Z]* +[^ ]+%%  "
              "([0-9a-f]{16} )?([^ ]+).*/\\1 \\2 \\4/p' |"
              " sort >theirs\n"
              "test -s theirs && diff ours theirs >&2",
              arguments, arguments);
    if (outcome.status)
        fail_because(__FILE__, __LINE__, "ptui and pprof differ on", arguments, outcome.err);
}
