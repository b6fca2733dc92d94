#include "perf.h"

#include <limits.h>
#include <unistd.h>

void need_perf(void)
{
    char scratch[PATH_MAX];
    need_program("perf");
    require(getcwd(scratch, sizeof scratch) && setenv("HOME", scratch, 1) == 0);
    if (access("perf-works", F_OK) != 0 &&
        shell(PERF_RECORD " -N -o perf-probe.data true && touch perf-works").status != 0) {
        print_message("perf cannot record here: see kernel.perf_event_paranoid\n");
        skip();
    }
}
